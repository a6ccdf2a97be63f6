"""The line ends, blank lines and commas that come and go with a definition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symhive.base.text import BOM, decode
from symhive.features.rename.messages import Splice
from symhive.resolve.edit_rules import edit_rules
from symhive_workers.editing.layout import Layout, indent_of

MAX_GAP = 2  # blank lines
SEPARATOR = re.compile(rb"[ \t]*([,;])")
_REST_OF_LINE = re.compile(rb"(?<=\n)|[ \t]*[,;]?[ \t]*(?:(?://|#\s|--\s).*|/\*.*\*/[ \t]*)?\r?(?:\n|\Z)")
_COMMENT = re.compile(rb"(?:^|\s)(?://|#\s|--\s)")
_BLANK_LINES = re.compile(rb"(?:[ \t]*\r?\n)*")
_SPACES = re.compile(rb"[ \t]*[,;]?[ \t]*")
_NOTHING = re.compile(rb"[\s,;]*")


@dataclass(frozen=True)
class Item:
    layout: Layout
    start: int  # the doc comment included
    end: int

    def joined(self, other: "Item") -> "Item":
        """One item that spans both if nothing stands between them, and otherwise this item."""
        first, second = (self, other) if self.start <= other.start else (other, self)
        after = (first._lines() or (first.start, first.end))[1]
        is_adjacent = after <= second.start and _NOTHING.fullmatch(self.layout.source, after, second.start)
        return Item(self.layout, first.start, second.end) if is_adjacent else self

    def removal(self) -> Iterator[Splice]:
        source = self.layout.source
        comma = None if self._has_comma() else self._comma_before()
        if comma is not None:
            yield Splice(comma, comma + 1)
        if (lines := self._lines()) is None:
            spaces_end = _end_of(_SPACES, source, self.end)
            yield Splice(self.start, spaces_end) if comma is None else Splice(comma + 1, self.end)
            return
        start, end = lines
        above, below = self._blanks_around(start, end)
        if not source.endswith(b"\n", 0, end):  # the file had no final newline, and gets none
            yield Splice(len(source[:above].removesuffix(b"\n").removesuffix(b"\r")), end)
        elif self._is_outside(below) or (start - above <= below - end and not self._is_first(above)):
            yield Splice(above, end)
        else:
            yield Splice(start, below)

    def with_neighbour(self, text: str, after: bool, is_compact: bool) -> Iterator[Splice]:
        layout, newline = self.layout, self.layout.newline
        if self._has_comma() or self._comma_before() is not None or edit_rules(layout.language).always_lists:
            is_last = after and not self._has_comma()
            text = text.removesuffix(",") + ("" if is_last else ",")
            if is_last:
                yield Splice(self.end, self.end, ",")
        if (lines := self._lines()) is None:
            at = _end_of(SEPARATOR, layout.source, self.end) if after else self.start
            yield Splice(at, at, f" {text}" if after else f"{text} ")
            return
        start, end = lines
        text, gap = layout.indent_at(self.start) + text, newline * (self._gap(start, end) or not is_compact)
        if not after:
            yield Splice(start, start, text + newline + gap)
        elif layout.source.endswith(b"\n", 0, end):
            yield Splice(end, end, gap + text + newline)
        else:
            yield Splice(end, end, newline + gap + text)

    def _gap(self, start: int, end: int) -> int:
        """How many blank lines separate the item from its neighbours."""
        above, below = self._blanks_around(start, end)
        spans = [(above, start)] if self._is_outside(below) else [(above, start), (end, below)]
        return min(max(self.layout.source.count(b"\n", *span) for span in spans), MAX_GAP)

    def _lines(self) -> tuple[int, int] | None:
        """The span of the item's whole lines, or `None` if it shares a line with other code."""
        start = self.layout.line_start(self.start)
        rest = _REST_OF_LINE.match(self.layout.source, self.end)
        return (start, rest.end()) if rest and start == self.layout.own_start(self.start) else None

    def _blanks_around(self, start: int, end: int) -> tuple[int, int]:
        source = self.layout.source
        above = source.find(b"\n", len(source[:start].rstrip()), start) + 1
        return above or start, _end_of(_BLANK_LINES, source, end)

    def _is_outside(self, line_start: int) -> bool:
        """Whether a line is outside the block that holds the item."""
        line = decode(self.layout.source[line_start : line_start + 200])
        return not line.strip() or len(indent_of(line)) < len(self.layout.indent_at(self.start))

    def _is_first(self, above: int) -> bool:
        before = self.layout.source[:above].rstrip()
        return before in (b"", BOM) or self._is_outside(self.layout.line_start(len(before)))

    def _has_comma(self) -> bool:
        mark = SEPARATOR.match(self.layout.source, self.end)
        return mark is not None and mark[1] == b","

    def _comma_before(self) -> int | None:
        before = self.layout.source[: self.start].rstrip()
        line = before[before.rfind(b"\n") + 1 :]
        has_lists = edit_rules(self.layout.language).has_lists
        return len(before) - 1 if has_lists and line.endswith(b",") and not _COMMENT.search(line) else None


def _end_of(pattern: re.Pattern[bytes], source: bytes, start: int) -> int:
    match = pattern.match(source, start)
    return match.end() if match else start
