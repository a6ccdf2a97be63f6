"""What a client tells the server of where it works: its default repository, and how its files differ from that."""

import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symhive.base.address import is_on_this_machine, syncs
from symhive.base.checkout import Checkout, CopyName
from symhive.base.environment import data_folder
from symhive.base.errors import RefusedError
from symhive_cli.client import Client
from symhive_cli.project import Source, compare, is_folder_of, project_of, published_names, worktree_holding
from symhive_cli.working_copy.keeper import Keeper, UnsentError, find

SLOW_SECONDS = 0.25
REUSE_FACTOR = 10  # a slow comparison that found differences is reused for this many times its duration
PATH_ARGUMENTS = ("repo", "working_directory", "file_path", "symbol_id", "changed_files")
EDIT_TOOLS = (
    "replace_symbol_body",
    "edit_within_symbol",
    "insert_symbol",
    "delete_symbol",
    "batch_edit",
    "batch_rename",
)


class Folders(NamedTuple):
    paths: tuple[Path, ...]  # the first is the default
    are_roots: bool = False  # named by the client, and not merely where it was started


class _Project(NamedTuple):
    folder: Path
    own_repo: str  # the server's index of this very folder, if it has one


class Defaults:
    def __init__(self, fixed_repo: str = "", *, may_index: bool = False) -> None:
        self._fixed = fixed_repo
        self._may_index = may_index and not fixed_repo
        self._lock = threading.Lock()
        self._projects: dict[tuple[str, Path, bool], _Project] = {}
        self._data_folder = data_folder()
        self._keepers: dict[Path, Keeper] = {}
        self._holds_fixed: dict[Path, bool] = {}
        self._slow: dict[tuple[Path, Source], tuple[float, Checkout]] = {}  # with each one's expiry time

    def applied(self, client: Client, folders: Folders, arguments: Mapping[str, Any]) -> Client:
        """`client` as a caller who works in `folders`, and is about to ask a question with these arguments."""
        projects, asked = self._projects_for(client, folders, arguments), arguments.get("repo")
        named = asked.strip() if isinstance(asked, str) and "*" not in asked else ""
        try:
            copy = self._sent(client, projects, arguments)
        except UnsentError as error:
            return self._compared(client, projects, named, is_remote=True).calling_as(unsent=str(error))
        if copy is None:
            return self._compared(client, projects, named, client.is_connected)
        if Path(named).is_relative_to(projects[0].folder) and project_of(Path(named)) == projects[0].folder:
            client = client.calling_as(alias=named)
        elif named not in ("", ".", "./", copy.repo):
            client = self._compared(client, projects, named, is_remote=True)
        return client.calling_as(
            repo=copy.repo, copy=copy.header, elsewhere="1" * (len(projects) > 1 and not self._fixed)
        )

    def edit(self, caller: Client, folders: Folders, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any] | None:
        """Calls an edit tool on the working copy, and writes the edit. `None` for any other tool or caller."""
        if tool not in EDIT_TOOLS or "X-Symhive-copy" not in caller.headers:
            return None
        from symhive_cli.working_copy.editing import edit

        keeper = self._keepers[self._projects_for(caller, folders, arguments)[0].folder]
        return edit(keeper, caller, lambda: self.applied(caller, folders, arguments), tool, arguments)

    def _sent(self, client: Client, projects: list[_Project], arguments: Mapping[str, Any]) -> CopyName | None:
        """Sends the first project's working copy, if the user allows that and the server holds its repository."""
        if not projects or projects[0].own_repo or not syncs(self._data_folder):
            return None
        folder = projects[0].folder
        if not (folder / ".git").exists() or (self._fixed and not self._is_fixed_here(client, projects)):
            return None
        keeper = self._keepers.setdefault(folder, Keeper(folder, self._data_folder))
        return keeper.update(client.request, arguments, self._fixed)

    def _compared(self, client: Client, projects: list[_Project], named: str, is_remote: bool) -> Client:
        """Without a working copy, the server is only told how many files differ."""
        default, source = self._default(client, projects)
        is_elsewhere = not self._is_fixed_here(client, projects) if self._fixed else len(projects) > 1
        client = client.calling_as(repo=default, elsewhere="1" * is_elsewhere)
        if not is_remote or not projects:
            return client
        if named not in ("", ".", "./", default):
            source = _find(client, named)
        elif self._fixed:
            source = _find(client, self._fixed)
        if source and not any(is_folder_of(source, each.folder, client.url) for each in projects):
            for project in projects:
                if checkout := self._compare(project.folder, source):
                    return client.calling_as(checkout=checkout.header)
        return client

    def _default(self, client: Client, projects: list[_Project]) -> tuple[str, Source | None]:
        """The default repository.

        A project that is not indexed is still named, so that no other answers in its place.
        """
        if self._fixed or not projects:
            return self._fixed, None
        if projects[0].own_repo:
            return projects[0].own_repo, None
        # Asked anew each time: the user may have switched branches, and the server may have fetched.
        names = published_names(projects[0].folder) or [client.name_of(projects[0].folder)]
        source = _find(client, *names)
        return source.repo if source else names[-1], source

    def _is_fixed_here(self, client: Client, projects: list[_Project]) -> bool:
        if not projects:
            return False
        if (folder := projects[0].folder) not in self._holds_fixed and (source := _find(client, self._fixed)):
            self._holds_fixed[folder] = is_folder_of(source, folder, client.url) or bool(compare(folder, source))
        return self._holds_fixed.get(folder, False)

    def _projects_for(self, client: Client, folders: Folders, arguments: Mapping[str, Any]) -> list[_Project]:
        """Where copies are sent, an absolute path in another worktree of the first project puts that in its place."""
        projects = self._projects_in(client, folders)
        if (
            projects
            and not projects[0].own_repo
            and (path := _absolute_path_in(arguments))
            and syncs(self._data_folder)
        ):
            return [_Project(worktree_holding(projects[0].folder, path), ""), *projects[1:]]
        return projects

    def _projects_in(self, client: Client, folders: Folders) -> list[_Project]:
        """The projects in these folders. The first call starts indexing each, and does not wait for it."""
        keys = [(client.url, folder, folders.are_roots) for folder in folders.paths]
        with self._lock:
            for key in keys:
                if key not in self._projects and (project := self._project(client, key[1], folders.are_roots)):
                    self._projects[key] = project
            return list(dict.fromkeys(self._projects[key] for key in keys if key in self._projects))

    def _project(self, client: Client, folder: Path, is_root: bool) -> _Project | None:
        project = project_of(folder, is_root=is_root)
        # A project is only indexed unasked on this machine, since everyone could read it on a team's server.
        if is_on_this_machine(client.url):
            source = _find(client, str(folder))
            if source and source.path and (not project or Path(source.path).is_relative_to(project)):
                return _Project(project or Path(source.path), source.path)
            if project and self._may_index and not self._is_held(client, project) and _begin_indexing(client, project):
                return _Project(project, str(project))
        return _Project(project, "") if project else None

    def _is_held(self, client: Client, project: Path) -> bool:
        """Whether a working copy can stand in for an index of the folder."""
        return syncs(self._data_folder) and bool(_find(client, *published_names(project)))

    def _compare(self, folder: Path, source: Source) -> Checkout | None:
        """Compares the checkout with `source`.

        Only a result with differences is reused, so no change goes unreported.
        """
        started = time.monotonic()
        until, checkout = self._slow.get((folder, source), (0, None))
        if started > until and (checkout := compare(folder, source)) and checkout.warning:
            took = time.monotonic() - started
            self._slow = {(folder, source): (started + took * REUSE_FACTOR, checkout)} if took > SLOW_SECONDS else {}
        return checkout


def _absolute_path_in(arguments: Mapping[str, Any]) -> Path | None:
    given = [arguments.get(name) for name in PATH_ARGUMENTS]
    typed = (each[0] if isinstance(each, list) and each else each for each in given)
    paths = (Path(each.strip().partition("::")[0]) for each in typed if isinstance(each, str) and each.isprintable())
    return next((each for each in paths if each.is_absolute()), None)


def _find(client: Client, *names: str) -> Source | None:
    return find(client.request, names)


def _begin_indexing(client: Client, project: Path) -> bool:
    try:
        client.tool("index_folder", path=str(project), wait=False)
    except RefusedError as error:
        if error.status not in (400, 403, 404):
            raise
        print(f"symhive: {error}", file=sys.stderr)
        return False
    return True
