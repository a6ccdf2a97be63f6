"""The folders that a client works in, and the repository that stands for them on the server."""

import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from symhive.address import is_on_this_machine
from symhive_cli.client import Client, RefusedError
from symhive_cli.project import project_of, published_names

ROOTS_SECONDS = 2  # then the working folder stands in, until the client answers
ALL_REPOS = {"max_results": 10_000, "max_tokens": 1_000_000}


class Workspace:
    def __init__(self) -> None:
        self._folders: list[Path] = []
        self._settled = threading.Event()
        self._lock = threading.Lock()
        self._repos: dict[str, str] = {}  # by server
        self.move_to(None)

    def expect_roots(self) -> None:
        self._settled.clear()

    def move_to(self, listed: Any) -> None:
        """`listed` answers `roots/list`. The root that holds the working folder comes first."""
        here, roots = [], []
        with suppress(OSError):  # it may have been deleted
            here = [Path.cwd()]
        with suppress(LookupError, TypeError, ValueError, AttributeError, OSError):
            addresses = [urlsplit(root["uri"]) for root in listed["roots"]]
            roots = [Path(unquote(each.path)).resolve() for each in addresses if each.scheme == "file"]
        roots.sort(key=lambda root: not any(each.is_relative_to(root) for each in here))
        self._folders, self._repos = roots or here, {}
        self._settled.set()

    def absolute(self, path: str) -> str:
        """The service has a working folder of its own."""
        return str(self.folders[0] / path) if self.folders and not path.startswith(("~", "file://")) else path

    @property
    def folders(self) -> list[Path]:
        if not self._settled.wait(ROOTS_SECONDS):
            self._settled.set()
        return self._folders

    def repo(self, client: Client) -> str:
        """The default repository. The first call has each project indexed, without waiting for that."""
        folders, known = self.folders, self._repos
        with self._lock:
            if client.url not in known:
                projects = {each: project for each in folders if (project := project_of(each))}
                repos = client.tool("list_repos", **ALL_REPOS)["repos"] if projects else []
                names = [_repo_for(client, repos, *each) for each in projects.items()]
                known[client.url] = next(iter(names), "")
            return known[client.url]


def _repo_for(client: Client, repos: list[dict[str, Any]], folder: Path, project: Path) -> str:
    """One that is not indexed is still named, so that no other repository answers in its place."""
    if is_on_this_machine(client.url):
        indexed = {Path(each["path"]) for each in repos}
        for each in (folder, *folder.parents):
            if each in indexed and each.is_relative_to(project):
                return str(each)
        if _begin_indexing(client, project):
            return str(project)
    # A team's server is never sent a project unasked: everyone there could read it.
    names, known = published_names(project) or [str(project)], {each["repo"].lower() for each in repos}
    return next((name for name in names if name.lower() in known), names[-1])


def _begin_indexing(client: Client, project: Path) -> bool:
    try:
        client.tool("index_folder", path=str(project), wait=False)
    except RefusedError as error:
        if error.status not in (400, 403, 404):
            raise
        print(f"symhive: {error}", file=sys.stderr)
        return False
    return True
