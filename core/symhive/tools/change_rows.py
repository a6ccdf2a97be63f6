"""A changed symbol, as a row and as text."""

from collections.abc import Iterator
from typing import Any, Self

from rapidfuzz.distance import Postfix, Prefix

from symhive.features.changes.symbol_diff import Edit, Fate, SymbolChange
from symhive.runtime.answer import Detail, SymbolRow
from symhive.tools.sites import short_name

MARKS: dict[Fate, str] = {"added": "+", "removed": "-", "modified": "~", "renamed": ">", "moved": ">"}
NAMES_SHOWN = {Detail.SOURCE: 12, Detail.SIGNATURE: 4, Detail.NAME: 0}


def listed(title: str, names: list[str], limit: int) -> Iterator[str]:
    if names:
        more = [f"{len(names) - limit} more"] if 0 < limit < len(names) else []
        yield f"{title}: {', '.join([*names[:limit], *more]) or len(names)}"


def _contrast(old: str, new: str) -> str:
    """Two signatures, without the parameters at either end that they share."""
    before, after = old.split(", "), new.split(", ")
    first = min(Prefix.similarity(before, after), len(before) - 1, len(after) - 1)
    last = Postfix.similarity(before[first + 1 :], after[first + 1 :])
    return " => ".join(
        ", ".join([*["…"] * bool(first), *parts[first : len(parts) - last], *["…"] * bool(last)])
        for parts in (before, after)
    )


class ChangeRow(SymbolRow, kw_only=True):
    change: Fate
    edit: Edit | None = None
    was: SymbolRow | None = None  # the old symbol, if its id or its signature changed
    carried: bool = False  # it was renamed or moved only with what holds it

    @classmethod
    def of_change(cls, change: SymbolChange, **more: Any) -> Self:
        before = change.before if change.after and (change.fate != "modified" or change.edit == "signature") else None
        was = SymbolRow.of(before) if before else None
        return cls.of(change.symbol, change=change.fate, edit=change.edit, was=was, carried=change.is_carried, **more)

    def words(self, detail: Detail) -> str:
        words = f"{MARKS[self.change]} {short_name(self.id)} {self.line}"
        if self.was and self.change != "modified":
            origin = f"{self.was.path}::" * (self.was.path != self.path) + short_name(self.was.id)
            words += f" {self.change} from {origin}"
        if self.edit and (self.edit != "body" or self.was):
            words += f" ({self.edit})"
        if self.was and self.edit == "signature" and detail > Detail.NAME:
            return f"{words} {_contrast(self.was.signature, self.signature)}"
        return f"{words} {self.signature}" if self.change == "added" and detail is Detail.SOURCE else words
