"""Symbols by name or by plain words."""

from collections.abc import Iterator
from itertools import groupby

from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.features.search.listing import listed
from symhive.features.search.ranker import rank
from symhive.resolve.reference import Confidence
from symhive.runtime.answer import Detail, Listing, Page, SymbolRow
from symhive.snapshot.view import View
from symhive.tools.registry import tool


class RankedRow(SymbolRow, kw_only=True):
    score: float
    confidence: Confidence
    signals: dict[str, float] | None = None

    def label(self) -> str:
        """What follows the path."""
        route = f" {self.name}" if self.name not in self.id else ""
        signals = "".join(f" {name}={value:g}" for name, value in (self.signals or {}).items())
        return f"{self.id.removeprefix(self.path)} {self.line}{route}{signals}"


class Ranked(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[RankedRow]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "No symbol matches. search_text searches the text."
        confidence = "high"
        for (repo, path), rows in groupby(self.symbols, lambda row: (row.repo, row.path)):
            place = f"{repo} {path}" if repo else path
            for row in rows:
                if row.confidence != confidence:
                    yield f"{(confidence := row.confidence)} confidence:"
                yield place + row.label()
                place = " "


def _row(hit: Hit, explain: bool) -> RankedRow:
    row = RankedRow.of(hit.symbol, score=round(hit.score, 2), confidence=hit.confidence)
    row.name = hit.full_name or row.name
    if explain:
        row.signals = {name: round(value, 2) for name, value in hit.signals.items() if value}
    return row


def ranked(ranking: Ranking, page: Page, explain: bool) -> Ranked:
    rows = [_row(hit, explain) for hit in page.cut(ranking.hits)]
    return Ranked(symbols=rows, total=ranking.total, notes=list(ranking.notes))


@tool("core", across=True, max_results=10)
def search_symbols(
    view: View,
    page: Page,
    query: str = "",
    kind: str = "",
    language: str = "",
    file_pattern: str = "",
    explain: bool = False,
) -> Ranked:
    """Find definitions by name (whole, partial or misspelt) or by plain words.

    An exact name comes first, and tests and generated code come after source. `explain` gives each signal's
    part of the score. Without a query, it lists the symbols that pass the filters, in reading order.
    """
    scope = Filters.of(view, kind, language, file_pattern)
    wanted = page.offset + page.max_results
    return ranked(rank(view, query, scope, wanted) if query.strip() else listed(view, scope, wanted), page, explain)
