"""The folder that an edit goes to: the repository's own, or its place in a sibling worktree."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError
from symhive.base.git import GitError, git
from symhive.base.privacy import SkippedError, check_path, real_path_inside
from symhive.features.rename.messages import EditOrder
from symhive.runtime.sources import folder_source
from symhive.snapshot.unread import may_hide_code
from symhive.store import repos, snapshots
from symhive_workers.editing.saving import read_editable, uneditable
from symhive_workers.folder import Folder
from symhive_workers.registry import Context


class Workspace:
    def __init__(self, context: Context, order: EditOrder) -> None:
        self._context = context
        self.indexed = context.repo(order.repo_id)
        self.root = self.indexed.source.root
        if order.working_directory:
            self.root = _rerouted(self.root, order.working_directory)
        source = structs.replace(self.indexed.source, root=self.root)
        self.own_index = repos.get(context.redis, source.repo_id)  # a worktree need not have one
        if self.is_rerouted:
            folder_source(self.root, context.settings, admin=True)  # SYMHIVE_ROOTS applies to it too
            if self.own_index and not order.key.covers(self.own_index.name, self.own_index.keys_from):
                raise ForbiddenError(f"The key is not for the worktree {self.root}. Ask an admin.")
        self._folder = Folder(structs.replace(self.indexed, source=source), context.settings)

    @property
    def is_rerouted(self) -> bool:
        return self.root != self.indexed.source.root

    def real_paths(self, paths: Collection[str]) -> dict[str, str]:
        """Where each file really is, below the root. Only what the index would hold can be edited."""
        known = snapshots.entries_of(self._context.redis, self.indexed.id, paths)
        inside = [path for path in paths if "\0" not in path and ".." not in path.split("/")]
        listed, real = self._folder.list_some(inside, known=known), {}
        for path in paths:
            if path not in listed:
                raise NotFoundError(f"There is no source file {path!r} in {self.root}. Check the path.")
            try:
                if listed[path].skipped:
                    raise SkippedError(listed[path].skipped)
                real[path] = real_path_inside(self.root, path)
                check_path(real[path])
            except SkippedError as reason:
                raise uneditable(path, reason) from None
        return real

    def read(self, real_path: str) -> bytes:
        return read_editable(self.root, real_path)

    def all_files(self) -> tuple[dict[str, bytes], dict[str, str]]:
        """Every file as the index would hold it, and the reason for each possible source file that could not be
        read.
        """
        files, skipped = {}, {}
        for path, found in self._folder.list_all().items():
            try:
                if found.skipped:
                    raise SkippedError(found.skipped)
                files[path] = self._folder.read(path)
            except SkippedError as reason:
                skipped[path] = str(reason)
            except OSError as error:
                skipped[path] = f"unreadable ({error.strerror})"
        return files, {path: why for path, why in skipped.items() if may_hide_code(path, why)}


def _rerouted(root: str, typed: str) -> str:
    """The folder that corresponds to `root` in the worktree that contains the folder `typed`."""
    if "\0" in typed or not typed.startswith(("/", "~")):
        raise InvalidError("working_directory must be the absolute path of a worktree.")
    folder = Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111 (`Path` raises for `~nobody`)
    tops = (each for each in (folder, *folder.parents) if str(each) == root or os.path.lexists(each / ".git"))
    top = str(next(tops, "")) if os.path.isdir(folder) else ""  # noqa: PTH112 (raises for a long name)
    if top == root:
        return root
    with suppress(GitError):
        listed = os.fsdecode(git(root, "worktree", "list", "--porcelain")).split("\n")
        siblings = {os.path.realpath(line[9:]) for line in listed if line.startswith("worktree ")}
        if top in siblings and _common_folder(top) == _common_folder(root):
            return str(Path(top, _rev_parse(root, "--show-prefix")))
    raise ForbiddenError(f"{typed} is not a worktree of {root}. Pass one that `git worktree list` shows.")


def _common_folder(folder: str) -> Path:
    return Path(folder, _rev_parse(folder, "--git-common-dir")).resolve()


def _rev_parse(folder: str, option: str) -> str:
    return os.fsdecode(git(folder, "rev-parse", option)).removesuffix("\n")
