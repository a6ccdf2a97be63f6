"""Checks the files that an answer quotes against the disk, so that quoted code is never old."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from msgspec import Struct, structs

from symhive.base.deadline import checked, checkpoint
from symhive.base.privacy import SkippedError, read_storable
from symhive.base.text import blob_id_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

# A write within the same tick of the file system's clock leaves the times as they were.
COARSEST_TICK_NS = 2 * 10**9
MAX_SHRUNK = 20  # a save touches few files; more come from a checkout, which writes them whole
_SCALARS = frozenset({str, int, float, bool, bytes, type(None)})


def records_in(value: object) -> Iterator[Any]:
    """Every struct and file inside `value`, however deeply."""
    waiting, seen = [value], set()
    while waiting:
        checkpoint()
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, Struct | File):
            yield each
        parts = structs.astuple(each) if isinstance(each, Struct) else each
        parts = list(parts.values()) if isinstance(parts, dict) else parts
        if isinstance(parts, list | tuple | set):
            waiting += [part for part in parts if type(part) not in _SCALARS]


def quoted_paths(view: View, value: object) -> set[str]:
    """The files that `value` speaks of, which is whatever stands in a field called `path`."""
    named = (getattr(record, "path", None) for record in records_in(value))
    return {path for path in named if isinstance(path, str) and path in view.files}


class Disk:
    """Remembers what each file hashed to, so that a repeated check costs one `stat`."""

    def __init__(self, view: View) -> None:
        self._root = view.root
        self._files = view.files
        self._hashed: dict[str, tuple[tuple[int, ...], str]] = {}
        self._shrunk: deque[str] = deque(maxlen=MAX_SHRUNK)
        # A view that was loaded whole has seen no file shrink, so any empty file is suspect once there has been a save.
        saved = view.files if view.generation > 1 else {}
        self._empty = {path for path, file in saved.items() if not file.content.size}

    def after(self, view: View, changes: list[Change]) -> "Disk":
        """The hashes describe the disk and not one view, so the next view shares them."""
        for before, after in changes:
            if before:
                self._hashed.pop(before.path, None)
                if not after or after.content.size < before.content.size:
                    self._shrunk.append(before.path)
        following = copy(self)
        following._files = view.files
        return following

    def take_shrunk(self) -> set[str]:
        """Files that may have been indexed in the middle of a save, each given once.

        An editor empties a file before it writes it. An answer that misses what such a file lacks does not quote that
        file, so nothing else would have it checked.
        """
        shrunk, self._empty = {*self._shrunk.copy(), *self._empty}, set()
        self._shrunk.clear()
        return shrunk

    def differing(self, paths: Iterable[str]) -> list[str]:
        def indexed(path: str) -> str:
            return self._files[path].content.blob_id if path in self._files else ""

        return sorted(path for path in checked(paths) if self._blob_id(path) != indexed(path))

    def _blob_id(self, path: str) -> str:
        """Of the file on disk. Empty if it is gone, or is one that the index leaves out."""
        try:
            status = os.stat(f"{self._root}/{path}")  # noqa: PTH116 (a `Path` costs more than the call)
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            known_stamp, blob_id = self._hashed.get(path, ((), ""))
            if stamp == known_stamp:
                return blob_id
            settled = time.time_ns() - status.st_ctime_ns > COARSEST_TICK_NS
            blob_id = blob_id_of(read_storable(self._root, path))
        except (OSError, ValueError, SkippedError):
            return ""
        if settled and path in self._files:
            self._hashed[path] = stamp, blob_id
        return blob_id
