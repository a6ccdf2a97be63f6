"""Symbols by name, by plain words, or by likeness."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from symhive.errors import InvalidError
from symhive.graph.reference import Confidence
from symhive.search.by_name import rank_by_name
from symhive.search.hit import Ranking
from symhive.search.scope import Scope
from symhive.tools.answer import Detail, Listing, Page, SymbolRow
from symhive.tools.registry import tool
from symhive.view.view import View

Query = Annotated[str, Meta(max_length=10_000)]


class RankedRow(SymbolRow, kw_only=True):
    score: float
    confidence: Confidence
    signals: dict[str, float] | None = None


class Ranked(Listing, kw_only=True):
    ROWS = "symbols"
    symbols: list[RankedRow]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "No symbol matches. search_text searches the text."
        confidence = ""
        for row in self.symbols:
            if row.confidence != confidence:
                yield f"{(confidence := row.confidence)} confidence:"
            signals = "".join(f" {name}={value:g}" for name, value in (row.signals or {}).items())
            yield f"{row.repo + ' ' if row.repo else ''}{row.id} {row.line}{signals}"


def ranked(ranking: Ranking, page: Page, explain: bool = False) -> Ranked:
    rows = [
        RankedRow.of(
            hit.symbol,
            score=round(hit.score, 2),
            confidence=hit.confidence,
            signals={name: round(value, 2) for name, value in hit.signals.items() if value}
            if explain
            else None,
        )
        for hit in page.cut(ranking.hits)
    ]
    return Ranked(symbols=rows, total=ranking.total, notes=list(ranking.notes))


@tool("core", across=True, seeks="query", max_results=10)
def search_symbols(
    view: View,
    page: Page,
    query: Query,
    kind: str = "",
    language: str = "",
    file_pattern: str = "",
    explain: bool = False,
) -> Ranked:
    """Find definitions by name, part of a name, or plain words."""
    if not query.strip():
        raise InvalidError("query is empty. Pass a name, a part of one, or a few words.")
    scope = Scope.of(view, kind, language, file_pattern)
    return ranked(rank_by_name(view, query, scope, page.offset + page.max_results), page, explain)
