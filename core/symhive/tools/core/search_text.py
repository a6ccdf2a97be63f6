"""Lines that match a literal, a regex or a syntax pattern, each with the symbol around it."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct

from symhive.base.errors import InvalidError
from symhive.base.text import BOM, decode
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import pattern_of
from symhive.features.search.text import MatchPlace, find_lines
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.structural import Shapes, find_shapes
from symhive.snapshot.view import View
from symhive.tools.registry import tool

MAX_TERMS, MAX_QUERY_LENGTH = 200, 10_000
LINE_BYTES = 400  # of a longer line, only the part around the match is kept
_LOOKS_LIKE_REGEX = re.compile(r"\\[bwsd.(]|\.[*+]|\w\|\w|^\^|\$$")


class MatchRow(Struct, omit_defaults=True):
    path: str
    line: int
    text: str
    symbol_id: str | None
    captures: dict[str, str] | None = None
    repo: str | None = None

    @classmethod
    def at(cls, place: MatchPlace, captures: dict[str, str] | None = None) -> "MatchRow":
        file, line, column = place
        data = file.content.lines(line, line).removeprefix(BOM).rstrip(b"\r\n")
        # A match may start in the indentation, or at a keyword before the definition proper.
        start, last = file.content.line_starts[line - 1], max(len(data) - 1, 0)
        symbol = file.symbol_at(start + max(column, len(data) - len(data.lstrip()))) or file.symbol_at(start + last)
        return cls(file.path, line, _around(data, column), symbol.id if symbol else None, captures)

    @property
    def within(self) -> str:
        return (self.symbol_id or "").removeprefix(f"{self.path}::").rpartition("#")[0]


def _around(line: bytes, column: int) -> str:
    if len(line) <= LINE_BYTES:
        return decode(line)
    start = max(column - LINE_BYTES // 4, 0)
    part = decode(line[start : start + LINE_BYTES]).strip("\ufffd")
    return "…" * (start > 0) + part + "…" * (start + LINE_BYTES < len(line))


class TextMatches(Listing, kw_only=True):
    ROWS = "matches"
    matches: list[MatchRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} matching lines"
        for (repo, path), in_file in groupby(self.matches, lambda row: (row.repo, row.path)):
            yield f"{repo} {path}" if repo else path
            for within, rows in groupby(in_file, lambda row: row.within):
                yield from _lines(within, list(rows), detail)


def _lines(within: str, rows: list[MatchRow], detail: Detail) -> Iterator[str]:
    if detail is Detail.NAME:
        yield f" {within or '(top level)'}: {' '.join(str(row.line) for row in rows)}"
        return
    if within:
        yield f" {within}"
    for row in rows:
        text = row.text.strip() if detail is Detail.SOURCE else row.text.strip()[:60]
        captures = "".join(f" ${name}={value}" for name, value in (row.captures or {}).items())
        yield f"{'  ' if within else ' '}{row.line} {text}{captures and ' →'}{captures}"


@tool("core", across=True)
async def search_text(
    call: Call,
    page: Page,
    query: str = "",
    terms: Annotated[list[str], Meta(max_length=MAX_TERMS)] | None = None,
    regex: bool = False,
    ignore_case: bool = False,
    structural: bool = False,
    language: str = "",
    file_pattern: str = "",
) -> TextMatches:
    """Grep every text file: a literal, any of terms, a regex, or an ast-grep pattern (structural).

    Each line comes once, with the symbol around it. A regex runs on RE2 and matches within one line. In a
    structural pattern, `$A` stands for one node and `$$$A` for any number, and both are reported.
    """
    wanted = terms_sought(query, terms, regex, ignore_case, structural)
    if structural:
        return await _structural(call, page, query, language, file_pattern)

    def search(view: View) -> TextMatches:
        pattern = pattern_of(wanted, regex, ignore_case)
        scope = Filters.of(view, "", language, file_pattern)
        places, total = find_lines(view, pattern, scope, page.offset, page.max_results)
        notes = [] if total else _why_nothing(query, regex)
        return TextMatches(matches=[MatchRow.at(place) for place in places], total=total, notes=notes)

    return await call.read(search)


def terms_sought(query: str, terms: list[str] | None, regex: bool, ignore_case: bool, structural: bool) -> list[str]:
    wanted = [each for each in (query, *(terms or ())) if each]
    if not 0 < sum(map(len, wanted)) <= MAX_QUERY_LENGTH:
        raise InvalidError(f"Pass a query or terms of 1 to {MAX_QUERY_LENGTH} characters.")
    if structural and (regex or ignore_case or terms):
        raise InvalidError("A structural search takes one pattern in query. Drop regex, ignore_case and terms.")
    return wanted


def _why_nothing(query: str, regex: bool) -> list[str]:
    if regex:
        return ["A regex matches within one line."] * (r"\n" in query)
    return ["The text was searched as it is; for a regex, pass regex=true."] * bool(_LOOKS_LIKE_REGEX.search(query))


async def _structural(call: Call, page: Page, pattern: str, language: str, file_pattern: str) -> TextMatches:
    """Asks the workers to match the indexed files. If a file has changed meanwhile, they are asked once more."""

    def answer(found: Shapes, view: View) -> TextMatches:
        shown = page.cut(found.shapes)
        return TextMatches(
            matches=[MatchRow.at(place, captures or None) for place, captures in shown],
            total=found.total,
            notes=found.notes,
            stale=any(view.files.get(place.file.path) is not place.file for place, _ in shown),
        )

    async def attempt() -> TextMatches:
        found = await find_shapes(call, pattern, language, file_pattern, page.offset + page.max_results)
        return await call.read(partial(answer, found))

    first = await attempt()
    return await attempt() if first.stale else first
