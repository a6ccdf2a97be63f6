"""Symbols that suit a task, or that are like another one."""

from symhive.features.lookup import find_symbol
from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from symhive.features.search.similar import rank_similar
from symhive.runtime.answer import Page
from symhive.snapshot.view import View
from symhive.tools.core.search_symbols import Ranked, ranked
from symhive.tools.registry import tool


@tool("explore", across=True, max_results=10)
def suggest_symbols(
    view: View, page: Page, task: str, kind: str = "", language: str = "", file_pattern: str = "", explain: bool = False
) -> Ranked:
    """Rank the symbols that a task most likely concerns. Pass plain words, a whole bug report or a stack trace."""
    scope = Filters.of(view, kind, language, file_pattern)
    return ranked(rank(view, task, scope, page.offset + page.max_results, is_task=True), page, explain)


@tool("explore", max_results=10)
def get_similar_symbols(view: View, page: Page, symbol_id: str, explain: bool = False) -> Ranked:
    """Find symbols like one in name, signature and body: copies, siblings, and examples to follow."""
    return ranked(rank_similar(view, find_symbol(view, symbol_id), page.offset + page.max_results), page, explain)
