"""Every defined name, searchable by any part of it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View


def fold(name: str) -> str:
    """One spelling for `getUser`, `get_user` and `GET-USER`."""
    return name.lower().replace("_", "").replace("-", "").replace("\n", " ") or name


def letters_in_order(letters: str) -> str:
    """A regex for one line that never backtracks."""
    return "".join(f"[^\n{letter}]*+{letter}" for letter in map(re.escape, letters))


def _defined(file: File | None) -> set[str]:
    return set(file.content.summary().defined) if file else set()


class Shelf:
    """The names of one length, joined, so that one scan finds a part and its offset tells the name."""

    def __init__(self, length: int, names: list[str]) -> None:
        self._width = length + 1
        self._names = names
        self._text = "".join([f"\n{fold(name)}" for name in names])

    @property
    def size(self) -> int:
        return len(self._text)

    def add(self, name: str) -> None:
        if name not in self.holding(fold(name)):
            self._names.append(name)
            self._text += f"\n{fold(name)}"

    def remove(self, name: str) -> None:
        at = self._names.index(name)
        del self._names[at]
        self._text = self._text[: at * self._width] + self._text[(at + 1) * self._width :]

    def holding(self, part: str) -> Iterator[str]:
        at = self._text.find(part)
        while at >= 0:
            index = at // self._width
            yield self._names[index]
            at = self._text.find(part, (index + 1) * self._width)

    def matching(self, pattern: re.Pattern[str]) -> list[str]:
        return [self._names[each.start() // self._width] for each in pattern.finditer(self._text)]


class Names:
    """Each search takes a folded query. Short names come first: they are the closest matches."""

    def __init__(self, view: View) -> None:
        self._view = view
        by_length = defaultdict(list)
        for name in view.defining.names():
            by_length[len(fold(name))].append(name)
        self._shelves = {length: Shelf(length, names) for length, names in by_length.items()}

    def advance(self, changes: list[Change]) -> None:
        for name in {name for before, after in changes for name in _defined(before) ^ _defined(after)}:
            length = len(fold(name))
            shelf = self._shelves.setdefault(length, Shelf(length, []))
            if self._view.defining[name]:
                shelf.add(name)
            elif name in shelf.holding(fold(name)):
                shelf.remove(name)

    def spelt(self, query: str) -> list[str]:
        return list(self._shelves[len(query)].holding(query)) if len(query) in self._shelves else []

    def abbreviated_as(self, query: str) -> Iterator[list[str]]:
        """Names that start as the query does and hold its letters in order."""
        pattern = re.compile(f"\n{re.escape(query[0])}{letters_in_order(query[1:])}")
        return (shelf.matching(pattern) for shelf in self.shelves(len(query) + 1, 8 * len(query)))

    def misspelt_as(self, query: str) -> dict[str, int]:
        """Names with their number of typos. A name whose start and end are both wrong is not found."""
        allowed, third = 1 + (len(query) > 7), max(len(query) // 3, 2)
        near = {
            name
            for shelf in self.shelves(len(query) - allowed, len(query) + allowed)
            for part in (f"\n{query[:third]}", query[-third:])
            for name in shelf.holding(part)
        }
        found = process.extract_iter(query, near, scorer=OSA.distance, processor=fold, score_cutoff=allowed)
        return {name: int(typos) for name, typos, _ in found}

    def shelves(self, shortest: int, longest: float = float("inf")) -> list[Shelf]:
        return [self._shelves[length] for length in sorted(self._shelves) if shortest <= length <= longest]
