"""Reads an archive of sources as if it were a folder: `a-sources.jar/org/A.java`."""

import zlib
from collections import defaultdict
from functools import lru_cache
from zipfile import BadZipFile, ZipFile

from symhive.base.limits import MAX_FILE_BYTES
from symhive.base.privacy import SkippedError
from symhive.resolve.project import folder_of, folders_above

_ENDING = ".jar/"
_DAMAGED = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


def split_archive(path: str) -> tuple[str, str] | None:
    """The archive, and the path in it."""
    archive, ending, inner = path.partition(_ENDING)
    return (archive + ending[:-1], inner) if ending else None


@lru_cache(maxsize=1000)
def folders_in(archive: str, stamp: str) -> dict[str, set[str]]:
    """The names in each of its folders. Those of folders end in `/`."""
    found = defaultdict(set)
    try:
        with ZipFile(archive) as opened:
            paths = [path for path in opened.namelist() if not path.endswith("/")]
    except (OSError, *_DAMAGED):
        return {}
    for path in paths:
        found[folder_of(path)].add(path.rpartition("/")[2])
    for folder in {above for each in found for above in folders_above(f"{each}/")} - {""}:
        found[folder_of(folder)].add(folder.rpartition("/")[2] + "/")
    return dict(found)


def read_member(archive: str, inner: str) -> bytes:
    try:
        with ZipFile(archive) as opened, opened.open(inner) as member:
            return member.read(MAX_FILE_BYTES + 1)
    except _DAMAGED:
        raise SkippedError("its archive is damaged") from None
