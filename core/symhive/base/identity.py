"""Recognises a folder after it was moved or renamed, without writing anything into it.

A "mark" is a folder's inode number together with its birth time. See `mark_of`.
"""

import ctypes
import hashlib
import os
import re
import struct
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from symhive.base.git import GitError, git

# From <linux/stat.h> and <fcntl.h>. Python has no call for a file's birth time on Linux before 3.15.
_AT_FDCWD, _STATX_BTIME, _STATX_SIZE, _BTIME_OFFSET = -100, 0x800, 256, 80


class Worktree(Struct, frozen=True):
    """The linked git worktree that a folder lies in."""

    top: str
    mark: str  # the mark of `top`
    git_dir: str  # where the main checkout keeps its record of the worktree
    parent: str  # the mark of the folder that holds `top`; empty where `top` is a mount point

    @property
    def common_dir(self) -> Path:
        return Path(self.git_dir).parents[1]


class Identity(Struct, frozen=True):
    """Each part is empty where it is not known."""

    folder: str = ""  # the mark of the folder itself
    repository: str = ""  # the mark of git's folder, which worktrees share, and clones and copies do not
    prefix: str = ""  # the folder's path within the checkout
    lineage: str = ""  # a hash of how the checkout was created, which survives a move to another disk
    first_commit: str = ""  # the first commit that was checked out
    origin: str = ""  # a hash of `owner/name`, since a URL may hold a password
    worktree: Worktree | None = None


def identify(root: str) -> Identity:
    if not any(os.path.lexists(each / ".git") for each in (Path(root), *Path(root).parents)):
        return Identity(mark_of(root))
    try:
        asked = git(root, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
        top, git_dir, common = os.fsdecode(asked).splitlines()
    except (GitError, ValueError):
        return Identity(mark_of(root))  # such as a worktree whose repository is gone
    origin, is_linked = _origin(root), git_dir != common
    beginning = b"" if is_linked else _first_reflog_line(git_dir)
    parent = "" if os.path.ismount(top) else mark_of(Path(top).parent)
    return Identity(
        folder=mark_of(root),
        repository=mark_of(common) or common,
        prefix=os.path.relpath(root, top),
        lineage=digest(beginning, origin) if beginning else "",
        first_commit=found[1].decode() if (found := re.match(rb"\w+ ([0-9a-f]+) ", beginning)) else "",
        origin=origin,
        worktree=Worktree(top, mark_of(top), git_dir, parent) if is_linked else None,
    )


def mark_of(path: str | Path) -> str:
    """An id that survives a rename. It includes the birth time, because inode numbers are soon reused."""
    with suppress(OSError):
        if born := _birth_time(path):
            return f"{Path(path).stat().st_ino}:{born}"
    return ""


def has_commit(root: str, commit: str) -> bool:
    try:
        git(root, "cat-file", "-e", operands=[commit])
    except GitError:
        return False
    return True


def digest(*parts: str | bytes) -> str:
    return hashlib.sha256(b"\0".join(map(os.fsencode, parts))).hexdigest()[:16]


def _birth_time(path: str | Path) -> float:
    """When the file was created, or 0 if the file system does not record that."""
    if sys.platform != "linux":
        return float(getattr(Path(path).stat(), "st_birthtime", 0))
    status = ctypes.create_string_buffer(_STATX_SIZE)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    if not statx or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, status):
        return 0
    [fields], (seconds, nanoseconds) = struct.unpack_from("I", status), struct.unpack_from("qI", status, _BTIME_OFFSET)
    return seconds * 10**9 + nanoseconds if fields & _STATX_BTIME else 0


def _origin(root: str) -> str:
    """A hash of the remote's `owner/name`, which is the same for its https and ssh URLs."""
    try:
        url = os.fsdecode(git(root, "config", "--get", "remote.origin.url"))
    except GitError:
        return ""
    return digest(*re.split("[:/]", url.strip().rstrip("/").removesuffix(".git").lower())[-2:])


def _first_reflog_line(git_dir: str) -> bytes:
    """The reflog's first line says who created or cloned the checkout, when, and at which commit."""
    with suppress(OSError):
        if (log := Path(git_dir, "logs", "HEAD")).is_file():
            with log.open("rb") as lines:
                return lines.readline(4096)
    return b""
