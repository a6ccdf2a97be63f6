"""Who calls a symbol, and who else refers to it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, Self

from msgspec import Struct

from symhive.graph.graph import Graph
from symhive.graph.reference import Confidence, Reference
from symhive.parsing.shard import VALUE_KINDS
from symhive.tools.answer import Detail, Listing, Page
from symhive.tools.registry import tool
from symhive.view.ids import split_id
from symhive.view.lookup import find_symbol
from symhive.view.symbol import Symbol
from symhive.view.view import View

Kind = Literal["call", "import", "use", "inherit", "implementation"]


class Site(Struct, omit_defaults=True):
    path: str
    line: int
    from_symbol: str | None  # `None` in a file's top-level code
    confidence: Confidence
    kind: Kind | None = None
    repo: str | None = None

    @classmethod
    def of(cls, reference: Reference, kind: Kind | None = None) -> Self:
        source = reference.source
        return cls(reference.file.path, reference.line, source.id if source else None, reference.confidence, kind)


def short_name(symbol_id: str | None) -> str:
    """An id without its path and kind. With the path it is again an argument for any tool."""
    return split_id(symbol_id)[1].rpartition("#")[0] if symbol_id else "(top level)"


def site_lines(sites: Sequence[Site], detail: Detail) -> Iterator[str]:
    """A line a file. `?` marks medium confidence and `??` low."""
    marks = {"high": "", "medium": "?", "low": "??"}
    for (repo, path), in_file in groupby(sites, lambda site: (site.repo, site.path)):
        parts = []
        for (kind, source), run in groupby(in_file, lambda site: (site.kind, site.from_symbol)):
            label = short_name(source) if source and detail >= Detail.SIGNATURE else ""
            lines = ",".join(f"{site.line}{marks[site.confidence]}" for site in run)
            parts.append(" ".join(filter(None, (label, lines, kind != "call" and kind))))
        yield f"{f'{repo} ' if repo else ''}{path}: {'; '.join(parts)}"
    for confidence, meaning in (("medium", "likely"), ("low", "only the name matches")):
        if any(site.confidence == confidence for site in sites):
            yield f"{marks[confidence]} {meaning}"


def _left_out(unsure: int, what: str) -> Iterator[str]:
    if unsure:
        yield f"{unsure} unresolved {what} of that name left out; include_unsure lists them."


class Callers(Listing, kw_only=True):
    ROWS = "callers"
    callers: list[Site]
    unsure: int
    through_bases: int

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} calls" + ("" if self.total or self.unsure else ", and no unresolved one of that name")
        yield from site_lines(self.callers, detail)
        yield from _left_out(self.unsure, "calls")
        if self.through_bases:
            yield f"{self.through_bases} calls through a base type may reach it; get_impact lists them."


class References(Listing, kw_only=True):
    ROWS = "references"
    references: list[Site]
    unsure: int

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.total} references (calls unless marked)"
        yield from site_lines(self.references, detail)
        yield from _left_out(self.unsure, "uses")


def _shown(references: list[Reference], include_unsure: bool) -> list[Reference]:
    sure = [each for each in references if each.confidence != "low"]
    return sure + [each for each in references if each.confidence == "low"] if include_unsure else sure


@tool("core", across=True, max_results=100)
def get_callers(view: View, page: Page, symbol_id: str, include_unsure: bool = False) -> Callers:
    """List the calls of a function or class. Use it before changing a signature.

    One row a call site, at the line of the called name. Calls that only share the name are counted, and
    `include_unsure` lists them last.
    """
    graph, symbol = view.derived(Graph), find_symbol(view, symbol_id)
    calls = graph.calls_to(symbol)
    shown = _shown(calls, include_unsure)
    is_read = symbol.kind in VALUE_KINDS or "property" in symbol.definition.tags
    return Callers(
        callers=[Site.of(each) for each in page.cut(shown)],
        total=len(shown),
        unsure=len(calls) - len(shown),
        through_bases=len(graph.calls_through_bases(symbol)),
        notes=["It is read rather than called: find_references lists its uses."] if is_read and not shown else [],
    )


@tool("core", across=True, max_results=100)
def find_references(
    view: View, page: Page, symbol_id: str, kind: Kind | None = None, include_unsure: bool = False
) -> References:
    """List a symbol's calls, imports, type and value uses, and implementations.

    Words in comments and strings are no references; `search_text` finds those.
    """
    graph, symbol = view.derived(Graph), find_symbol(view, symbol_id)
    uses = [each for each in graph.references_to(symbol) if each.usage not in ("definition", "text")]
    uses = [each for each in uses if kind in (None, each.usage)]
    shown = _shown(uses, include_unsure)
    heirs = _implementations(graph, symbol, shown) if kind in (None, "implementation") else []
    rows: list[Symbol | Reference] = [*heirs, *shown]
    return References(
        references=[_site(each) for each in page.cut(rows)],
        total=len(heirs) + len(shown),
        unsure=len(uses) - len(shown),
    )


def _implementations(graph: Graph, symbol: Symbol, listed: list[Reference]) -> list[Symbol]:
    """A method's overrides, or the subtypes that no `inherit` row already shows."""
    if symbol.kind == "method":
        return list(graph.hierarchy.overriders(symbol))
    declared = {each.source for each in listed if each.usage == "inherit"}
    return (
        [each for each in graph.hierarchy.subtypes(symbol) if each not in declared]
        if symbol.kind == "interface"
        else []
    )


def _site(row: Reference | Symbol) -> Site:
    if isinstance(row, Symbol):
        return Site(row.path, row.definition.line, row.id, "high", "implementation")
    kind: Kind = row.usage if row.usage in ("call", "import", "inherit") else "use"
    return Site.of(row, kind)
