"""Which files may hold a text, told by their words. It errs only towards too many."""

import string
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from symhive.base.allowance import Allowance, Cache
from symhive.base.limits import MB
from symhive.indexes.scans import has_scanned_for
from symhive.indexes.segment import Segment
from symhive.indexes.table import Stretch, WordTable, inverted
from symhive.snapshot.symbol import File, texts_of

MAX_CLAUSES = 3  # more would narrow no further
MAX_SPELLINGS = 1500  # a part of more words than this says too little
# Building this index costs about as much as ten scans, so a segment in memory does without it at first.
MAX_SCANS = 6
# Digits part words, so that hashes and numbers do not swell the vocabulary.
_WORD_BYTES = (string.ascii_letters + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_BYTES_PER_NAME = 180

allowance = Allowance(4 * MB)


class Needs(NamedTuple):
    """What a matching file contains: all of `texts`, and one alternative of each of `choices`."""

    texts: tuple[str, ...] = ()
    choices: tuple[tuple["Needs", ...], ...] = ()


class TextTable:
    NAME = "text"

    def __init__(self, data: Stretch) -> None:
        self._table = WordTable(data)
        self._naming = Cache(allowance)  # each view asks anew for the names that the one before it knew

    @staticmethod
    def build(files: Sequence[File]) -> bytes:
        holders = inverted(set(text.translate(_ONLY_WORDS).split()) for _, text in texts_of(files))
        return WordTable.build(holders, lower=b" ".join([b"", *holders, b""]).lower())

    def holding(self, needs: Needs, ignore_case: bool, max_spellings: int = MAX_SPELLINGS) -> set[int] | None:
        """`None` where any file may match."""
        clauses = []
        for fragment in _most_telling(needs.texts):
            clauses.append(self._with(fragment, ignore_case, max_spellings))
            if clauses[-1] == set():
                return set()
        for choice in needs.choices:
            found = (self.holding(each, ignore_case, max_spellings) for each in choice)
            alternatives = [each for each in found if each is not None]
            if len(alternatives) == len(choice):
                clauses.append(set().union(*alternatives))
        telling = [each for each in clauses if each is not None]
        return set.intersection(*telling) if telling else None

    def naming(self, name: str) -> Sequence[int] | None:
        """The files that may hold the name as a word. `None` where any may."""
        numbers: Sequence[int] | None = self._naming.entries.get(name)
        if numbers is None and (found := self.holding(_as_word(name), ignore_case=False)) is not None:
            numbers = array("H", found)
            self._naming.keep(name, numbers, _BYTES_PER_NAME + 2 * len(numbers))
        return numbers

    def _with(self, fragment: bytes, ignore_case: bool, max_spellings: int) -> set[int] | None:
        table = self._table
        if ignore_case:
            found = table.places_holding(fragment.lower(), table.extras["lower"])
        elif fragment.count(b" ") == 2:
            return set(table[fragment.strip()])
        else:
            found = table.places_holding(fragment, table.words)
        places = list(islice(found, max_spellings + 1))
        return set().union(*map(table.numbers, places)) if len(places) <= max_spellings else None


def numbers_holding(
    segment: Segment, needs: Needs, ignore_case: bool = False, max_spellings: int = MAX_SPELLINGS
) -> set[int] | None:
    """`None` where any of its files may match."""
    if not segment.has(TextTable):
        if known := [found for text in needs.texts if (found := segment.scanned_for.get(text.lower())) is not None]:
            return set.intersection(*known)
        if _may_scan(segment):
            return None
    return segment.part(TextTable).holding(needs, ignore_case, max_spellings)


def _as_word(name: str) -> Needs:
    # In JSON, as in a notebook, the letter of a `\n` or `\t` before a name joins it.
    return Needs(choices=(tuple(Needs((f" {before}{name} ",)) for before in ("", "n", "t")),))


def is_scanned_for(segment: Segment, name: str) -> bool:
    """Whether to look for a name by reading the segment's files, instead of in its index."""
    return not segment.has(TextTable) and (has_scanned_for(segment, name) or _may_scan(segment))


def _may_scan(segment: Segment) -> bool:
    segment.scans += 1
    return segment.scans <= MAX_SCANS


def scanned_for(files: Iterable[File], written: bytes) -> list[File]:
    return [file for file, text in texts_of(files) if written in text]


def scanned_in_any_case(files: Iterable[File], parts: Sequence[bytes]) -> list[File]:
    """The files that hold one of the parts, which are given in lower case."""
    return [file for file, text in texts_of(files) if any(map(text.lower().__contains__, parts))]


@lru_cache(maxsize=64)  # each segment asks in turn
def _most_telling(texts: tuple[str, ...]) -> list[bytes]:
    fragments = sorted((each for text in texts for each in _fragments(text)), key=_worth, reverse=True)
    return [each for each in fragments[:MAX_CLAUSES] if len(each) > 2]


def _fragments(text: str) -> Iterator[bytes]:
    """The text's words, each with a space on the sides where it is known to end."""
    words = text.encode(errors="replace").translate(_ONLY_WORDS).split(b" ")
    for at, word in enumerate(words):
        if word:
            yield b" " * (at > 0) + word + b" " * (at < len(words) - 1)


def _worth(fragment: bytes) -> tuple[int, bytes]:
    return len(fragment), fragment
