"""Dead code, hotspots and complexity."""

from collections.abc import Iterator
from typing import Literal

from symhive.features.analysis.complexity import Complexity, complexity_in, complexity_of
from symhive.features.analysis.dead_code import Unused, unused_in
from symhive.features.analysis.hotspots import Hotspot, hotspots_in
from symhive.features.lookup import find_file, find_symbol
from symhive.features.search.filters import Filters
from symhive.resolve.files import parameters_of
from symhive.resolve.reference import Confidence
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.tools.patience import analysed
from symhive.tools.registry import tool
from symhive.tools.sites import Leftovers

Risk = Literal["low", "moderate", "high", "very high"]
RISK_ABOVE: tuple[tuple[int, Risk], ...] = ((50, "very high"), (20, "high"), (10, "moderate"))


class UnusedRow(SymbolRow, kw_only=True):
    confidence: Confidence


class DeadCode(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[UnusedRow]
    exported: int

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} definitions that nothing in this repository names (? public: check outside users)"
        for row in self.symbols:
            yield f"{row.id} {row.start_line}-{row.end_line}{'?' if row.confidence != 'high' else ''}"
        if self.exported:
            yield f"{self.exported} unused exports left out; include_exported lists them."


@tool("architecture")
async def find_dead_code(
    call: Call, page: Page, kind: str = "", language: str = "", file_pattern: str = "", include_exported: bool = False
) -> DeadCode:
    """Functions, methods and types that nothing uses. It is conservative, and misses rather than invents.

    Never listed: entry points, routes, tests, overrides, decorated definitions, subclasses, generated code,
    names that code builds from a prefix or suffix, and any name that also stands in a string, a comment, an
    unresolved call or a file of another kind. Exports, and a packaged library's public names, are only counted.
    """

    def answer(view: View, unused: list[Unused]) -> DeadCode:
        scope = Filters.of(view, kind, language, file_pattern)
        found = [each for each in unused if scope.has_file(each.symbol.file) and scope.has_kind(each.symbol.kind)]
        shown = [each for each in found if include_exported or not each.is_exported]
        rows = [
            UnusedRow.of(each.symbol, confidence="high" if each.is_private and not view.unread else "medium")
            for each in page.cut(shown)
        ]
        notes = list(Leftovers.of([], view.unread if found else {}).render(Detail.NAME))
        return DeadCode(symbols=rows, total=len(shown), exported=len(found) - len(shown), notes=notes)

    return await analysed(call, unused_in, (), answer)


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
            spread = f" from {row.callers} places in {row.files} files" if detail > Detail.NAME else ""
            yield f"{row.id} {row.calls} calls{spread}"


@tool("architecture", max_results=15)
async def get_hotspots(
    call: Call, page: Page, kind: str = "", file_pattern: str = "", include_tests: bool = False
) -> Hotspots:
    """The most called functions and classes, where a change reaches furthest."""

    def answer(view: View, found: list[Hotspot]) -> Hotspots:
        rows = [
            HotspotRow.of(each.symbol, calls=each.calls, callers=each.callers, files=each.files)
            for each in page.cut(found)
        ]
        return Hotspots(symbols=rows, total=len(found))

    arguments = (page.offset + page.max_results, kind, file_pattern, include_tests)
    return await analysed(call, hotspots_in, arguments, answer)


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
        yield f"{self.total} functions, mean complexity {self.mean_complexity}"
        for row in self.symbols:
            more = f", {row.lines} lines, nesting {row.nesting}, {row.risk} risk" if detail > Detail.NAME else ""
            yield f"{row.id} complexity {row.complexity}{more}"


@tool("architecture", max_results=20)
async def get_complexity_metrics(
    call: Call,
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

    def answer(view: View, found: list[Complexity]) -> ComplexityMetrics:
        field = "cyclomatic" if sort_by == "complexity" else sort_by
        worst = sorted(found, key=lambda each: -getattr(each, field))
        mean = round(sum(each.cyclomatic for each in found) / max(len(found), 1), 1)
        return ComplexityMetrics(
            symbols=[_row(each) for each in page.cut(worst)], total=len(found), mean_complexity=mean
        )

    def of_one(view: View) -> ComplexityMetrics:
        if not symbol_id:
            return answer(view, complexity_of(find_file(view, file_path)))
        symbol = find_symbol(view, symbol_id)
        inside = range(symbol.definition.start, symbol.definition.end)
        return answer(view, [each for each in complexity_of(symbol.file) if each.symbol.definition.start in inside])

    if symbol_id or file_path:
        return await call.read(of_one)
    return await analysed(call, complexity_in, (language, file_pattern), answer)


def _row(found: Complexity) -> ComplexityRow:
    return ComplexityRow.of(
        found.symbol,
        complexity=found.cyclomatic,
        lines=found.lines,
        nesting=found.nesting,
        parameters=len(parameters_of(found.symbol)),
        risk=next((risk for limit, risk in RISK_ABOVE if found.cyclomatic > limit), "low"),
    )
