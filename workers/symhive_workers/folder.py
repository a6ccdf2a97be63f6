"""Listing a folder. Git says what is source, whether or not the folder is a git repository.

The goal is to find what changed without reading any file. So each file gets a stamp, made from its times, size and
inode, and an equal stamp means an unchanged file. A file that changed too recently for its times to prove that gets no
stamp, and so is read again by the next run.
"""

import os
import re
import stat
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from symhive.base.errors import NotFoundError
from symhive.base.git import GitError, empty_git_dir, git
from symhive.base.ignore_rules import IGNORE_FILE, INSTALLED, IgnoreRules
from symhive.base.lazy import lazy
from symhive.base.privacy import SkippedError, read_regular, read_storable, real_path_inside, storable
from symhive.base.saved_text import ignore_text
from symhive.base.settings import Settings
from symhive.base.stamps import is_recent, stamp_of
from symhive.base.text import decode, printable
from symhive.store.repos import Repo
from symhive_workers.listing import BAD_NAME, Found, check_count

_UNREADABLE = re.compile(r"could not open directory '(.+)': Permission denied")
_MAX_PATHSPECS = 100
_UNTRACKED, _SKIP_WORKTREE = "?", "S"  # tags of `git ls-files -t`
_SOURCE = ("--cached", "--others", "--exclude-standard")


class Folder:
    """Paths are relative to the root. One that ends in `/` is a folder, and the root itself is empty."""

    def __init__(self, repo: Repo, settings: Settings) -> None:
        self.files: dict[str, Found] = {}
        self._repo, self._settings, self._root = repo, settings, repo.source.root
        self._listed_at = time.time_ns()
        self._is_real = {"": True}
        self._git_dirs: dict[str, Path | None] = {}  # by work tree; `None` if it is a real repository
        self.require_root()

    def require_root(self) -> None:
        if os.path.realpath(self._root) != self._root or not os.access(f"{self._root}/.", os.R_OK | os.X_OK):
            raise NotFoundError(
                f"The folder {self._root} is missing or unreadable. Put it back, or remove the repository."
            )

    def list_all(self) -> dict[str, Found]:
        self._list("", ())
        if all(path.startswith(".") and "/" not in path for path in self.files) and (reason := self._why_empty()):
            self.files["./"] = Found(skipped=reason)
        return self.files

    def list_some(self, paths: Collection[str], known: Collection[str] = ()) -> dict[str, Found]:
        """Lists the source at or below `paths`. Paths in `known` only have to exist, which saves running git."""
        for path in known:
            self._add(path)
        unknown = [path for path in paths if path not in known and os.path.lexists(f"{self._root}/{path}")]
        if unknown:
            self._list("", unknown if len(unknown) <= _MAX_PATHSPECS else ())
        return {path: self.files[path] for path in within(self.files, paths)}

    def read(self, path: str) -> bytes:
        if self._repo.follow_symlinks:
            return read_storable(self._root, path)
        return storable(path, read_regular(f"{self._root}/{path}"))

    def source_folders(self, paths: Collection[str] = ()) -> set[str]:
        """Every folder, even an empty one, where a new file could be source. Call it after listing all, or `paths`."""
        folders = {folder for folder, is_real in self._is_real.items() if is_real}
        folders = within(folders, paths) if paths else folders
        met = {f"{path}/" for path in paths if Path(self._root, path).is_dir() and self._is_real_folder(f"{path}/")}
        met |= self._subfolders(folders)
        while met := met - folders - self.files.keys():
            met = {each for each in met if not self._installed_folder(each) and not self.rules.excludes(each)}
            met -= {each for each in self._ignored_by_git(met) if not self.rules.takes_in(each)}
            folders |= met
            met = self._subfolders(met)
        return {folder for folder in folders if printable(folder) == folder}

    def may_have_changed(self, folders: Iterable[str]) -> bool:
        """Whether anything may have changed since the listing. Adding or removing a file changes its folder's ctime."""
        try:
            return any(
                self._is_recent(os.lstat(f"{self._root}/{each}").st_ctime_ns) for each in (*folders, *self.files)
            )
        except OSError:
            return True

    def rules_may_have_changed(self) -> bool:
        """Whether git might list other files now than it did, as after `git add --force`."""
        for tree in (f"{self._root}/{tree}" for tree, git_dir in self._git_dirs.items() if not git_dir):
            for path in git(tree, "rev-parse", "--git-path", "index", "--git-path", "info/exclude").splitlines():
                with suppress(OSError):
                    if self._is_recent(Path(tree, os.fsdecode(path)).stat().st_ctime_ns):
                        return True
        return False

    @lazy
    def ignore_file(self) -> str:
        try:
            return ignore_text(read_regular(f"{self._root}/{real_path_inside(self._root, IGNORE_FILE)}"))
        except (OSError, SkippedError):
            return ""

    @lazy
    def rules(self) -> IgnoreRules:
        return IgnoreRules(self.ignore_file, self._repo.extra_ignore_patterns)

    def _installed_folder(self, path: str) -> str:
        """The folder of installed or generated files that holds `path`, unless a `!` line names it."""
        found = INSTALLED.search(path)
        if not found or self.rules.takes_in(path, by_naming=found[1]):
            return ""
        return path[: found.end()]

    def _why_empty(self) -> str:
        """Which of git's rules leaves out the folder's files, if one does."""
        names = [f"./{each.name}\0" for each in sorted(Path(self._root).iterdir()) if not each.name.startswith(".")]
        with suppress(GitError):  # also raised when none is ignored
            found = git(
                self._root, "check-ignore", "--verbose", "--stdin", "-z",
                stdin=os.fsencode("".join(names)), git_dir=self._git_dirs[""],
            )  # fmt: skip
            fields = decode(found).split("\0")
            for file, line, rule, name in zip(*(fields[at::4] for at in range(4)), strict=False):
                if not rule.startswith("!"):
                    return f"ignored by `{rule}` at {file}:{line}; a line `!/{name[2:]}` in {IGNORE_FILE} takes that in"
        return ""

    def _list(self, tree: str, only: Collection[str]) -> None:
        """Lists `tree`, which is the root or a repository nested in it. Paths in `only` are relative to `tree`."""
        nested = {above for path in only for above in _folders_above(path) if self._has_git(tree + above)}
        for name, tag in self._ask_git(tree, [*only, *nested]).items():
            path = tree + name
            if self.rules.excludes(path):
                continue
            if tag == _UNTRACKED and (installed := self._installed_folder(path)):
                self.files[printable(installed)] = Found(skipped="installed or generated, and untracked")
            elif tag == _SKIP_WORKTREE and (absent := self._first_absent(path)):
                self.files[printable(absent)] = Found(skipped="outside the sparse checkout")
            elif not self._add(path):
                folder = f"{name.rstrip('/')}/"
                self._enter(tree + folder, [each.removeprefix(folder) for each in only if each.startswith(folder)])
        check_count(len(self.files), self._repo)

    def _ask_git(self, tree: str, paths: list[str]) -> dict[str, str]:
        """Git's tag for each path."""
        warnings: list[str] = []
        folder = f"{self._root}/{tree}"
        self._git_dirs[tree] = git_dir = None if is_in_git(folder) else empty_git_dir(self._settings)
        listed = git(folder, "ls-files", "-z", "-t", *_SOURCE, paths=paths, git_dir=git_dir, warnings=warnings)
        for unreadable in filter(None, map(_UNREADABLE.search, warnings)):
            self.files[tree + unreadable[1]] = Found(skipped="unreadable (Permission denied)")
        tags = {line[2:]: line[0] for line in os.fsdecode(listed).split("\0")[:-1]}
        return dict.fromkeys(self._taken_in(tree, paths), _UNTRACKED) | tags

    def _taken_in(self, tree: str, paths: list[str]) -> list[str]:
        """The untracked files that a `!` line includes."""
        if not self.rules.wanted:
            return []
        options = ["-z", "--others", "--ignored", *self.rules.candidates]
        listed = git(f"{self._root}/{tree}", "ls-files", *options, paths=paths, git_dir=self._git_dirs[tree])
        return [name for name in os.fsdecode(listed).split("\0")[:-1] if self.rules.takes_in(tree + name)]

    def _enter(self, tree: str, only: Collection[str]) -> None:
        """Lists a submodule or a nested repository, which git names without its files."""
        if not self._has_git(tree) or self.rules.excludes(tree) or tree in self._git_dirs:
            return
        with suppress(OSError, SkippedError):
            if re.search(rb"/worktrees/[^/]+$", read_regular(f"{self._root}/{tree}.git")):
                self.files[printable(tree)] = Found(skipped="another git worktree")
                return
        self._list(tree, only)

    def _first_absent(self, path: str) -> str:
        """The topmost folder above `path` that is not on disk, or else `path` if it is not."""
        places = (*_folders_above(path), path)
        return next((each for each in places if not os.path.lexists(f"{self._root}/{each}")), "")

    def _has_git(self, folder: str) -> bool:
        return os.path.lexists(f"{self._root}/{folder}.git")

    def _add(self, path: str) -> bool:
        """Records the file, if it exists. Returns False if `path` is a folder."""
        try:
            status = os.lstat(f"{self._root}/{path}")
        except PermissionError:
            self.files[printable(path)] = Found(skipped="unreadable (Permission denied)")
            return True
        except OSError:
            return True
        if not self._is_real_folder(path[: path.rfind("/") + 1]):
            return True
        if stat.S_ISDIR(status.st_mode):
            return False
        if printable(path) != path:
            self.files[printable(path)] = BAD_NAME
        elif stat.S_ISLNK(status.st_mode):
            self.files[path] = self._follow(path)
        else:
            self.files[path] = self._found(status)
        return True

    def _is_real_folder(self, folder: str) -> bool:
        """Whether no part of the path is a symlink. A tracked file's folder may have been replaced by one."""
        if (is_real := self._is_real.get(folder)) is None:
            above = folder[: folder.rfind("/", 0, -1) + 1]
            is_link = os.path.islink(f"{self._root}/{folder[:-1]}")  # noqa: PTH114 (`Path` is slow)
            is_real = self._is_real[folder] = not is_link and self._is_real_folder(above)
        return is_real

    def _follow(self, path: str) -> Found:
        try:
            target = real_path_inside(self._root, path)
            status = os.lstat(f"{self._root}/{target}")
        except SkippedError as reason:
            return Found(skipped=str(reason))
        except OSError:
            return Found(skipped="broken symlink")
        if self._repo.follow_symlinks and stat.S_ISREG(status.st_mode):
            return self._found(status)
        return Found(skipped=f"symlink to {printable(target)}")

    def _found(self, status: os.stat_result) -> Found:
        return Found(status.st_size, stamp_of(status, self._listed_at))

    def _is_recent(self, changed_at: int) -> bool:
        return is_recent(changed_at, self._listed_at)

    def _subfolders(self, folders: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for folder in folders:
            with suppress(OSError), os.scandir(f"{self._root}/{folder}") as entries:
                found.update(f"{folder}{entry.name}/" for entry in entries if entry.is_dir(follow_symlinks=False))
        return found

    def _ignored_by_git(self, folders: Iterable[str]) -> Iterator[str]:
        by_tree: dict[str, list[str]] = {}
        for folder in folders:
            tree = max((tree for tree in self._git_dirs if folder.startswith(tree) and tree != folder), key=len)
            by_tree.setdefault(tree, []).append(f"./{folder[len(tree) : -1]}\0")
        for tree, names in by_tree.items():
            with suppress(GitError):  # also raised when none is ignored
                ignored = git(
                    f"{self._root}/{tree}", "check-ignore", "--no-index", "--stdin", "-z",
                    stdin=os.fsencode("".join(names)), git_dir=self._git_dirs[tree],
                )  # fmt: skip
                yield from (f"{tree}{name[2:]}/" for name in os.fsdecode(ignored).split("\0")[:-1])


def within(paths: Iterable[str], tops: Collection[str]) -> set[str]:
    """Those of `paths` that are among `tops`, or below one of them."""
    is_inside = cache(lambda folder: any(above[:-1] in tops for above in _folders_above(folder)))
    return {path for path in paths if path in tops or is_inside(path[: path.rfind("/") + 1])}


def _folders_above(path: str) -> list[str]:
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def is_in_git(folder: str) -> bool:
    """Whether a git repository covers the folder. An ignored one, such as an installed package, counts as plain."""
    if not any(os.path.lexists(each / ".git") for each in (Path(folder), *Path(folder).parents)):
        return False
    try:
        inside, prefix, _ = git(folder, "rev-parse", "--is-inside-work-tree", "--show-prefix").split(b"\n", 2)
    except (GitError, ValueError):
        return False  # such as a worktree whose repository is gone
    with suppress(GitError):
        if prefix and git(folder, "check-ignore", "."):
            return False
    return inside == b"true"
