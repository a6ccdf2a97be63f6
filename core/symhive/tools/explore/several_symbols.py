"""The exact source of several symbols at once."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from symhive.base.errors import AmbiguousError, NotFoundError
from symhive.features.library_lookup import Located, find_definition
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.view import View
from symhive.tools.core.source import Count, SourceRow, encoding_notes, import_statements
from symhive.tools.registry import tool

MAX_SYMBOL_IDS = 1000


class SymbolSources(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[SourceRow]

    def render(self, detail: Detail) -> Iterator[str]:
        for row in self.symbols:
            yield from row.lines(detail)


@tool("explore", max_tokens=20_000)
def get_symbols(
    view: View,
    page: Page,
    symbol_ids: Annotated[list[str], Meta(min_length=1, max_length=MAX_SYMBOL_IDS)],
    context_lines: Count = 0,
    include_imports: bool = False,
) -> SymbolSources:
    """Read several symbols' source at once. One that is not found does not fail the others."""
    found: dict[str, Located] = {}
    failures: list[NotFoundError | AmbiguousError] = []
    for typed in dict.fromkeys(symbol_ids):
        try:
            located = find_definition(view, typed)
            found[located.symbol.id] = located
        except (NotFoundError, AmbiguousError) as failure:
            failures.append(failure)
    if not found:
        raise failures[0]
    shown = page.cut([each.symbol for each in found.values()])
    # A file's imports come once, with its first symbol.
    firsts = {symbol.path: symbol for symbol in reversed(shown)}.values() if include_imports else ()
    imports = {symbol: import_statements(symbol.file) for symbol in firsts}
    return SymbolSources(
        symbols=[
            SourceRow.read(symbol, context_lines, imports.get(symbol, ()), found[symbol.id].package) for symbol in shown
        ],
        total=len(found),
        notes=[
            *map(str, failures),
            *(note for symbol in shown for note in found[symbol.id].notes),
            *encoding_notes(*(symbol.source for symbol in shown)),
        ],
    )
