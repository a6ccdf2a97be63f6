"""Packs pieces of symbols into a budget. No line is given twice, and a piece may be made longer later."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import NamedTuple

from symhive.base.text import decode
from symhive.base.wording import counted
from symhive.features.relevance import Reason
from symhive.model.shard import CALLABLE_KINDS
from symhive.snapshot.symbol import File, Symbol
from symhive.tools.core.source import SourceRow
from symhive.tools.sites import short_name
from symhive.tools.tokens import fractional_tokens

FULL = 0.995  # of the budget
ROUNDING = 0.001  # of the budget, kept free because the parts of an answer are measured apart
LEAST_TOKENS = 6
LEAST_MISSES, MAX_MISSES = 20, 2000  # how many symbols in a row may fail to fit before it gives up
SMALL_TYPE_BYTES = 700  # a longer type is given as its head, and each method is a piece of its own
CUT_TOKENS = 7  # for the line that says how many are left out


class Excerpt(SourceRow, kw_only=True):
    reason: Reason
    lines_skipped: int = 0  # at its start
    lines_left_out: int = 0  # at its end

    @property
    def is_whole(self) -> bool:
        return not (self.lines_skipped or self.lines_left_out)

    def text(self) -> str:
        first, last = self.start_line + self.lines_skipped, self.end_line - self.lines_left_out
        reason = "" if self.reason in ("match", "path") else f" ({self.reason})"
        skipped = f"… {counted(self.lines_skipped, 'line')} before\n" if self.lines_skipped else ""
        cut = f"\n… {self.lines_left_out} more lines" if self.lines_left_out else ""
        return f"{first}-{last} {short_name(self.id)}{reason}\n{skipped}{self.before}{self.source}{cut}"


class Piece(NamedTuple):
    span: range  # of bytes
    excerpt: Excerpt
    tokens: float
    line: int  # which it has to keep when it grows


class Packer:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.room = budget * (1 - ROUNDING)
        self._misses = 0
        self._taken: dict[File, dict[Symbol, Piece]] = defaultdict(dict)
        self._sections: dict[tuple[File, bool], None] = {}  # each has a heading

    @property
    def is_full(self) -> bool:
        """Whether to stop looking for symbols that fit. The more room is left, the more misses that takes."""
        is_hopeless = self._misses > min(LEAST_MISSES + self.room, MAX_MISSES)
        return is_hopeless or self.room < max((1 - FULL) * self.budget, LEAST_TOKENS)

    def has(self, symbol: Symbol) -> bool:
        pieces = self._taken.get(symbol.file, {})
        return symbol in pieces or any(symbol.definition.start in each.span for each in pieces.values())

    def is_whole(self, symbol: Symbol) -> bool:
        piece = self._taken.get(symbol.file, {}).get(symbol)
        return piece.excerpt.is_whole if piece else self.has(symbol)

    def in_order(self) -> Iterator[tuple[File, Piece]]:
        """The path first. Then the most relevant file first, and each from its top down."""
        for file, is_on_path in self._sections:
            pieces = (each for each in self._taken[file].values() if (each.excerpt.reason == "path") == is_on_path)
            yield from ((file, each) for each in sorted(pieces, key=lambda each: each.span.start))

    def add(self, symbol: Symbol, reason: Reason, tokens: float, line: int = 0, members: bool = False) -> None:
        """Takes as many of the symbol's first lines as fit in `tokens`, and stops before any that is already taken.

        If those would not reach `line`, it takes the ones around that. With `members`, a type goes on into its methods.
        """
        pieces = self._taken.get(symbol.file, {})
        earlier = pieces.get(symbol)
        if self.is_whole(symbol):
            return
        reason, line = (earlier.excerpt.reason, earlier.line) if earlier else (reason, line)
        section = symbol.file, reason == "path"
        heading = 0 if section in self._sections else fractional_tokens(f"## {symbol.path}\n")
        freed = earlier.tokens if earlier else 0
        end = min(
            [_end_of(symbol, members), *(each.span.start for other, each in pieces.items() if _follows(other, symbol))]
        )
        piece = _piece(symbol, reason, end, min(self.room + freed - heading, tokens), line)
        if (
            piece is None
            or piece.tokens + heading > self.room + freed
            or (earlier and len(piece.span) <= len(earlier.span))
        ):
            self._misses += not earlier
            return
        self._misses = 0
        self._taken[symbol.file][symbol], self._sections[section] = piece, None
        self.room -= heading + piece.tokens - freed


def _follows(other: Symbol, symbol: Symbol) -> bool:
    return other != symbol and other.definition.start >= symbol.definition.start


def _end_of(symbol: Symbol, members: bool) -> int:
    found = symbol.definition
    if members or not (found.is_type or found.kind == "module") or found.end - found.start <= SMALL_TYPE_BYTES:
        return found.end
    return next((each.definition.start for each in symbol.children if each.kind in CALLABLE_KINDS), found.end)


def _piece(symbol: Symbol, reason: Reason, end: int, tokens: float, line: int) -> Piece | None:
    """`None` if not even its name would show."""
    found = symbol.definition
    lines = symbol.source[: end - found.start].split(b"\n")[: None if end == found.end else -1]
    room = tokens - fractional_tokens(f"{found.start_line}-{found.end_line} {symbol.qualified_name} ({reason})\n ")
    first, count = 0, _fitting(lines, room)
    if count < found.end_line - found.start_line + 1:
        count = _fitting(lines[:count], room - CUT_TOKENS)
    if count <= (at := line - found.start_line) < len(lines):
        first = at + 1 - max(_fitting(lines[at::-1], (room - 2 * CUT_TOKENS) * 0.7), 1)
        count = _fitting(lines[first:], room - 2 * CUT_TOKENS)
    while count and not lines[first + count - 1].strip():
        count -= 1
    if count <= (0 if first else found.line - found.start_line):
        return None
    start, shown = found.start + sum(map(len, lines[:first])) + first, b"\n".join(lines[first : first + count])
    left_out = max(found.end_line - found.start_line + 1 - first - count, 0)
    indent = symbol.file.content.source[symbol.file.content.line_starts[found.start_line - 1] : found.start]
    excerpt = Excerpt.of(
        symbol,
        source=decode(shown),
        doc=symbol.doc,
        before="" if first or indent.strip() else decode(indent),
        reason=reason,
        lines_skipped=first,
        lines_left_out=left_out,
    )
    return Piece(range(start, start + len(shown)), excerpt, fractional_tokens(f"{excerpt.text()}\n"), line)


def _fitting(lines: list[bytes], tokens: float) -> int:
    """How many of the first lines fit. A line of over 20 bytes for each token is not even measured."""
    costs = (len(each) if len(each) > 20 * tokens else _tokens_of(each) for each in lines)
    return sum(1 for _ in takewhile(lambda total: total <= tokens, accumulate(costs)))


def _tokens_of(line: bytes) -> float:
    """A blank line joins the line break before it."""
    return fractional_tokens(f"{decode(line)}\n") if line.strip() else 0
