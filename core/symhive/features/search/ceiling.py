"""The highest score that `rank_by_name` could give in a repository, told in microseconds from its shelves of names."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from symhive.features.search import by_name
from symhive.features.search.by_name import (
    ABBREVIATION,
    CLOSENESS,
    EXACT,
    POPULARITY,
    PREFIX,
    RESPELT,
    SIZE,
    SYNONYM,
    TYPO,
    WORD,
)
from symhive.indexes.names import NameTables
from symhive.indexes.segment import Segment
from symhive.indexes.shelves import Shelves, abbreviations_of, fold
from symhive.indexes.table import Stretch
from symhive.snapshot.view import View

_BONUS = POPULARITY + SIZE  # the most that the other signals add to a match


class Tables(Protocol):
    """Of one repository. The segments may hold more than it does, which can only raise a ceiling."""

    @property
    def segments(self) -> Sequence[Segment]: ...
    @property
    def components(self) -> Sequence[str]: ...
    def view(self) -> View: ...


class Ceiling:
    """For one query. 0 means that nothing matches."""

    def __init__(self, query: str) -> None:
        self._readings = list({name: (outer, name) for outer, name in [([], query), *by_name.readings(query)]}.values())
        self._outer, name = self._readings[-1]
        self._folded = fold(name)
        self._part = self._folded.encode(errors="replace")
        self._whole = fold(query)
        self._rewordings = [each.encode(errors="replace") for each in by_name.rewordings(name)]

    def of(self, tables: Tables) -> float:
        """For names that hold the query."""
        if any(self._whole in name or self._folded in name for name in tables.components):
            return EXACT + _BONUS
        shelves = [segment.part(Shelves) for segment in tables.segments]
        for outer, name in self._readings:
            is_listed = any(each.table[name.encode(errors="replace")] for each in shelves)
            if is_listed and (view := tables.view()).defining[name]:
                return by_name.best_possible(view, name, EXACT) if _may_stand_in(tables, outer) else 0
        match = max((score for each in shelves for score in self._containments(each)), default=0)
        return match + _BONUS if match and _may_stand_in(tables, self._outer) else 0

    def of_loose(self, tables: Tables) -> float:
        """For typos, synonyms and abbreviations."""
        if len(self._folded) < by_name.MIN_LOOSE_LENGTH:
            return 0
        tier = max((self._resemblance(segment.part(Shelves)) for segment in tables.segments), default=0)
        return tier + CLOSENESS + _BONUS if tier and _may_stand_in(tables, self._outer) else 0

    def _containments(self, shelves: Shelves) -> Iterator[float]:
        """Short names lie first and match best, so the first find of each kind is enough."""
        text = shelves.between(len(self._part))
        if (first := text.find(self._part)) < 0:
            return
        yield WORD + CLOSENESS * self._share(text, first)
        if (start := text.find(b"\n" + self._part, first - 1)) >= 0:
            share = self._share(text, start + 1)
            yield RESPELT if share == 1 else PREFIX + CLOSENESS * share

    def _share(self, text: Stretch, at: int) -> float:
        """How much the query is of the name in which it was found there."""
        buffer, start, end = text
        last = buffer.find(b"\n", start + at, end)
        name = buffer[buffer.rfind(b"\n", start, start + at) + 1 : end if last < 0 else last]
        return len(self._folded) / len(name.decode())

    def _resemblance(self, shelves: Shelves) -> float:
        if shelves.has_misspelt(self._folded):
            return TYPO
        if any(shelves.between(len(each), len(each)).find(each) >= 0 for each in self._rewordings):
            return SYNONYM
        return ABBREVIATION if abbreviations_of(self._folded).search(*shelves.between(len(self._part) + 1)) else 0


def _may_stand_in(tables: Tables, outer: Sequence[str]) -> bool:
    """What stands around a symbol is a part of its path, a name that is defined, or a type that is added to."""

    def is_known(part: str) -> bool:
        written = part.encode(errors="replace")
        return any(
            each.part(Shelves).between(len(written)).find(written) >= 0
            or part in fold(" ".join(each.paths))
            or part in fold(each.part(NameTables).tables["extended"].words.read().decode())
            for each in tables.segments
        )

    return all(map(is_known, outer))
