"""One symbol with what surrounds it: its callers, what it calls, and the types that it uses."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta

from symhive.features.analysis.uses import calls_to
from symhive.features.library_lookup import find_definition
from symhive.libraries.outside import OutsideCode
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.runtime.answer import Answer, Detail
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.core.callers import callers_of
from symhive.tools.core.source import SourceRow, encoding_notes
from symhive.tools.registry import tool
from symhive.tools.sites import Leftovers, Site, explaining_marks, site_lines
from symhive.tools.used_rows import UsedRow, used_by, used_lines

Section = Literal["body", "callers", "callees", "types"]
MAX_ROWS = 40
ROWS_SHOWN = {Detail.SOURCE: MAX_ROWS, Detail.SIGNATURE: 10, Detail.NAME: 10}


class SymbolContext(Answer, kw_only=True):
    symbol: SourceRow
    callers: list[Site]
    callees: list[UsedRow]
    types: list[UsedRow]  # with the constants and fields that it reads
    totals: dict[Section, int]  # of the sections asked for
    unsure: int
    leftovers: Leftovers  # other lines that may call it

    @explaining_marks
    def render(self, detail: Detail) -> Iterator[str]:
        # The body is what was asked about, so it is the last to shrink.
        has_body = "body" in self.totals and detail > Detail.NAME
        yield from self.symbol.lines(Detail.SOURCE if has_body else Detail.SIGNATURE)
        most, style = ROWS_SHOWN[detail], detail if detail is Detail.SOURCE else Detail.NAME
        sections: list[tuple[Section, str, Iterator[str]]] = [
            ("callers", "get_impact", site_lines(self.callers[:most], Detail.SIGNATURE)),
            ("callees", "get_dependencies", used_lines(self.callees[:most], style)),
            ("types", "get_dependencies", used_lines(self.types[:most], style)),
        ]
        for section, fuller, lines in sections:
            if (total := self.totals.get(section)) is not None:
                yield f"{section}: {total}" + (f" ({most} shown; see {fuller})" if total > most else "")
                yield from lines
                if section == "callers":
                    yield from self.leftovers.render(detail, "get_callers")


@tool("core")
def get_symbol_context(
    view: View, symbol_id: str, max_depth: Annotated[int, Meta(ge=1, le=5)] = 1, sections: list[Section] | None = None
) -> SymbolContext:
    """A symbol's body with its callers, callees and types. Use it before editing.

    `max_depth` follows callers of callers and callees of callees.
    """
    graph, found = view.derived(Graph), find_definition(view, symbol_id)
    symbol, wanted = found.symbol, sections or get_args(Section)
    calls, unsure = callers_of(graph, found.outside or symbol) if "callers" in wanted else ([], [])
    callers = _with_callers(graph, symbol, calls, max_depth)
    used = _used(graph, symbol, max_depth) if {"callees", "types"}.intersection(wanted) else []
    callees = [each for each in used if each[0].kind in CALLABLE_KINDS] if "callees" in wanted else []
    types = [each for each in used if each[0].kind not in CALLABLE_KINDS] if "types" in wanted else []
    types.sort(key=lambda each: each[0].kind not in TYPE_KINDS)
    totals: dict[Section, int] = {"body": 1, "callers": len(callers), "callees": len(callees), "types": len(types)}
    return SymbolContext(
        symbol=SourceRow.read(symbol, package=found.package),
        callers=[Site.of(each) for each in callers[:MAX_ROWS]],
        callees=_rows(callees),
        types=_rows(types),
        totals={section: totals[section] for section in wanted},
        unsure=len(unsure),
        leftovers=Leftovers.of(unsure, view.unread),
        notes=[*found.notes, *filter(None, [view.derived(OutsideCode).failure]), *encoding_notes(symbol.source)],
    )


def _rows(used: list[tuple[Symbol, Reference, int]]) -> list[UsedRow]:
    return [UsedRow.of_use(*each) for each in used[:MAX_ROWS]]


def _with_callers(graph: Graph, symbol: Symbol, calls: list[Reference], max_depth: int) -> list[Reference]:
    """The symbol's calls, and those of its callers."""
    found, seen = list(calls), {symbol}
    for _ in range(1, max_depth):
        level = [each for each in dict.fromkeys(call.source for call in calls) if each and each not in seen]
        seen.update(level)
        calls = [call for each in level[:MAX_ROWS] for call in calls_to(graph, each)]
        found += calls
    return found


def _used(graph: Graph, symbol: Symbol, max_depth: int) -> list[tuple[Symbol, Reference, int]]:
    found: dict[Symbol, tuple[Symbol, Reference, int]] = {}
    level = [symbol]
    for depth in range(1, max_depth + 1):
        fresh = {
            target: (target, use, depth)
            for each in level[:MAX_ROWS]
            for target, use in used_by(graph, each).items()
            if target not in found and target != symbol
        }
        found |= fresh
        level = [each for each in fresh if each.kind in CALLABLE_KINDS]
    return list(found.values())
