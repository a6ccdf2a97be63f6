"""Which files define, call, import or extend each name."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import get_args

from symhive.indexes.segment import Segment
from symhive.indexes.table import Stretch, WordTable, inverted, joined, sections_of
from symhive.model.shard import Summary
from symhive.snapshot.symbol import File, summaries_of
from symhive.snapshot.view import Role

ROLES: tuple[Role, ...] = get_args(Role)
# Building the tables costs about as much as scanning all names this many times.
MAX_SCANS = 60
_SEPARATOR = b"\xff"  # UTF-8 never has this byte


class NameTables:
    NAME = "names"

    def __init__(self, data: Stretch) -> None:
        self.tables = {role: WordTable(section) for role, section in sections_of(data).items()}

    @staticmethod
    def build(files: Sequence[File]) -> bytes:
        summaries = summaries_of(files)
        return joined({role: WordTable.build(holders(summaries, role)) for role in ROLES})


class _NameLists:
    """Each role's names in one text, file after file. It is several times quicker to make than the tables.

    The first question about a new repository comes before its packs, and mostly looks up only a few names.
    """

    def __init__(self, files: Sequence[File]) -> None:
        summaries = summaries_of(files)
        self._lists = {role: _listed(summaries, role) for role in ROLES}
        self.bytes_to_scan = MAX_SCANS * sum(len(text) for text, _ in self._lists.values())

    def scan(self, role: Role, name: bytes) -> Iterator[int]:
        (text, ends), sought, at = self._lists[role], _SEPARATOR + name + _SEPARATOR, 0
        self.bytes_to_scan -= len(text)
        while (at := text.find(sought, at)) >= 0:
            yield (number := bisect_right(ends, at))
            at = ends[number]


def _listed(summaries: Sequence[Summary], role: Role) -> tuple[bytes, list[int]]:
    """The text, and where each file's part of it ends."""
    parts = [
        _SEPARATOR + _SEPARATOR.join(map(str.encode, names)) + _SEPARATOR if (names := getattr(each, role)) else b""
        for each in summaries
    ]
    return b"".join(parts), list(accumulate(map(len, parts)))


def numbers_with(segment: Segment, role: Role, name: bytes) -> Sequence[int]:
    """The segment's files that hold the name in this role."""
    if not segment.has(NameTables):
        lists = segment.once(_NameLists, lambda: _NameLists(segment.files))
        if lists.bytes_to_scan > 0:
            return list(lists.scan(role, name))
    return segment.part(NameTables).tables[role][name]


def holders(summaries: Sequence[Summary], role: Role) -> dict[bytes, list[int]]:
    return inverted(set(map(str.encode, getattr(each, role))) for each in summaries)
