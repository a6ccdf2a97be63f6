"""Ranks symbols against a query that is a name, or a part of one.

It first finds the matching names in the index, and then the best symbols that have them. The goal of the second step
is to read few files. So a candidate waits in a heap under the highest score that it could reach, and its file is read
only when it comes to the top. Reading can only lower a score, so a scored symbol at the top is the best one left.
"""

import heapq
import re
from collections.abc import Iterator
from math import inf
from typing import NamedTuple, get_args

from symhive.base.deadline import checked, in_time
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking, popularity
from symhive.features.search.thesaurus import synonyms
from symhive.indexes.cover import cover_of
from symhive.indexes.shelves import Names, fold
from symhive.indexes.standing import is_secondary, kind_cost
from symhive.indexes.terms import split_name, whole_of
from symhive.model.shard import Kind
from symhive.resolve.reference import Confidence
from symhive.snapshot.components import Components
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

# The score of each way in which a name can match. The other signals together never bridge the gaps below the first two.
EXACT, RESPELT, PREFIX, WORD, INFIX, TYPO, SYNONYM, ABBREVIATION = 100, 80, 50, 46, 40, 36, 32, 24
CLOSENESS, POPULARITY, SECONDARY, KIND, SIZE = 12, 2, -8, -6, 1
MIN_NAMES = 400  # once so many partial matches are found, longer names are not looked at
MAX_SCANNED = 5_000_000  # characters of names that are searched for partial matches, if there is an exact one
MIN_LOOSE_LENGTH = 3
_SEPARATORS = re.compile(r"::|->|[.\\/]|(?<=\w)[#:](?=\w)")
_SUFFIX = re.compile(rf"(?<=\w)(?:\(\)|#(?:{'|'.join(get_args(Kind))})(?:~\d+)?)$")


class _Candidate(NamedTuple):
    """A name in a file, or one scored symbol of that name. `cost` is the negated score, so the best comes first."""

    cost: float
    path: str
    name: str
    position: int  # of the symbol, or -1 until it has been scored
    signals: dict[str, float]


def rank_by_name(
    view: View, query: str, scope: Filters, wanted: int, exactly: bool = False, loosely: bool = True
) -> Ranking:
    """`exactly` takes only whole names. Without `loosely`, typos, synonyms and abbreviations are left out."""
    outer, name = _split(view, query)
    # A filter may discard most names, so more are gathered for it.
    limit = max(MIN_NAMES, 2 * wanted) * (1 if scope == Filters() and not outer else 50)
    names, joined = cover_of(view).names, name.replace(" ", "")
    spellings = {each for written in {name, joined} for each in names.spelt(fold(written))}
    matches, is_cut = dict.fromkeys(spellings, float(RESPELT)), False
    if not exactly:
        matches, is_cut = _containing(names, name, limit, MAX_SCANNED if spellings else inf)
    if loosely and not (exactly or is_cut or spellings):
        loose = _resembling(names, name, limit)
        matches |= {each: score for each, score in loose.items() if score > matches.get(each, 0)}
    if view.defining[name]:
        matches[name] = EXACT
    hits, left = _best(view, matches, outer, scope, wanted)
    if components := [] if outer else _components(view, joined, scope, exactly):
        hits = sorted(hits + components, key=lambda hit: -hit.score)
    return Ranking(hits[:wanted], len(hits) + left, ("Longer names may match too; type more of the name.",) * is_cut)


def _components(view: View, query: str, scope: Filters, exactly: bool) -> list[Hit]:
    components, folded, hits = view.derived(Components), fold(query), []
    for path, name in sorted(components.names.items()) if query else ():
        if (folded == fold(name) if exactly else folded in fold(name)) and scope.has_file(view.files[path]):
            match = EXACT if name == query else _containment(query, folded, name)
            signals = {"name": match, "origin": SECONDARY * is_test_path(path)}
            found = [each for each in components.at(path) if scope.has_kind(each.kind)]
            hits += [Hit(each, signals, _confidence(match), name) for each in found]
    return hits


def _split(view: View, query: str) -> tuple[list[str], str]:
    """Splits `pkg.Class.method` into its outer parts and its name, unless a symbol has all of it as its name."""
    if view.defining[query] or " " in query:
        return [], query
    ways = readings(query)
    return next(((outer, name) for outer, name in ways if view.defining[name]), ways[-1])


def readings(query: str) -> list[tuple[list[str], str]]:
    """Each way to take a query as folded outer parts and a name, the longest name first."""
    query = _SUFFIX.sub("", query)
    starts = [0, *(each.end() for each in _SEPARATORS.finditer(query) if each.end() < len(query))]
    return [([fold(part) for part in _SEPARATORS.split(query[:at].rstrip("#:")) if part], query[at:]) for at in starts]


def _containing(names: Names, query: str, limit: int, patience: float) -> tuple[dict[str, float], bool]:
    """The score of each name that contains the query, and whether longer names were left unread."""
    folded = fold(query)
    found: dict[str, float] = {}
    for shelf in checked(names.shelves(len(folded))):
        if len(found) > limit or patience < 0:
            return found, True
        found |= {name: _containment(query, folded, name) for name in shelf.holding(folded)}
        patience -= shelf.size
    return found, False


def _resembling(names: Names, query: str, limit: int) -> dict[str, float]:
    folded = fold(query)
    found: dict[str, float] = {}
    if len(folded) < MIN_LOOSE_LENGTH:
        return found
    for shelf in names.abbreviated_as(folded):
        found |= {name: _abbreviation(folded, name) for name in shelf}
        if len(found) > limit:
            break
    found |= {name: SYNONYM + CLOSENESS for other in rewordings(query) for name in names.spelt(other)}
    typos = names.misspelt_as(folded) if len(folded) > MIN_LOOSE_LENGTH else {}
    return found | {name: TYPO + CLOSENESS / count for name, count in typos.items()}


def rewordings(query: str) -> Iterator[str]:
    """The query with one part replaced by a synonym: `deleteuser` and `removeaccount` for `remove_user`."""
    parts = split_name(query)
    for at, part in enumerate(parts):
        for other in synonyms(whole_of(part)):
            yield fold("".join([*parts[:at], other, *parts[at + 1 :]]))


def _containment(query: str, folded: str, name: str) -> float:
    whole = fold(name)
    if whole == folded:
        return RESPELT
    starts_word = f"_{query.lower()}" in name.lower() or query[0].upper() + query[1:] in name
    tier = PREFIX if whole.startswith(folded) else WORD if starts_word else INFIX
    return tier + CLOSENESS * len(folded) / len(whole)


def _abbreviation(folded: str, name: str) -> float:
    initials = "".join(part[0] for part in split_name(name)).lower()
    return ABBREVIATION + CLOSENESS * (1 if initials == folded else len(folded) / len(fold(name)))


def _best(
    view: View, matches: dict[str, float], outer: list[str], scope: Filters, wanted: int
) -> tuple[list[Hit], int]:
    """The best hits, and how many more there are at least."""
    waiting = sorted(matches, key=matches.__getitem__)  # the best last
    heap: list[_Candidate] = []
    hits: list[Hit] = []
    opened = 0
    if outer or scope != Filters():  # only looking at every candidate tells how many pass
        candidates = [each for name in waiting for each in _in_files(view, name, matches[name], scope)]
        ready = in_time(_with_files(view, candidates))
        waiting, heap = [], sorted(scored for each in ready for scored in _scored(view, each, outer, scope))
    while (waiting or heap) and len(hits) < wanted:
        if waiting and (not heap or matches[waiting[-1]] + POPULARITY + SIZE >= -heap[0].cost):
            name = waiting.pop()
            following = _in_files(view, name, matches[name], scope)
        elif (each := heapq.heappop(heap)).position < 0:
            # A name such as `__init__` may need thousands of files, so they are fetched in growing batches.
            batch = [each]
            while heap and heap[0].position < 0 and len(batch) < opened - wanted:
                batch.append(heapq.heappop(heap))
            opened += len(batch)
            ready = _with_files(view, batch) if len(batch) > 1 else iter(batch)
            following = (scored for one in ready for scored in _scored(view, one, outer, scope))
        else:
            symbol = Symbol(view.files[each.path], each.position)
            hits.append(Hit(symbol, each.signals, _confidence(each.signals["name"])))
            continue
        for candidate in following:
            heapq.heappush(heap, candidate)
    unread = sum(len(view.defining[name]) for name in waiting)
    return hits, len(heap) + unread


def _with_files(view: View, candidates: list[_Candidate]) -> Iterator[_Candidate]:
    files = fetched(view.files[each.path] for each in candidates)
    return (each for each, _ in zip(candidates, files, strict=True))


def best_possible(view: View, name: str, match: float) -> float:
    """No symbol of this name scores higher. It is told without reading a file."""
    return max(-each.cost for each in _in_files(view, name, match, Filters()))


def _in_files(view: View, name: str, match: float, scope: Filters) -> Iterator[_Candidate]:
    signals = {"name": match, "graph": POPULARITY * popularity(view, name)}
    for path in view.defining[name]:
        if scope.has_file(file := view.files[path]):
            at_most = match + signals["graph"] + _size(file) + SECONDARY * is_test_path(path)
            yield _Candidate(-at_most, path, name, -1, signals)


def _scored(view: View, candidate: _Candidate, outer: list[str], scope: Filters) -> Iterator[_Candidate]:
    file = view.files[candidate.path]
    for symbol in file.named(candidate.name):
        if scope.has_kind(symbol.kind) and _stands_in(symbol, outer):
            signals = candidate.signals | {
                "origin": SECONDARY * is_secondary(symbol),
                "kind": KIND * kind_cost(symbol),
                "size": _size(file),
            }
            yield _Candidate(-sum(signals.values()), file.path, candidate.name, symbol.index, signals)


def _size(file: File) -> float:
    """Among namesakes, the one in the larger file is more often the real thing than a stub."""
    return SIZE * file.content.size / (file.content.size + 20_000)


def _stands_in(symbol: Symbol, outer: list[str]) -> bool:
    if not outer:
        return True
    around = map(fold, _SEPARATORS.split(f"{symbol.path}.{symbol.qualified_name.removesuffix(symbol.name)}"))
    return all(part in around for part in outer)  # in order, since `in` uses the iterator up


def _confidence(match: float) -> Confidence:
    return "high" if match >= RESPELT else "medium" if match >= WORD else "low"
