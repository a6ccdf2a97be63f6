from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Self

from msgspec import Meta, Struct

from symhive.graph.graph import Graph
from symhive.graph.impact import Affected, Link, impact_of
from symhive.graph.reference import Confidence
from symhive.routes.index import Routes
from symhive.tools.answer import Detail, Listing, Page
from symhive.tools.callers import short_name
from symhive.tools.registry import tool
from symhive.view.lookup import find_symbol
from symhive.view.view import View

MAX_TESTS = 200
TESTS_SHOWN = {Detail.SOURCE: 60, Detail.SIGNATURE: 20, Detail.NAME: 5}
Depth = Annotated[int, Meta(ge=1, le=10)]


class AffectedRow(Struct):
    symbol_id: str | None  # `None`: the file's top-level code
    path: str
    line: int
    depth: int
    link: Link
    via: str
    confidence: Confidence

    @classmethod
    def of(cls, each: Affected) -> Self:
        symbol_id = each.symbol.id if each.symbol else None
        return cls(symbol_id, each.file.path, each.line, each.depth, each.link, each.cause.id, each.confidence)

    def label(self, detail: Detail) -> str:
        label = f"{short_name(self.symbol_id)} {self.line}{'?' if self.confidence != 'high' else ''}"
        if detail is Detail.SOURCE and (self.depth > 1 or self.link != "calls"):
            return f"{label} ({self.link} {short_name(self.via)})"
        return label


def affected_lines(rows: Sequence[AffectedRow], detail: Detail) -> Iterator[str]:
    for path, in_file in groupby(sorted(rows, key=lambda row: (row.path, row.line)), lambda row: row.path):
        yield f" {path}: {'; '.join(row.label(detail) for row in in_file)}"


class ImpactAnswer(Listing, kw_only=True):
    ROWS = "affected"
    affected: list[AffectedRow]
    tests: list[AffectedRow]
    total_tests: int
    routes: list[str]
    unsure: int
    complete: bool

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} places affected, {self.total_tests} of them in tests (? likely)"
        tests = {(row.path, row.line) for row in self.tests}
        for depth, rows in groupby(self.affected, lambda row: row.depth):
            if lines := list(affected_lines([row for row in rows if (row.path, row.line) not in tests], detail)):
                yield from (f"depth {depth}", *lines)
        if shown := self.tests[: TESTS_SHOWN[detail]]:
            yield "tests" + (f" (nearest {len(shown)})" if len(shown) < self.total_tests else "")
            yield from affected_lines(shown, Detail.NAME)
        if self.routes:
            shown_routes = self.routes[: TESTS_SHOWN[detail]]
            yield f"{len(self.routes)} routes reach it: {', '.join(shown_routes)}"
        if self.unsure:
            yield f"{self.unsure} unresolved uses of these names were not followed."
        if not self.complete:
            yield "More may lie deeper: raise max_depth."


@tool("core", max_results=100)
def get_impact(view: View, page: Page, symbol_id: str, max_depth: Depth = 3) -> ImpactAnswer:
    """What a change to a symbol can break: its transitive callers, and the tests among them.

    It follows overrides, and calls made through a base type or an interface.
    """
    symbol = find_symbol(view, symbol_id)
    impact = impact_of(view.derived(Graph), [symbol], max_depth)
    reached = [symbol, *(each.symbol for each in impact.affected if each.symbol and not each.is_test)]
    tests = [each for each in impact.affected if each.is_test]
    return ImpactAnswer(
        affected=[AffectedRow.of(each) for each in page.cut(impact.affected)],
        total=len(impact.affected),
        tests=[AffectedRow.of(each) for each in tests[:MAX_TESTS]],
        total_tests=len(tests),
        routes=sorted({route.name for each in reached for route in view.derived(Routes).handled_by(each)}),
        unsure=impact.unsure,
        complete=impact.is_complete,
    )
