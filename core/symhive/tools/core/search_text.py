"""Lines that match a literal, a regex or a syntax pattern, each with the symbol around it."""

import re
from functools import partial
from itertools import groupby
from typing import Annotated

from msgspec import Meta

from symhive.base.errors import InvalidError
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import could_span_lines, pattern_of
from symhive.features.search.text import files_holding, files_in, find_lines
from symhive.runtime.answer import Page
from symhive.runtime.call import Call
from symhive.runtime.structural import Shapes, find_shapes
from symhive.snapshot.view import View
from symhive.tools.match_rows import Layout, MatchRow, TextMatches
from symhive.tools.registry import MAX_OFFSET, tool

MAX_TERMS, MAX_QUERY_LENGTH = 200, 10_000
MAX_CONTEXT_LINES = 100
_LOOKS_LIKE_REGEX = re.compile(r"\\[bwsd.(]|\.[*+]|\w\|\w|^\^|\$$")


@tool("core", across=True)
async def search_text(
    call: Call,
    page: Page,
    query: str = "",
    terms: Annotated[list[str], Meta(max_length=MAX_TERMS)] | None = None,
    regex: bool = False,
    ignore_case: bool = False,
    multiline: bool = False,
    context_lines: Annotated[int, Meta(ge=0, le=MAX_CONTEXT_LINES)] = 0,
    files_only: bool = False,
    structural: bool = False,
    language: str = "",
    file_pattern: str = "",
) -> TextMatches:
    """Grep every text file. Each line comes with the symbol around it.

    Each line comes once. A regex runs on RE2 and matches within one line. With
    `multiline` it may span lines, and each line that a match covers is a row. `context_lines` gives each row
    `before` and `after`. With `files_only`, a row is a file's first match, and `count` its number of matching
    lines. In a structural pattern, `$A` stands for one node and `$$$A` for any number, and both are reported.
    """
    wanted = terms_sought(query, terms, regex, ignore_case, structural)
    layout: Layout = "files" if files_only else "code" if context_lines or multiline else "lines"
    if structural:
        return await _structural(call, page, query, language, file_pattern, layout, context_lines)

    def search(view: View) -> TextMatches:
        pattern = pattern_of(wanted, regex, ignore_case, multiline)
        scope = Filters.of(view, "", language, file_pattern)
        if files_only:
            files = files_holding(view, pattern.needs, scope, pattern.ignore_case)
            firsts, total = files_in(files, pattern, page.offset, page.max_results)
            rows = [MatchRow.at(place, count=count) for place, count in firsts]
        else:
            places, total = find_lines(view, pattern, scope, page.offset, page.max_results)
            rows = [MatchRow.at(place, context_lines) for place in places]
        return TextMatches(matches=rows, total=total, layout=layout, notes=_advice(wanted, regex, multiline, total))

    return await call.read(search)


def terms_sought(query: str, terms: list[str] | None, regex: bool, ignore_case: bool, structural: bool) -> list[str]:
    wanted = [each for each in (query, *(terms or ())) if each]
    if not 0 < sum(map(len, wanted)) <= MAX_QUERY_LENGTH:
        raise InvalidError(f"Pass a query or terms of 1 to {MAX_QUERY_LENGTH} characters.")
    if structural and (regex or ignore_case or terms):
        raise InvalidError("A structural search takes one pattern in query. Drop regex, ignore_case and terms.")
    return wanted


def _advice(terms: list[str], regex: bool, multiline: bool, total: int) -> list[str]:
    if regex:
        is_confined = not multiline and any(map(could_span_lines, terms))
        return ["The regex matched within one line only; multiline=true lets it span lines."] * is_confined
    seems_regex = not total and any(map(_LOOKS_LIKE_REGEX.search, terms))
    return ["The text was searched as it is; for a regex, pass regex=true."] * seems_regex


async def _structural(
    call: Call, page: Page, pattern: str, language: str, file_pattern: str, layout: Layout, context_lines: int
) -> TextMatches:
    """Asks the workers to match the indexed files. If a file has changed meanwhile, they are asked once more."""

    def answer(found: Shapes, view: View) -> TextMatches:
        if layout == "files":
            files = [[place for place, _ in each] for _, each in groupby(found.shapes, lambda shape: shape[0].file)]
            places, total = [each[0] for each in page.cut(files)], len(files)
            rows = [MatchRow.at(each[0], count=len(each)) for each in page.cut(files)]
        else:
            places, total = [place for place, _ in page.cut(found.shapes)], found.total
            rows = [MatchRow.at(place, context_lines, held or None) for place, held in page.cut(found.shapes)]
        stale = any(view.files.get(place.file.path) is not place.file for place in places)
        return TextMatches(matches=rows, total=total, layout=layout, notes=found.notes, stale=stale)

    async def attempt() -> TextMatches:
        wanted = MAX_OFFSET if layout == "files" else page.offset + page.max_results
        found = await find_shapes(call, pattern, language, file_pattern, wanted)
        return await call.read(partial(answer, found))

    first = await attempt()
    return await attempt() if first.stale else first
