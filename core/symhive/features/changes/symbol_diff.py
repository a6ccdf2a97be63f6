"""Compares the old and new versions of some files, and says what happened to each symbol.

The goal is to pair each old symbol with the new one that it became. Symbols are paired first where their path and
name stayed, and then by ever weaker evidence of a rename or a move. A symbol is paired at most once, so a weak clue
never undoes a strong one. What is left on the old side was removed, and what is left on the new side was added.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from symhive.base.deadline import checked
from symhive.features.changes.symbol_text import code_lines, head_of, own_lines, words_of, written
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.snapshot.symbol import File, Symbol

# Code with fewer words and signs than this may look alike by chance.
MIN_WORDS_IF_EQUAL, MIN_WORDS_IF_SIMILAR = 9, 30
MIN_SIMILARITY = 0.8
MAX_COMPARISONS = 100_000  # among one group of candidates; past it, only equal code is recognised

Fate = Literal["added", "removed", "modified", "renamed", "moved"]
Edit = Literal["signature", "body", "comments"]
Key = Callable[[Symbol], Hashable]


class SymbolChange(NamedTuple):
    before: Symbol | None
    after: Symbol | None
    edit: Edit | None = None  # the most serious edit, if the symbol is in both versions
    is_carried: bool = False  # only its id changed, because what holds it was renamed or moved

    @property
    def symbol(self) -> Symbol:
        """The new version, or the old one if it was removed."""
        symbol = self.after or self.before
        assert symbol is not None
        return symbol

    @property
    def id(self) -> str:
        """That of the old version, or of the new one if it was added."""
        return (self.before or self.symbol).id

    @property
    def can_break(self) -> bool:
        """Whether code that used it, or that built the type which has this field, may have to change with it."""
        if self.symbol.kind == "field" and self.edit != "comments":
            return True
        return self.fate not in ("added", "modified") or self.edit == "signature"

    @property
    def fate(self) -> Fate:
        if self.before is None or self.after is None:
            return "added" if self.after else "removed"
        if self.before.name != self.after.name:
            return "renamed"
        return "modified" if _place(self.before) == _place(self.after) else "moved"

    @property
    def label(self) -> str:
        """The change in a few words, such as `renamed, body changed`."""
        edit = f"{self.edit} changed" if self.edit else ""
        return edit if self.fate == "modified" else ", ".join(filter(None, (self.fate, edit)))


def diff_files(before: Iterable[File], after: Iterable[File]) -> list[SymbolChange]:
    """Sorted by path and line. Pass all the files of a change at once, so that moves between them are seen."""
    matching = _Matching(before, after)
    matching.pair_in_place()
    matching.pair_displaced()
    changes = [
        *filter(None, map(matching.change_of, checked(matching.pairs))),
        *(SymbolChange(each, None) for each in matching.old),
        *(SymbolChange(None, each) for each in matching.new),
    ]
    return sorted(changes, key=lambda each: (each.symbol.path, each.symbol.definition.line))


def edit_between(before: Symbol, after: Symbol) -> Edit | None:
    if written(before) == written(after) or (before.name == after.name and own_lines(before) == own_lines(after)):
        return None
    if before.kind in CALLABLE_KINDS | TYPE_KINDS and head_of(before) != head_of(after):
        return "signature"
    if before.name != after.name:
        return None if words_of(before) == words_of(after) else "body"
    return "comments" if code_lines(before) == code_lines(after) else "body"


def _place(symbol: Symbol) -> Hashable:
    return symbol.path, symbol.qualified_name


def _family(symbol: Symbol) -> str:
    return "function" if symbol.kind == "method" else symbol.kind


def _is_substantial(symbol: Symbol) -> bool:
    """Whether it can move. A field, key or heading in another place is another thing."""
    return symbol.kind in CALLABLE_KINDS | TYPE_KINDS or symbol.kind in ("constant", "variable", "module")


class _Matching:
    """`old` and `new` hold, in order, the symbols that have no partner yet."""

    def __init__(self, before: Iterable[File], after: Iterable[File]) -> None:
        self.old = dict.fromkeys(symbol for file in checked(before) for symbol in file.symbols())
        self.new = dict.fromkeys(symbol for file in checked(after) for symbol in file.symbols())
        self.pairs: dict[Symbol, Symbol] = {}
        self._words = cache(words_of)

    def change_of(self, before: Symbol) -> SymbolChange | None:
        after = self.pairs[before]
        edit = edit_between(before, after)
        if edit is None and _place(before) == _place(after):
            return None
        in_same_holder = before.parent is not None and self.pairs.get(before.parent) == after.parent is not None
        return SymbolChange(before, after, edit, not edit and in_same_holder and before.name == after.name)

    def pair_in_place(self) -> None:
        for old, new in _groups(self.old, self.new, lambda each: (_place(each), _family(each))):
            self._pair_namesakes(old, new)

    def pair_displaced(self) -> None:
        """The surest evidence first: the same code, then the same but for its name, then similar code."""

        def candidates(key: Key, min_words: int) -> Iterator[tuple[list[Symbol], list[Symbol]]]:
            old, new = (
                [each for each in checked(side) if _is_substantial(each) and len(self._words(each)) >= min_words]
                for side in (self.old, self.new)
            )
            return _groups(old, new, lambda each: (_family(each), key(each)))

        equal: list[tuple[Key, int]] = [
            (lambda each: (each.path.rpartition("/")[2], each.qualified_name, self._words(each)), 0),
            (lambda each: (each.qualified_name, self._words(each)), 0),
            (lambda each: (each.name, self._words(each)), MIN_WORDS_IF_EQUAL),
            (lambda each: (each.path, self._words(each)), MIN_WORDS_IF_EQUAL),
            (self._words, MIN_WORDS_IF_SIMILAR),
        ]
        for key, min_words in equal if self.old and self.new else ():
            for old, new in candidates(key, min_words):
                if len(old) == len(new) == 1:
                    self._pair_with_members(old[0], new[0])
        similar: list[tuple[Key, int]] = [
            (lambda each: each.qualified_name, MIN_WORDS_IF_EQUAL),
            (lambda each: each.name, MIN_WORDS_IF_SIMILAR),
            (lambda each: (each.path, each.qualified_name.removesuffix(each.name)), MIN_WORDS_IF_SIMILAR),
        ]
        for key, min_words in similar if self.old and self.new else ():
            for old, new in candidates(key, min_words):
                for before, after in self._most_alike(old, new):
                    self._pair_with_members(before, after)

    def _most_alike(self, old: list[Symbol], new: list[Symbol]) -> list[tuple[Symbol, Symbol]]:
        if len(old) * len(new) > MAX_COMPARISONS:
            return []
        choices = [self._words(each) for each in new]
        scored = [
            (score, before, new[index])
            for before in checked(old)
            for _, score, index in process.extract(
                self._words(before), choices, scorer=Indel.normalized_similarity, score_cutoff=MIN_SIMILARITY
            )
        ]
        return [(before, after) for _, before, after in sorted(scored, key=lambda each: -each[0])]

    def _pair_namesakes(self, old: list[Symbol], new: list[Symbol]) -> None:
        """Overloads find each other by their code, then by their signature, and only then by their order."""
        if len(old) == len(new) == 1:
            self._pair(old[0], new[0])
            return
        keys: list[Key] = [lambda each: tuple(own_lines(each)), head_of, _place]
        for key in keys:
            for same_old, same_new in _groups(
                filter(self.old.__contains__, old), filter(self.new.__contains__, new), key
            ):
                for before, after in zip(same_old, same_new, strict=False):
                    self._pair(before, after)

    def _pair_with_members(self, before: Symbol, after: Symbol) -> None:
        if self._pair(before, after):
            for old, new in _groups(before.children, after.children, lambda each: each.name):
                for pair in zip(old, new, strict=False):
                    self._pair_with_members(*pair)

    def _pair(self, before: Symbol, after: Symbol) -> bool:
        if is_free := before in self.old and after in self.new:
            del self.old[before], self.new[after]
            self.pairs[before] = after
        return is_free


def _groups(old: Iterable[Symbol], new: Iterable[Symbol], key: Key) -> Iterator[tuple[list[Symbol], list[Symbol]]]:
    """For each key that both sides have, the old and the new symbols with that key."""
    sides: defaultdict[Hashable, tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
    for side, symbols in enumerate((old, new)):
        for symbol in checked(symbols):
            sides[key(symbol)][side].append(symbol)
    return (group for group in checked(sides.values()) if all(group))
