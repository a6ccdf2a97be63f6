"""The lines that a text search found, as rows and as text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from symhive.base.text import BOM, decode
from symhive.features.search.text import MatchPlace
from symhive.runtime.answer import Detail, Listing
from symhive.snapshot.symbol import File

LINE_BYTES = 400  # of a longer line, only the part around the match is kept
# Single lines lose their indentation, and `code`, which is read as a block, keeps it.
Layout = Literal["lines", "code", "files"]


class MatchRow(Struct, omit_defaults=True):
    path: str
    line: int
    text: str
    symbol_id: str | None
    captures: dict[str, str] | None = None
    before: list[str] | None = None  # lines of context
    after: list[str] | None = None
    count: int | None = None  # of the file's matching lines, where the row stands for the file
    repo: str | None = None

    @classmethod
    def at(
        cls, place: MatchPlace, context_lines: int = 0, captures: dict[str, str] | None = None, count: int | None = None
    ) -> "MatchRow":
        file, line, column = place
        data, starts = _line(file, line), file.content.line_starts
        # A match may start in the indentation, or at a keyword before the definition proper.
        start, last = starts[line - 1], max(len(data) - 1, 0)
        symbol = file.symbol_at(start + max(column, len(data) - len(data.lstrip()))) or file.symbol_at(start + last)
        row = cls(file.path, line, _around(data, column), symbol.id if symbol else None, captures, count=count)
        if context_lines:
            end = min(line + context_lines, len(starts) - (starts[-1] == len(file.content.source)))
            row.before = [_around(_line(file, each), 0) for each in range(max(line - context_lines, 1), line)]
            row.after = [_around(_line(file, each), 0) for each in range(line + 1, end + 1)]
        return row

    @property
    def within(self) -> str:
        return (self.symbol_id or "").removeprefix(f"{self.path}::").rpartition("#")[0]

    def captured(self) -> str:
        held = "".join(f" ${name}={value}" for name, value in (self.captures or {}).items())
        return held and f" →{held}"


def _line(file: File, number: int) -> bytes:
    return file.content.lines(number, number).removeprefix(BOM).rstrip(b"\r\n")


def _around(line: bytes, column: int) -> str:
    if len(line) <= LINE_BYTES:
        return decode(line)
    start = max(column - LINE_BYTES // 4, 0)
    part = decode(line[start : start + LINE_BYTES]).strip("\ufffd")
    return "…" * (start > 0) + part + "…" * (start + LINE_BYTES < len(line))


class TextMatches(Listing, kw_only=True):
    ROWS = "matches"
    matches: list[MatchRow]
    layout: Layout = "lines"

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} matching {'files' if self.layout == 'files' else 'lines'}"
        for (repo, path), group in groupby(self.matches, lambda row: (row.repo, row.path)):
            place, rows = f"{repo} {path}" if repo else path, list(group)
            yield f"{place} ({rows[0].count})" if self.layout == "files" else place
            if self.layout == "code" and detail is Detail.SOURCE:
                yield from _code(rows)
            elif self.layout != "files":
                for within, inside in groupby(rows, lambda row: row.within):
                    yield from _lines(within, list(inside), detail)


def _lines(within: str, rows: list[MatchRow], detail: Detail) -> Iterator[str]:
    if detail is Detail.NAME:
        yield f" {within or '(top level)'}: {' '.join(str(row.line) for row in rows)}"
        return
    if within:
        yield f" {within}"
    for row in rows:
        text = row.text.strip() if detail is Detail.SOURCE else row.text.strip()[:60]
        yield f"{'  ' if within else ' '}{row.line} {text}{row.captured()}"


def _code(rows: list[MatchRow]) -> Iterator[str]:
    """One file's lines as grep prints them: `12:` for a match and `13-` for context, each line once."""
    lines = {row.line: f"{row.line}:{row.text}{row.captured()}" for row in rows}
    for row in rows:
        around = enumerate([*(row.before or ()), row.text, *(row.after or ())], row.line - len(row.before or ()))
        lines.update((number, f"{number}-{text}") for number, text in around if number not in lines)
    names = {row.line: row.within for row in rows}
    # Consecutive numbers stand equally far from their places in the list.
    for _, run in groupby(enumerate(sorted(lines)), lambda each: each[1] - each[0]):
        numbers = [number for _, number in run]
        yield " ".join(["--", ", ".join(dict.fromkeys(filter(None, map(names.get, numbers))))]).rstrip()
        yield from (lines[number] for number in numbers)
