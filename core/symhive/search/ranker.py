"""The one ranker. A name is matched as a name and anything else as words; an exact name is always first."""

from symhive.errors import InvalidError
from symhive.search.by_name import rank_by_name
from symhive.search.by_words import rank_by_words
from symhive.search.hit import Hit, Ranking
from symhive.search.scope import Scope
from symhive.view.view import View

MAX_NAME_LENGTH, MAX_QUERY_LENGTH = 500, 100_000


def rank(view: View, query: str, scope: Scope, wanted: int, is_task: bool = False) -> Ranking:
    """For a task, even a single word is looked for in docs and bodies."""
    query = query.strip().strip("`")
    if not 0 < len(query) <= MAX_QUERY_LENGTH:
        raise InvalidError(
            f"Pass a name, a part of one, or plain words, in {MAX_QUERY_LENGTH} characters at most."
        )
    is_name = not is_task and len(query.split()) == 1
    named = Ranking([], 0)
    if len(query) <= MAX_NAME_LENGTH:
        named = rank_by_name(view, query, scope, wanted, exactly=not is_name)
    # A name that is not there is not worth building the text index for.
    if is_name and (named.hits or not query.isalpha() or not query[1:].islower()):
        return named
    described = rank_by_words(view, query, scope, wanted)
    if not named.hits and not described.hits and is_task:
        return rank_by_name(view, query[:MAX_NAME_LENGTH], scope, wanted)
    return _joined(named.hits, described, wanted)


def _joined(first: list[Hit], rest: Ranking, wanted: int) -> Ranking:
    taken = {hit.symbol for hit in first}
    hits = first + [hit for hit in rest.hits if hit.symbol not in taken]
    return Ranking(hits[:wanted], max(rest.total, len(hits)), rest.notes)
