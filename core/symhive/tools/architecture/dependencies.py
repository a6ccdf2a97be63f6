"""What a symbol or file needs, and which files need a file."""

from collections.abc import Iterator

from msgspec import Struct

from symhive.base.errors import InvalidError
from symhive.base.wording import counted
from symhive.features.dependents import dependents_of
from symhive.features.library_lookup import find_definition
from symhive.features.lookup import find_file
from symhive.libraries.coming_back import calls_coming_back
from symhive.libraries.outside import OutsideCode
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View
from symhive.tools.outside_rows import OutsideRow, outside_lines, outside_rows
from symhive.tools.registry import tool
from symhive.tools.sites import explaining_marks
from symhive.tools.used_rows import UsedRow, used_by, used_lines


class Dependencies(Listing, kw_only=True):
    ROWS = "dependencies"
    dependencies: list[UsedRow]
    outside: list[OutsideRow]  # what it calls in libraries, on the first page
    total_outside: int
    external: list[str]  # of a file: the imports that are not of this repository
    unsure: int

    @explaining_marks
    def render(self, detail: Detail) -> Iterator[str]:
        here = counted(self.total, "dependency")
        yield f"{self.total_outside} outside, and {here} in the repository" if self.total_outside else here
        yield from used_lines(self.dependencies, detail)
        yield from outside_lines(self.outside, self.total_outside, detail)
        if self.external:
            yield f"external: {', '.join(self.external) if detail > Detail.NAME else len(self.external)}"
        if self.unsure:
            yield f"{self.unsure} calls are unresolved."


@tool("architecture", max_results=100)
def get_dependencies(
    view: View, page: Page, symbol_id: str | None = None, file_path: str | None = None
) -> Dependencies:
    """List what a symbol or a file calls and uses: functions, types, constants, and what it calls in libraries."""
    if bool(symbol_id) == bool(file_path):
        raise InvalidError("Pass either symbol_id or file_path.")
    graph = view.derived(Graph)
    place = find_definition(view, symbol_id).symbol if symbol_id else find_file(view, file_path or "")
    used = list(used_by(graph, place).items())
    imports = graph.imports_of(place) if isinstance(place, File) else []
    libraries, is_own = view.derived(OutsideCode), place.path in view.files
    outside = libraries.calls_in(place) if is_own else []
    rows = outside_rows(libraries, place if isinstance(place, File) else place.file, outside)
    explained = {start for start, each in outside if each.sure}
    explained.update(use.start for use in (calls_coming_back(libraries, place) if is_own else ()))
    return Dependencies(
        outside=[] if page.offset else rows[: page.max_results],
        total_outside=len(rows),
        dependencies=[UsedRow.of_use(each, use) for each, use in page.cut(used)],
        total=len(used),
        external=sorted({each.statement.module for each in imports if not each.paths and not each.symbols}),
        unsure=graph.unresolved_in(place, explained) if is_own else 0,
        notes=list(filter(None, [libraries.failure])),
    )


class DependentRow(Struct):
    path: str
    line: int
    names: list[str]


class Dependents(Listing, kw_only=True):
    ROWS = "dependents"
    dependents: list[DependentRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"It is used by {counted(self.total, 'file')}"
        for row in self.dependents:
            yield f"{row.path}:{row.line} {', '.join(row.names) if detail is Detail.SOURCE else ''}".rstrip()


@tool("architecture", max_results=100)
def find_dependents(view: View, page: Page, file_path: str) -> Dependents:
    """List the files that import a file, through re-exports too, or that use it from the same package."""
    found = list(dependents_of(view.derived(Graph), find_file(view, file_path)).items())
    rows = [DependentRow(file.path, line, names) for file, (line, names) in page.cut(found)]
    return Dependents(dependents=rows, total=len(found))
