"""The last check of every edit: each symbol that it did not target is still there, with the same source.

Where a symbol starts and ends is only what a grammar and a query make of it, and new text can change how the code
around it is read. So the edited file is outlined again and compared with the old one. That catches damage of any
cause, in any language, before a byte is written.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from symhive.base.errors import InvalidError
from symhive.features.rename.messages import Splice
from symhive.model.parsed.syntax import Ranges
from symhive.model.shard import VALUE_KINDS
from symhive.snapshot.symbol import File, Symbol

_KEYWORDS = re.compile(rb"[a-z\s]+")
_ASSIGNED = re.compile(rb"[\w$.]+\s*=(?![=>])\s*")


class Target(NamedTuple):
    symbol: Symbol
    is_anchor: bool  # new code is inserted beside the symbol, which itself stays


class _Freedom(IntEnum):
    """What an edit may do to a symbol."""

    NONE = 0
    CHANGE = 1  # it contains the target, or shares a statement with it
    REMOVE = 2  # it is the target, or a part of it


def check_others_unchanged(before: File, after: File, targets: Sequence[Target]) -> None:
    if not _can_compare(before, after):
        return
    unchanged = Counter((each.qualified_name, each.source) for each in _outline(after))
    # Targets are matched last. Of two identical symbols, the survivor then counts for the one that had to stay.
    targeted = Ranges((each.symbol.definition.start, each.symbol.definition.end) for each in targets)
    for symbol in sorted(_outline(before), key=lambda each: bool(targeted.covering(each.definition.name_start))):
        if unchanged[key := (symbol.qualified_name, symbol.source)]:
            unchanged[key] -= 1
            continue
        freedom = max(_freedom(symbol, target) for target in targets)
        namesakes = [each for each in after.named(symbol.name) if each.qualified_name == symbol.qualified_name]
        if freedom is _Freedom.REMOVE:
            continue
        if not namesakes:
            raise _refusal("remove", symbol, targets)
        if freedom is _Freedom.NONE and not any(_is_as_it_was(symbol, each) for each in namesakes):
            raise _refusal("change", symbol, targets)


def check_others_named(before: File, after: File, splices: Iterable[Splice]) -> None:
    """Checks that a rename loses no other symbol. Sources cannot be compared, since a rename changes every user."""
    renamed = Ranges((each.start, each.end) for each in splices)
    for symbol in _outline(before) if _can_compare(before, after) else ():
        is_written = before.content.source.startswith(symbol.name.encode(), start := symbol.definition.name_start)
        is_renamed = any(map(renamed.covering, range(start, start + len(symbol.name.encode()))))
        if is_written and not is_renamed and not after.named(symbol.name):
            raise InvalidError(f"After the rename, {symbol.id} could not be found, so nothing was written.")


def _outline(file: File) -> list[Symbol]:
    """The symbols without routes. A route has no code of its own: it comes from a call or a decorator."""
    return [each for each in file.symbols() if each.kind != "route"]


def _can_compare(before: File, after: File) -> bool:
    """False if the edit mends a syntax error, which moves symbols, or if a data file's outline was cut short."""
    old, new = before.content.summary(), after.content.summary()
    is_cut_short = any(file.content.shard.problem and file.content.symbols for file in (before, after))
    return len(new.problems) >= len(old.problems) and not (is_cut_short and not before.content.shard.syntax)


def _freedom(symbol: Symbol, target: Target) -> _Freedom:
    if symbol == target.symbol:
        return _Freedom.CHANGE if target.is_anchor else _Freedom.REMOVE
    is_shared = _share_a_statement(symbol, target.symbol)
    if _lies_in(symbol, target.symbol):
        return _Freedom.NONE if target.is_anchor else _Freedom.CHANGE if is_shared else _Freedom.REMOVE
    # A symbol that shares the target's statement must not change: in `A = B = 8`, whoever edits B has not seen A.
    return _Freedom.CHANGE if _lies_in(target.symbol, symbol) and not is_shared else _Freedom.NONE


def _lies_in(inner: Symbol, outer: Symbol) -> bool:
    return outer.definition.start <= inner.definition.start and inner.definition.end <= outer.definition.end


def _share_a_statement(one: Symbol, other: Symbol) -> bool:
    """As in `int a, b` and `A = B = 8`."""
    inside, around = _lies_in(one, other), _lies_in(other, one)
    are_values = one.kind in VALUE_KINDS and other.kind in VALUE_KINDS
    if _is_named_beside(one, other) or _is_named_beside(other, one):
        return True
    return one.parent == other.parent and ((inside and around) or (are_values and (inside or around)))


def _is_named_beside(inner: Symbol, outer: Symbol) -> bool:
    """Whether the outline nests a name that is no part of the outer symbol.

    So it does with `P` in `typedef struct {...} T, *P;`, and with `g` in `f = g = lambda: 0`.
    """
    if inner.parent != outer:
        return False
    start, found = inner.definition.start, outer.definition
    if outer.kind in VALUE_KINDS:
        before = outer.file.content.source[found.name_start : start]
        return bool(_ASSIGNED.fullmatch(before) and _ASSIGNED.match(inner.source))
    return found.is_type and found.start < found.body_start < found.name_start < start


def _is_as_it_was(old: Symbol, new: Symbol) -> bool:
    """Whether its code is untouched, though the outline now gives it another extent."""
    if old.kind == "heading" or "open" in old.definition.tags:  # it extends to the next of its kind
        return True
    if old.kind in VALUE_KINDS and new.definition.end <= new.file.content.source.rfind(old.source):
        return True  # a name's first assignment defines it, and the edit added an earlier one
    head, found, tail = new.source.partition(old.source)
    if found and old.kind in VALUE_KINDS and _KEYWORDS.fullmatch(head) and tail in (b"", b";"):
        return True  # it is all that is left of `let a, b;`, so it now spans the statement
    return bool(found) and old.name.encode() in head + tail  # it has gained a signature or a clause


def _refusal(verb: str, symbol: Symbol, targets: Sequence[Target]) -> InvalidError:
    sharing = next((each.symbol for each in targets if _share_a_statement(symbol, each.symbol)), None)
    if sharing is None:
        advice = "Check the new text, or edit that symbol in the same batch_edit."
    else:
        widest = max(sharing, symbol, key=lambda each: len(each.source))
        advice = f"{sharing.name} shares its statement with {symbol.name}: use edit_within_symbol on {widest.name}."
    return InvalidError(f"The edit would also {verb} {symbol.id}, so nothing was written. {advice}")
