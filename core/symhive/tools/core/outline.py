"""A file's definitions, without their bodies."""

import re
from collections.abc import Iterator, Sequence

from symhive.base.wording import counted
from symhive.features.library_lookup import find_any_file
from symhive.features.library_notes import passed_on
from symhive.indexes.imports import import_graph_of
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.core.source import package_fields, package_label
from symhive.tools.registry import tool

PATHS_SHOWN = {Detail.SOURCE: 30, Detail.SIGNATURE: 10, Detail.NAME: 0}
# What the brackets and the nesting already say: the function keyword, a Go receiver, and `self`.
_IMPLIED = re.compile(r"\b(?:def|fn|fun|func|function) (?:\([^()]*\) (?=\w+[(\[]))?|(?<=\()self(?:, |(?=\)))")


class OutlineRow(SymbolRow):
    depth: int = 0
    owner: str = ""  # of a member that is written outside its type

    @classmethod
    def nested(cls, symbol: Symbol) -> "OutlineRow":
        depth, outer = 0, symbol.parent
        while outer is not None:
            depth, outer = depth + 1, outer.parent
        return cls.of(symbol, depth=depth, owner=symbol.definition.owner)

    def label(self, detail: Detail) -> str:
        label = self.signature.partition(" = ")[0] if self.kind in VALUE_KINDS else self.signature
        if detail < Detail.SIGNATURE or self.name not in label:
            label = self.name
        elif self.kind in CALLABLE_KINDS and "(" in label:
            label = _IMPLIED.sub("", label, count=2)
        namesake = self.id.rpartition(f"#{self.kind}")[2]
        return f"{label} #{self.kind}{namesake}" if namesake else label


def outline_lines(rows: Sequence[OutlineRow], detail: Detail) -> Iterator[str]:
    """Each row stands under its parent or owner, so that its id is the path and the names above it."""
    owner = ""
    for row in rows:
        if row.owner and row.owner != owner:
            yield f"{' ' * row.depth}{row.owner}:"
        owner = row.owner
        yield f"{' ' * (row.depth + bool(owner))}{row.line} {row.label(detail)}"


class Outline(Listing, kw_only=True):
    ROWS = "symbols"
    path: str
    symbols: list[OutlineRow]
    imports: list[str] | None = None  # paths, or the names of modules from elsewhere
    consumers: list[str] | None = None
    package: str = ""  # where the file is a library's
    version: str = ""
    passed_on: list[str] | None = None  # the names that a library's file offers without defining them

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.path}{package_label(self.package, self.version)}: {counted(self.total, 'symbol')} by line"
        yield from outline_lines(self.symbols, detail)
        lists = (("also offers", self.passed_on or None), ("imports", self.imports), ("imported by", self.consumers))
        for title, paths in lists:
            if paths is not None:
                shown = paths[: PATHS_SHOWN[detail]]
                more = [f"+{len(paths) - len(shown)} more"] if len(shown) < len(paths) else []
                yield f"{title}: {', '.join(shown + more) or 'none'}"


@tool("core", max_results=500)
def get_file_outline(
    view: View, page: Page, file_path: str, include_imports: bool = False, include_consumers: bool = False
) -> Outline:
    """List a file's symbols, nested. Use it before reading the file.

    `include_imports` adds what the file imports, and `include_consumers` the files that import it. An installed
    library's file goes by its path or by its module's name.
    """
    file, package = find_any_file(view, file_path)
    symbols, problem = file.symbols(), file.content.shard.problem
    outline = Outline(
        path=file.path,
        symbols=[OutlineRow.nested(symbol) for symbol in page.cut(symbols)],
        total=len(symbols),
        notes=[problem] if problem else [],
        **package_fields(package),
    )
    if package:
        outline.passed_on = passed_on(file)
        outline.imports = sorted({each.module for each in syntax_of(file).imports} - {""}) if include_imports else None
        outline.notes += [
            "Who imports a library's file is not listed; find_references takes its symbols."
        ] * include_consumers
        return outline
    if include_imports:
        found = view.derived(Graph).imports_of(file)
        outline.imports = sorted({name for each in found for name in each.paths or [each.statement.module]})
    if include_consumers:
        outline.consumers = sorted({each.path for each, _ in import_graph_of(view).importers_of(file)})
    return outline
