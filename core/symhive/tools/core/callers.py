"""Who calls a symbol, and who else refers to it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import structs

from symhive.base.wording import counted
from symhive.features.analysis.access import Access, access_of
from symhive.features.analysis.unnamed_use import is_called_implicitly
from symhive.features.analysis.uses import account_of
from symhive.features.library_lookup import find_meant
from symhive.features.library_notes import description
from symhive.libraries.outside import Outside, OutsideCode
from symhive.libraries.uses import account_for
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.account import Account
from symhive.resolve.accounting import by_line
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Leftover, Reference
from symhive.runtime.answer import Detail, Page
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.registry import tool
from symhive.tools.sites import Kind, Leftovers, Site, Uses, site_lines


class Callers(Uses, kw_only=True):
    ROWS = "callers"
    callers: list[Site]
    through_bases: int

    def render(self, detail: Detail) -> Iterator[str]:
        is_none = not (self.total or self.leftovers or self.notes)
        yield "No callers" if is_none else counted(self.total, "call")
        yield from site_lines(self.callers, detail)
        yield from self.leftovers.render(detail)


class References(Uses, kw_only=True):
    ROWS = "references"
    references: list[Site]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{counted(self.total, 'reference')} (calls unless marked)"
        yield from site_lines(self.references, detail)
        yield from self.leftovers.render(detail)


def callers_of(graph: Graph, symbol: Symbol | Outside) -> tuple[list[Reference], list[Leftover]]:
    """Its calls, and the other lines that may be calls."""
    if isinstance(symbol, Outside):
        return _calls_among(*_found_in_time(graph, [symbol]))
    return _calls_among(account_of(graph, symbol), graph.calls_through_bases(symbol))


def _calls_among(account: Account, through_bases: list[Reference]) -> tuple[list[Reference], list[Leftover]]:
    calls = [each for each in account.references if each.usage == "call"]
    values = [each.left_over("value") for each in account.references if each.usage == "use"]
    return calls, by_line([*values, *_leftovers(account, through_bases)], calls)


def _leftovers(account: Account, through_bases: list[Reference]) -> list[Leftover]:
    return [*(each.left_over("base") for each in through_bases), *account.leftovers]


def _found_in_time(graph: Graph, symbol: Symbol | list[Outside]) -> tuple[Account, list[Reference]]:
    """Its account and the calls through its bases, as far as the question's time allows."""
    if isinstance(symbol, list):
        return account_for(graph.view.derived(OutsideCode), symbol), []
    skipped: set[str] = set()
    account, through_bases = account_of(graph, symbol, skipped), graph.calls_through_bases(symbol, skipped)
    return account.lacking(skipped) if skipped else account, through_bases


@tool("core", across=True, max_results=100)
def get_callers(view: View, page: Page, symbol_id: str, include_unsure: bool = False) -> Callers:
    """List the calls of a function or class, a library's too. Use it before changing a signature.

    One row a call site, at the line of the called name. Every other line that holds the name and may be a call, in
    a file of any type, is shown or counted as unsure. `include_unsure` lists them all, last.
    """
    graph, symbol = view.derived(Graph), find_meant(view, symbol_id)
    account, through_bases = _found_in_time(graph, symbol)
    calls, unsure = _calls_among(account, through_bases)
    has_leads = bool(calls) or any(each.doubt not in ("request", "unrouted", "mention") for each in unsure)
    rows: Sequence[Reference | Leftover] = calls
    if include_unsure:
        rows, unsure = [*calls, *unsure], []
    if isinstance(symbol, list):
        notes = [description(view, each) for each in symbol]
    elif not calls and symbol.kind in VALUE_KINDS:
        notes = ["It is read rather than called: find_references lists its uses."]
    else:
        notes = ["It may be called implicitly"] if not has_leads and is_called_implicitly(graph, symbol) else []
    return Callers(
        callers=[Site.of(each) for each in page.cut(rows)],
        total=len(rows),
        unsure=len(unsure),
        leftovers=Leftovers.of(unsure, account.unread),
        through_bases=len(through_bases),
        notes=notes,
    )


@tool("core", across=True, max_results=100)
def find_references(
    view: View, page: Page, symbol_id: str, kind: Literal[Kind, Access] | None = None, include_unsure: bool = False
) -> References:
    """List a symbol's calls, imports, type uses, reads and writes, and implementations.

    Every other line that holds the name and may be a use, in a file of any type, is shown or counted as unsure.
    `include_unsure` lists them all, last.
    """
    graph, symbol = view.derived(Graph), find_meant(view, symbol_id)
    account, through_bases = _found_in_time(graph, symbol)
    uses = [each for each in account.references if each.usage != "definition"]
    uses = [each for each in uses if kind in (None, _kind_of(each)) or kind == access_of(each)]
    heirs = (
        _implementations(graph, symbol, uses) if isinstance(symbol, Symbol) and kind in (None, "implementation") else []
    )
    rows: list[Symbol | Reference | Leftover] = [*heirs, *uses]
    unsure = by_line(_leftovers(account, through_bases), uses)
    if include_unsure:
        rows, unsure = [*rows, *unsure], []
    return References(
        references=[_site(each) for each in page.cut(rows)],
        total=len(rows),
        unsure=len(unsure),
        leftovers=Leftovers.of(unsure, account.unread),
        notes=[description(view, each) for each in symbol] if isinstance(symbol, list) else [],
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


def _site(row: Reference | Symbol | Leftover) -> Site:
    if isinstance(row, Symbol):
        return Site(row.path, row.definition.line, row.id, "high", "implementation")
    if isinstance(row, Leftover):
        return Site.of(row, "use")
    return structs.replace(Site.of(row, _kind_of(row)), access=access_of(row))


def _kind_of(use: Reference) -> Kind:
    if use.usage == "inherit":
        return "implementation" if use.via else "inherit"  # a handler implements an entry of a schema
    return use.usage if use.usage in ("call", "import") else "use"
