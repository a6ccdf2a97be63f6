"""A segment on disk: a folder that is written once, named after what it indexes, and mapped by every server.

A pack is only a cache, and a damaged one must never give a wrong answer. Its list holds a checksum of each file. A file
is checked against that before it is first read, and from then on by its size and times before each question. A pack
that fails either test is deleted, and its files are indexed again.
"""

import hashlib
import itertools
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from operator import eq
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from symhive.base.lazy import Once
from symhive.base.limits import MB
from symhive.base.text import compress, decompress
from symhive.indexes.mapping import map_file
from symhive.indexes.segment import P, Segment
from symhive.indexes.table import Stretch, whole
from symhive.snapshot.symbol import File

LIST = "list"
MIN_MAPPED_BYTES = 64 * 1024  # a smaller file is read, since a process may have only so many mappings


class DamagedPackError(Exception):
    """The question can be asked again, of a cover without this pack."""


class PackListing(Struct, array_like=True):
    """What a pack indexes, a column for each field."""

    paths: list[str]
    content_ids: list[str]
    sizes: list[int]
    symbols: list[int]
    checksums: dict[str, int]  # by the name of each other file in the folder


def pack_name(files: Sequence[File]) -> str:
    return hashlib.sha256(msgspec.msgpack.encode([(file.path, file.content.id) for file in files])).hexdigest()[:20]


def seal(folder: Path, files: Sequence[File]) -> None:
    """Writes the list, once the indexes are in the folder."""
    written = [path for path in folder.rglob("[!.]*") if path.is_file()]  # tantivy's locks are hidden files
    checksums = {path.relative_to(folder).as_posix(): _checksum(path) for path in written}
    contents = [file.content for file in files]
    ids, sizes, symbols = ([getattr(each, field) for each in contents] for field in ("id", "size", "symbols"))
    data = compress(msgspec.msgpack.encode(PackListing([file.path for file in files], ids, sizes, symbols, checksums)))
    (folder / LIST).write_bytes(crc32(data).to_bytes(4) + data)


class Pack(Segment):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_damaged = False
        self._stamps: dict[str, tuple[int, ...]] = {}
        try:
            data = (folder / LIST).read_bytes()
        except OSError:
            data = b""
        if len(data) <= 4 or crc32(data[4:]) != int.from_bytes(data[:4]):
            raise self._discard()
        self.listed = msgspec.msgpack.decode(decompress(data[4:]), type=PackListing)
        self.paths, self.size = self.listed.paths, sum(self.listed.sizes)
        self.awaits_pack = False
        self._parts = Once()

    def take(self, files: dict[str, File]) -> list[File | None]:
        """Removes from `files` those that this pack indexes, and returns them by their numbers."""
        taken: list[File | None] = []
        for path, content_id, symbols in zip(self.paths, self.listed.content_ids, self.listed.symbols, strict=True):
            file = files.get(path)
            if file is not None and file.content.id == content_id:
                file.content.known_symbols = symbols
                taken.append(files.pop(path))
            else:
                taken.append(None)
        return taken

    def take_ids(self, content_ids: dict[str, str]) -> bytes:
        """As `take`, for files that are known only by their paths and content ids. Gives a flag for each number."""
        taken = bytes(map(eq, map(content_ids.get, self.paths), self.listed.content_ids))
        for path in itertools.compress(self.paths, taken):
            del content_ids[path]
        return taken

    def has(self, key: object) -> bool:
        return True

    def is_whole(self) -> bool:
        """Whether no file is missing. One that has lost any is deleted."""
        if not all((self.folder / name).is_file() for name in self.listed.checksums):
            self._discard()
        return not self.is_damaged

    def is_intact(self) -> bool:
        """Whether the files that have been read are still the ones that were checked."""
        if not self.is_damaged and any(_stamp(path) != stamp for path, stamp in self._stamps.copy().items()):
            self._discard()
        return not self.is_damaged

    def checked(self, name: str) -> Path:
        """The path of a file, or of a folder of files, that is as it was written."""
        for each, checksum in self.listed.checksums.items():
            if each.partition("/")[0] == name:
                path = self.folder / each
                stamp = self._stamps[str(path)] = _stamp(str(path))
                if not stamp or _checksum(path) != checksum:
                    raise self._discard()
        return self.folder / name

    def mapped(self, name: str) -> Stretch:
        try:
            with self.checked(name).open("rb") as file:
                is_small = os.fstat(file.fileno()).st_size < MIN_MAPPED_BYTES
                return whole(file.read() if is_small else map_file(file))
        except FileNotFoundError:
            raise self._discard() from None

    def _make(self, kind: type[P]) -> P:
        return kind(self.mapped(kind.NAME))

    def _discard(self) -> DamagedPackError:
        self.is_damaged = True
        shutil.rmtree(self.folder, ignore_errors=True)
        return DamagedPackError(f"The index files in {self.folder} are damaged or missing.")


def _stamp(path: str) -> tuple[int, ...]:
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116 (a `Path` costs more than the call)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()


def _checksum(path: Path) -> int:
    """Read in pieces rather than mapped, so that checking a file does not keep it in this process's memory."""
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while piece := file.read(MB):
            checksum = crc32(piece, checksum)
    return checksum
