"""Decides whether a query is a route, a name or plain words, and ranks symbols to suit. An exact name comes first."""

import re

from symhive.base.errors import InvalidError
from symhive.features.links.index import routes_matching
from symhive.features.search.by_name import EXACT, rank_by_name
from symhive.features.search.by_words import rank_by_words
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.resolve.files import language_in
from symhive.snapshot.view import View

MAX_NAME_LENGTH, MAX_QUERY_LENGTH = 500, 100_000
_PROSE = re.compile(r"[^\W\d_][^\WA-Z\d_]*(?: [\w ]+)?")


def rank(view: View, query: str, scope: Filters, wanted: int, is_task: bool = False) -> Ranking:
    """For a task, even a single word is looked for in docs and bodies."""
    query = query.strip().strip("`")
    if not 0 < len(query) <= MAX_QUERY_LENGTH:
        raise InvalidError(f"Pass a name, a part of one, or plain words, in {MAX_QUERY_LENGTH} characters at most.")
    if routes := _routes(view, query, scope):
        return Ranking(routes[:wanted], len(routes))
    is_name = not is_task and len(query.split()) == 1
    named = Ranking([], 0)
    if len(query) <= MAX_NAME_LENGTH:
        named = rank_by_name(view, query, scope, wanted, exactly=not is_name)
    # A query that looks like code and names a symbol needs no search by words.
    is_prose = reads_as_words(query)
    if (is_name and (named.hits or not is_prose)) or (named.hits and not is_task and not is_prose):
        return named
    described = rank_by_words(view, query, scope, wanted)
    if is_task and not (named.hits or described.hits or described.notes):
        return rank_by_name(view, query[:MAX_NAME_LENGTH], scope, wanted)
    # A heading or a key that merely uses the same words does not go before the code.
    first = [hit for hit in named.hits if hit.symbol.name == query or language_in(hit.symbol.file).is_code]
    taken = {hit.symbol for hit in first}
    hits = first + [hit for hit in described.hits if hit.symbol not in taken]
    return Ranking(hits[:wanted], max(described.total, len(hits)), described.notes)


def reads_as_words(query: str) -> bool:
    return _PROSE.fullmatch(query) is not None


def _routes(view: View, query: str, scope: Filters) -> list[Hit]:
    """For a request such as `GET /users/42`, each route that serves it and then its handler.

    A route by file is its own handler, and counts as either kind.
    """
    found = dict.fromkeys(
        (symbol, name)
        for route in routes_matching(view, query)
        for symbol, name in ((route.symbol, route.name), (route.handler if route.handler != route.symbol else None, ""))
        if symbol
        and scope.has_file(symbol.file)
        and (scope.has_kind(symbol.kind) or (name and scope.has_kind("route")))
    )
    return [Hit(symbol, {"route": EXACT + 10 / at}, "high", name) for at, (symbol, name) in enumerate(found, 1)]
