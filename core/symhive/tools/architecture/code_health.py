"""Dead code, hotspots and complexity."""

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter
from typing import Literal

from symhive.base.deadline import was_cut_short
from symhive.base.wording import counted
from symhive.features.analysis.complexity import Complexity, complexity_in, complexity_of
from symhive.features.analysis.dead_code import unused_in
from symhive.features.analysis.hotspots import hotspots_in
from symhive.features.lookup import find_file, find_symbol
from symhive.features.search.filters import Filters
from symhive.resolve.files import parameters_of
from symhive.resolve.reference import Confidence
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.snapshot.view import View
from symhive.tools.registry import tool
from symhive.tools.sites import MARKS, Leftovers, explaining_marks

Risk = Literal["low", "moderate", "high", "very high"]
RISK_ABOVE: tuple[tuple[int, Risk], ...] = ((50, "very high"), (20, "high"), (10, "moderate"))

_ONLY_PROVEN = (
    "There is too much untyped code to guess at receivers of unknown type, so their calls are not counted and methods "
    "may rank too low. get_callers counts them; so does this, with a narrow file_pattern."
)


class UnusedRow(SymbolRow, kw_only=True):
    confidence: Confidence


class DeadCode(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[UnusedRow]
    exported: int
    complete: bool  # false if the time was up, so that more may be dead than is listed

    @explaining_marks
    def render(self, detail: Detail) -> Iterator[str]:
        count = f"{self.total}" if self.complete else f"So far, {self.total}"
        yield f"{count} definitions that nothing in this repository names"
        for row in self.symbols:
            yield f"{row.id} {row.start_line}-{row.end_line}{MARKS[row.confidence]}"
        if any(row.confidence != "high" for row in self.symbols):
            yield "The marked ones are public, so check for users outside."
        if self.exported:
            yield f"{self.exported} unused exports left out; include_exported lists them."


@tool("architecture")
def find_dead_code(
    view: View, page: Page, kind: str = "", language: str = "", file_pattern: str = "", include_exported: bool = False
) -> DeadCode:
    """Functions, methods and types that nothing uses. It is conservative, and misses rather than invents.

    Never listed: entry points, routes, tests, overrides, decorated definitions, subclasses, generated code,
    names that code builds from a prefix or suffix, and any name that also stands in a string, a comment, an
    unresolved call or a file of another kind. Exports, and a packaged library's public names, are only counted.
    """
    scope = Filters.of(view, kind, language, file_pattern)
    unused = unused_in(view)
    found = [each for each in unused if scope.has_file(each.symbol.file) and scope.has_kind(each.symbol.kind)]
    shown = [each for each in found if include_exported or not each.is_exported]
    rows = [
        UnusedRow.of(each.symbol, confidence="high" if each.is_private and not view.unread else "medium")
        for each in page.cut(shown)
    ]
    notes = list(Leftovers.of([], view.unread if found else {}).render(Detail.NAME))
    return DeadCode(
        symbols=rows, total=len(shown), exported=len(found) - len(shown), complete=not was_cut_short(), notes=notes
    )


class HotspotRow(SymbolRow, kw_only=True):
    calls: int
    callers: int
    files: int


class Hotspots(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[HotspotRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"The {self.total} most called"
        for row in self.symbols:
            spread = f" from {counted(row.callers, 'place')} in {counted(row.files, 'file')}"
            yield f"{row.id} {counted(row.calls, 'call')}{spread * (detail > Detail.NAME)}"


@tool("architecture", max_results=15)
def get_hotspots(
    view: View, page: Page, kind: str = "", file_pattern: str = "", include_tests: bool = False
) -> Hotspots:
    """The most called functions and classes, where a change reaches furthest."""
    found, lacks_guesses = hotspots_in(view, page.offset + page.max_results, kind, file_pattern, include_tests)
    rows = [
        HotspotRow.of(each.symbol, calls=each.calls, callers=each.callers, files=each.files) for each in page.cut(found)
    ]
    return Hotspots(symbols=rows, total=len(found), notes=[_ONLY_PROVEN] * lacks_guesses)


class ComplexityRow(SymbolRow, kw_only=True):
    complexity: int
    lines: int
    nesting: int
    parameters: int
    risk: Risk


class ComplexityMetrics(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[ComplexityRow]
    mean_complexity: float

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{counted(self.total, 'function')}, mean complexity {self.mean_complexity}"
        for row in self.symbols:
            more = f", {counted(row.lines, 'line')}, nesting {row.nesting}, {row.risk} risk"
            yield f"{row.id} complexity {row.complexity}{more * (detail > Detail.NAME)}"


@tool("architecture", max_results=20)
def get_complexity_metrics(
    view: View,
    page: Page,
    symbol_id: str = "",
    file_path: str = "",
    language: str = "",
    file_pattern: str = "",
    sort_by: Literal["complexity", "lines", "nesting"] = "complexity",
) -> ComplexityMetrics:
    """Cyclomatic complexity, length and nesting of a symbol's, a file's or all functions, worst first.

    Complexity is one plus the branches, loops, handlers and boolean operators. Risk rises above 10, 20 and 50.
    """
    if symbol_id:
        symbol = find_symbol(view, symbol_id)
        inside = range(symbol.definition.start, symbol.definition.end)
        found = [each for each in complexity_of(symbol.file) if each.symbol.definition.start in inside]
    elif file_path:
        found = complexity_of(find_file(view, file_path))
    else:
        found = complexity_in(view, language, file_pattern)
    figure = attrgetter("cyclomatic" if sort_by == "complexity" else sort_by)
    worst = nlargest(page.offset + page.max_results, found, key=figure)
    mean = round(sum(each.cyclomatic for each in found) / max(len(found), 1), 1)
    return ComplexityMetrics(symbols=[_row(each) for each in page.cut(worst)], total=len(found), mean_complexity=mean)


def _row(found: Complexity) -> ComplexityRow:
    return ComplexityRow.of(
        found.symbol,
        complexity=found.cyclomatic,
        lines=found.lines,
        nesting=found.nesting,
        parameters=len(parameters_of(found.symbol)),
        risk=next((risk for limit, risk in RISK_ABOVE if found.cyclomatic > limit), "low"),
    )
