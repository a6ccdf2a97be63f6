"""Every defined name, searchable by any part of it."""

import re
import sys
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from symhive.indexes.names import holders
from symhive.indexes.segment import Use
from symhive.indexes.table import Stretch, WordTable
from symhive.snapshot.symbol import File, summaries_of


def fold(name: str) -> str:
    """One spelling for `getUser`, `get_user` and `GET-USER`."""
    return name.lower().replace("_", "").replace("-", "").replace("\n", " ") or name


def letters_in_order(letters: str) -> str:
    """A regex for one line that never backtracks."""
    return "".join(f"[^\n{letter}]*+{letter}" for letter in map(re.escape, letters))


@lru_cache(maxsize=32)
def abbreviations_of(query: str) -> re.Pattern[bytes]:
    """Finds, on a shelf, the names that start as the query does and hold its letters in order."""
    letters = _bytes(query).decode("latin-1")  # byte by byte, as the shelves are searched
    return re.compile(f"\n{re.escape(letters[0])}{letters_in_order(letters[1:])}".encode("latin-1"))


def _typos_allowed(query: str) -> int:
    return 1 + (len(query) > 7)


def _likeness(query: str, slack: int) -> tuple[int, int, tuple[str, str]]:
    """The shortest and the longest that a similar name can be, in bytes, and the two ends of which it has one."""
    third, size = max(len(query) // 3, 2), len(_bytes(query))
    slack *= -(-size // max(len(query), 1))
    return size - slack, size + slack, (f"\n{query[:third]}", query[-third:])


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


class Shelves:
    """A segment's names, folded, and sorted onto a shelf for each length in bytes.

    A shelf is one text in which each name follows a line end. So one scan finds a part of any name, and the offset of
    the find tells the name.
    """

    NAME = "shelves"

    def __init__(self, data: Stretch) -> None:
        self.table = WordTable(data)
        buffer, start, _ = self.table.extras["folded"]
        self.by_length: dict[int, tuple[Stretch, int]] = {}  # each with the place of its first name in the table
        self._starts, place = [start], 0
        for length, count in msgspec.msgpack.decode(self.table.extras["counts"].read()):
            end = start + count * (length + 1)
            self.by_length[length] = Stretch(buffer, start, end), place
            start, place = end, place + count
            self._starts.append(end)
        self._lengths = list(self.by_length)

    def between(self, shortest: int, longest: int = sys.maxsize) -> Stretch:
        """The shelves of these lengths, as one text."""
        first, last = self._starts[bisect_left(self._lengths, shortest)], self._starts[bisect(self._lengths, longest)]
        return Stretch(self.table.words.buffer, first, last)

    def has_misspelt(self, query: str) -> bool:
        """Whether `Names.misspelt_as` may find something here."""
        shortest, longest, ends = _likeness(query, allowed := _typos_allowed(query))
        text = self.between(shortest, longest)
        if all(text.find(_bytes(each)) < 0 for each in ends):
            return False
        names = text.read().decode().split("\n")
        return process.extractOne(query, names, scorer=OSA.distance, score_cutoff=allowed) is not None

    @staticmethod
    def build(files: Sequence[File]) -> bytes:
        defined = holders(summaries_of(files), "defined")
        folded = {name: fold(name.decode()).encode() for name in defined}
        names = sorted(folded, key=lambda name: len(folded[name]))
        return WordTable.build(
            {name: defined[name] for name in names},
            folded=b"".join([b"\n" + folded[name] for name in names]),
            counts=msgspec.msgpack.encode(sorted(Counter(map(len, folded.values())).items())),
        )


class _Board(NamedTuple):
    """One segment's part of a shelf."""

    use: Use
    table: WordTable
    text: Stretch
    first: int

    def names_at(self, indexes: Iterable[int]) -> Iterator[str]:
        table, files = self.table, self.use.files
        for index in indexes:
            if any(map(files.__getitem__, table.numbers(self.first + index))):
                yield table.word(self.first + index).decode()


class Shelf:
    """A view's names of one length. One that several segments have comes several times."""

    def __init__(self, length: int, boards: list[_Board]) -> None:
        self._width, self._boards = length + 1, boards

    @property
    def size(self) -> int:
        return sum(board.text.end - board.text.start for board in self._boards)

    def holding(self, part: str) -> Iterator[str]:
        for board in self._boards:
            yield from board.names_at(self._found(board.text, _bytes(part)))

    def matching(self, pattern: re.Pattern[bytes]) -> Iterator[str]:
        for board in self._boards:
            buffer, start, end = board.text
            yield from board.names_at(
                (each.start() - start) // self._width for each in pattern.finditer(buffer, start, end)
            )

    def _found(self, text: Stretch, part: bytes) -> Iterator[int]:
        at = 0
        while (at := text.find(part, at)) >= 0 and at < text.end - text.start:
            yield (index := at // self._width)
            at = (index + 1) * self._width


class Names:
    """Each search takes a folded query. Short names come first: they are the closest matches."""

    def __init__(self, uses: Iterable[Use]) -> None:
        boards: dict[int, list[_Board]] = defaultdict(list)
        for use in uses:
            shelves = use.segment.part(Shelves)
            for length, (text, first) in shelves.by_length.items():
                boards[length].append(_Board(use, shelves.table, text, first))
        self._shelves = {length: Shelf(length, boards[length]) for length in sorted(boards)}

    def spelt(self, query: str) -> list[str]:
        shelf = self._shelves.get(len(_bytes(query)))
        return list(shelf.holding(query)) if shelf else []

    def abbreviated_as(self, query: str) -> Iterator[list[str]]:
        """Names that start as the query does and hold its letters in order."""
        pattern, size = abbreviations_of(query), len(_bytes(query))
        return (list(shelf.matching(pattern)) for shelf in self.shelves(size + 1, 8 * size))

    def misspelt_as(self, query: str) -> dict[str, int]:
        """Names with their number of typos. A name whose start and end are both wrong is not found."""
        allowed = _typos_allowed(query)
        near = self.alike(query, allowed)
        found = process.extract_iter(query, near, scorer=OSA.distance, processor=fold, score_cutoff=allowed)
        return {name: int(typos) for name, typos, _ in found}

    def alike(self, query: str, slack: int) -> set[str]:
        """Names that start or end as the query does, and are at most `slack` letters longer or shorter."""
        shortest, longest, ends = _likeness(query, slack)
        return {name for shelf in self.shelves(shortest, longest) for part in ends for name in shelf.holding(part)}

    def shelves(self, shortest: int, longest: float = float("inf")) -> list[Shelf]:
        return [shelf for length, shelf in self._shelves.items() if shortest <= length <= longest]
