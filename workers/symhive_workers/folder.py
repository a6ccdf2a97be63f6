"""Listing a folder: all that git tracks or would not ignore, whether or not it is a git repository."""

import os
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import rignore

from symhive.errors import NotFoundError
from symhive.git import GitError, git
from symhive.privacy import SkippedError, read_regular, read_storable, real_path_inside, storable
from symhive.store.repos import Repo
from symhive_workers.listing import BAD_NAME, IGNORE_FILE, Found, check_count, own_ignore_rules, printable

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj"})
_INSTALLED = frozenset({"node_modules", "__pycache__", "site-packages", ".venv", ".tox"})
_CLOCK_TICK_NS, _COARSE_CLOCK_TICK_NS = 20_000_000, 2_000_000_000


class Folder:
    """`files` and `folders` are relative paths. With `only`, it looks at those files and no others."""

    def __init__(self, repo: Repo, only: Collection[str] | None = None, known: Collection[str] = ()) -> None:
        """`known` files are source if they exist, which spares asking the ignore rules."""
        self.files: dict[str, Found] = {}
        self.folders = {""}
        self._repo, self._root = repo, repo.source.root
        self._listed_at = time.time_ns()
        self.require_root()
        self._add_named(known)
        if only is None or (only := [path for path in only if path not in known and self._exists(path)]):
            self._discover(only)
        self.require_root()

    def read(self, path: str) -> bytes:
        if self._repo.follow_symlinks:
            return read_storable(self._root, path)
        return storable(path, read_regular(f"{self._root}/{path}"))

    def require_root(self) -> None:
        if os.path.realpath(self._root) != self._root or not os.access(f"{self._root}/.", os.R_OK | os.X_OK):
            raise NotFoundError(
                f"The folder {self._root} is missing or unreadable. Put it back, or remove the repository."
            )

    def _exists(self, path: str) -> bool:
        return os.path.lexists(f"{self._root}/{path}")

    def _discover(self, only: Collection[str] | None) -> None:
        rules = b""
        with suppress(OSError, SkippedError):
            rules = read_storable(self._root, IGNORE_FILE)
        self._is_excluded = own_ignore_rules(self._repo, rules)
        self._wanted = only and {*only, *(str(above) for path in only for above in Path(path).parents)}
        in_git = self._is_in_git()
        self._walk(in_git)
        if in_git and (only is None or any(path not in self.files for path in only)):
            with suppress(GitError):
                listed = git(self._root, "ls-files", "-z", paths=list(only or ()))
                tracked = os.fsdecode(listed).split("\0")[:-1]
                self._add_named(
                    [path for path in tracked if path not in self.files and not self._is_excluded(path)]
                )
        if only:
            self.files = {path: found for path, found in self.files.items() if not path.endswith("/")}

    def _is_in_git(self) -> bool:
        """A folder that the repository around it ignores, such as an installed package, stands alone."""
        root = Path(self._root)
        if (root / ".git").exists():
            return True
        if not any(os.path.lexists(above / ".git") for above in root.parents):
            return False
        try:
            git(root, "check-ignore", "--quiet", ".")
        except GitError:
            return True
        return False

    def _walk(self, in_git: bool) -> None:
        self._entered = ""
        walker = rignore.walk(
            Path(self._root),
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=in_git,
            require_git=in_git,
            should_exclude_entry=self._visit,
        )
        while True:
            try:
                for _ in walker:
                    check_count(len(self.files), self._repo)
                return check_count(len(self.files), self._repo)
            except OSError:
                if not os.access(f"{self._root}/{self._entered}", os.R_OK) and self._exists(self._entered):
                    self.files[f"{self._entered}/"] = Found(skipped="unreadable")

    def _visit(self, entry: Path) -> bool:
        """Records the entry. Returns False for a folder to enter."""
        path, name = str(entry)[len(self._root) + 1 :], entry.name
        if name in _VERSION_CONTROL or (self._wanted and path not in self._wanted):
            return True
        try:
            status = os.lstat(entry)
        except OSError:
            return True
        if not stat.S_ISDIR(status.st_mode):
            if not self._is_excluded(path):
                self._add(path, status)
            return True
        if self._is_excluded(f"{path}/"):
            return True
        if reason := BAD_NAME.skipped if printable(path) != path else _reason_to_stay_out(name, str(entry)):
            self.files[f"{printable(path)}/"] = Found(skipped=reason)
            return True
        self.folders.add(path)
        self._entered = path
        return False

    def _add_named(self, paths: Collection[str]) -> None:
        """These did not come from the walk, so a folder above one may have become a link."""
        parents = {path.rpartition("/")[0] for path in paths}
        real = {
            each
            for each in parents
            if os.path.realpath(f"{self._root}/{each}") == f"{self._root}/{each}".rstrip("/")
        }
        for path in paths:
            parent = path.rpartition("/")[0]
            with suppress(OSError):
                if parent in real and not stat.S_ISDIR((status := os.lstat(f"{self._root}/{path}")).st_mode):
                    self._add(path, status)
                    self.folders.add(parent)

    def _add(self, path: str, status: os.stat_result) -> None:
        if printable(path) != path:
            self.files[printable(path)] = BAD_NAME
        elif stat.S_ISREG(status.st_mode):
            self.files[path] = Found(status.st_size, self._stamp(status))
        elif stat.S_ISLNK(status.st_mode):
            self.files[path] = self._follow(path)
        else:
            self.files[path] = Found(skipped="not a regular file")

    def _follow(self, path: str) -> Found:
        try:
            target = real_path_inside(self._root, path)
            status = os.lstat(f"{self._root}/{target}")
        except SkippedError as reason:
            return Found(skipped=str(reason))
        except OSError:
            return Found(skipped="broken symlink")
        if self._repo.follow_symlinks and stat.S_ISREG(status.st_mode):
            return Found(status.st_size, self._stamp(status))
        return Found(skipped=f"symlink to {printable(target)}")

    def _stamp(self, status: os.stat_result) -> str:
        """A file that changed within the last tick of its clock could change again and look the same."""
        tick = _CLOCK_TICK_NS if status.st_ctime_ns % 1_000_000_000 else _COARSE_CLOCK_TICK_NS
        if status.st_ctime_ns > self._listed_at - tick:
            return ""
        return f"{hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino)):x}"


def _reason_to_stay_out(name: str, full_path: str) -> str:
    if name in _INSTALLED:
        return "installed or generated files that git does not track"
    link = f"{full_path}/.git"
    if os.access(link, os.F_OK):
        with suppress(OSError, SkippedError):
            if b"/worktrees/" in read_regular(link):
                return "another git worktree"
    return ""
