from collections.abc import Callable, Iterable, Iterator

from symhive.base.deadline import checkpoint
from symhive.base.errors import InvalidError
from symhive.features.lookup import find_symbol
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.registry import tool
from symhive.tools.sites import short_name


class RelativeRow(SymbolRow, kw_only=True):
    depth: int


class TypeHierarchy(Listing, kw_only=True):
    ROWS = "subtypes"
    symbol: SymbolRow
    supertypes: list[RelativeRow]
    external_supertypes: list[str]
    subtypes: list[RelativeRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.symbol.path}:{self.symbol.line} {self.symbol.signature}"
        yield f"above: {len(self.supertypes) + len(self.external_supertypes)}"
        yield from map(_line, self.supertypes)
        yield from (f" {name} (external)" for name in self.external_supertypes)
        yield f"below: {self.total}"
        yield from map(_line, self.subtypes)


def _line(row: RelativeRow) -> str:
    return f"{' ' * row.depth}{short_name(row.id)} {row.path}:{row.line}"


def _tree(root: Symbol, relatives: Callable[[Symbol], Iterable[Symbol]]) -> list[tuple[Symbol, int]]:
    """The root's relatives and theirs, each once with its distance, in the order of an indented list."""
    found: dict[Symbol, int] = {}
    pending = [(root, 0)]
    while pending:
        checkpoint()
        symbol, depth = pending.pop()
        if symbol not in found:
            found[symbol] = depth
            pending += [(each, depth + 1) for each in reversed(list(relatives(symbol)))]
    return list(found.items())[1:]


@tool("architecture", max_results=100)
def get_type_hierarchy(view: View, page: Page, symbol_id: str) -> TypeHierarchy:
    """A type's bases and subtypes, or the methods that a method overrides and is overridden by."""
    hierarchy, symbol = view.derived(Graph).hierarchy, find_symbol(view, symbol_id)
    if symbol.kind == "method":
        above = [(each, 1) for each in hierarchy.overridden(symbol)]
        below = [(each, 1) for each in hierarchy.overriders(symbol)]
    elif symbol.kind in TYPE_KINDS or symbol.kind == "module":
        above, below = _tree(symbol, hierarchy.supertypes), _tree(symbol, hierarchy.subtypes)
    else:
        raise InvalidError(f"{symbol.id} is a {symbol.kind}. Pass a type or a method.")
    ancestry = () if symbol.kind == "method" else hierarchy.ancestry(Instance(symbol))
    return TypeHierarchy(
        symbol=SymbolRow.of(symbol),
        supertypes=[RelativeRow.of(each, depth=depth) for each, depth in above],
        external_supertypes=[each.name for each in ancestry if isinstance(each, Foreign) and each.name],
        subtypes=[RelativeRow.of(each, depth=depth) for each, depth in page.cut(below)],
        total=len(below),
    )
