"""What a change to a symbol may affect: its callers, their callers, routes and tests."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Self

from msgspec import Meta, Struct, structs

from symhive.base.wording import counted
from symhive.features.analysis.impact import Affected, Link, impact_of, leftovers_of
from symhive.features.analysis.reach import entry_points, is_complete
from symhive.features.analysis.scan import kept_with_view
from symhive.features.analysis.suite.selection import Selected, tests_to_run
from symhive.features.links.index import Routes
from symhive.features.lookup import find_symbol
from symhive.resolve.accounting import by_line
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Via
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.registry import tool
from symhive.tools.sites import MARKS, Leftovers, explaining_marks, short_name
from symhive.tools.tests_to_run import RESULTS_PER_FILE, selection_lines

MAX_TESTS = 200
FEW_ENTRIES = 3
TESTS_SHOWN = {Detail.SOURCE: 60, Detail.SIGNATURE: 20, Detail.NAME: 5}
Depth = Annotated[int, Meta(ge=1, le=10)]


class AffectedRow(Struct, omit_defaults=True):
    symbol_id: str | None  # `None`: the file's top-level code
    path: str
    line: int
    depth: int
    link: Link
    via: str  # the id of the symbol that it uses
    confidence: Confidence
    boundary: Via | None = None  # that this use crosses

    @classmethod
    def of(cls, each: Affected) -> Self:
        symbol_id = each.symbol.id if each.symbol else None
        path, cause = each.file.path, each.cause.id
        return cls(symbol_id, path, each.line, each.depth, each.link, cause, each.confidence, each.boundary)

    def label(self, detail: Detail) -> str:
        label = f"{short_name(self.symbol_id)} {self.line}{MARKS[self.confidence]}"
        crossing = f" via {self.boundary}" if self.boundary else ""
        if detail is Detail.SOURCE and (self.depth > 1 or self.link != "calls"):
            return f"{label} ({self.link} {short_name(self.via)}{crossing})"
        return label + crossing * (detail > Detail.NAME)


def affected_lines(rows: Sequence[AffectedRow], detail: Detail) -> Iterator[str]:
    for path, in_file in groupby(sorted(rows, key=lambda row: (row.path, row.line)), lambda row: row.path):
        yield f" {path}: {'; '.join(row.label(detail) for row in in_file)}"


class ImpactAnswer(Listing, kw_only=True):
    ROWS = "affected"
    affected: list[AffectedRow]
    tests: list[AffectedRow]
    total_tests: int
    test_files: Sequence[Selected]  # all that may run it, likeliest first
    test_command: str  # runs the first few
    test_files_shown: int = 0  # in the text
    routes: list[str]
    unsure: int  # lines that may use the symbol or one of its callers, and were not followed
    leftovers: Leftovers  # those that may use the symbol itself
    entry_points: list[str]  # ids of what a request, a framework or the runtime may call
    deeper: bool  # known callers lie beyond `max_depth`
    complete: bool  # there is no doubt of any of these kinds

    @explaining_marks
    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{counted(self.total, 'place')} affected, {self.total_tests} of them in tests"
        tests = {(row.path, row.line) for row in self.tests}
        for depth, rows in groupby(self.affected, lambda row: row.depth):
            if lines := list(affected_lines([row for row in rows if (row.path, row.line) not in tests], detail)):
                yield from (f"depth {depth}", *lines)
        if shown := self.tests[: TESTS_SHOWN[detail]]:
            yield "tests" + (f" (nearest {len(shown)})" if len(shown) < self.total_tests else "")
            yield from affected_lines(shown, Detail.NAME)
        yield from selection_lines(self.test_files, self.test_command, self.test_files_shown, detail)
        if self.routes:
            shown_routes = self.routes[: TESTS_SHOWN[detail]]
            yield f"{len(self.routes)} routes reach it: {', '.join(shown_routes)}"
        yield from self.leftovers.render(detail, "find_references")
        if further := self.unsure - self.leftovers.total:
            yield f"{further} more lines may use its callers, and were not followed."
        if self.entry_points:
            names = ", ".join(map(short_name, self.entry_points[:FEW_ENTRIES]))
            more = f" and {len(self.entry_points) - FEW_ENTRIES} more" * (len(self.entry_points) > FEW_ENTRIES)
            yield f"Calls from a framework, from outside or by computed address are not known for {names}{more}."
        if self.deeper:
            yield "More may lie deeper: raise max_depth."


@tool("core", max_results=100)
def get_impact(view: View, page: Page, symbol_id: str, max_depth: Depth = 3) -> ImpactAnswer:
    """What a change to a symbol can break: its transitive callers, and the tests to run.

    It follows overrides, calls made through a base type or an interface, and requests, RPCs, tasks, events and
    templates. `complete` is true only where nothing was left unfollowed.
    """
    affected, answer = _traced(view, find_symbol(view, symbol_id), max_depth)
    rows, shown = [AffectedRow.of(each) for each in page.cut(affected)], page.max_results // RESULTS_PER_FILE
    return structs.replace(answer, affected=rows, test_files_shown=shown, notes=[*answer.notes])


@kept_with_view
def _traced(view: View, symbol: Symbol, max_depth: int) -> tuple[list[Affected], ImpactAnswer]:
    """The affected places, and the rest of the answer, which is the same on every page."""
    graph = view.derived(Graph)
    impact = impact_of(graph, [symbol], max_depth)
    account = impact.followed[symbol]
    own = leftovers_of([account])
    further = leftovers_of([each for user, each in impact.followed.items() if user != symbol and not is_test(user)])
    reached = [symbol, *(each.symbol for each in impact.affected if each.symbol and not each.is_test)]
    tests = [each for each in impact.affected if each.is_test]
    selection = tests_to_run(graph, [symbol])
    return impact.affected, ImpactAnswer(
        affected=[],
        total=len(impact.affected),
        tests=[AffectedRow.of(each) for each in tests[:MAX_TESTS]],
        total_tests=len(tests),
        test_files=selection.files,
        test_command=selection.command,
        routes=sorted({route.name for each in reached for route in view.derived(Routes).handled_by(each)}),
        unsure=len(by_line([*own, *further])),
        leftovers=Leftovers.of(own, account.unread),
        entry_points=[each.id for each in entry_points(graph, impact)],
        deeper=not impact.is_exhausted and not impact.is_out_of_time,
        complete=is_complete(graph, impact),
        notes=[selection.note] if selection.note else [],
    )
