"""Symbols like a given one: in name, in signature, and in what their bodies say."""

from itertools import pairwise

from symhive.features.search.hit import Hit, Ranking
from symhive.indexes.terms import terms_in
from symhive.indexes.words import Words
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

CANDIDATES, MAX_TERMS, COMPARED_BYTES = 150, 60, 5000
WEIGHTS = {"name": 0.15, "signature": 0.25, "body": 0.6}
HIGH, MEDIUM, LEAST = 0.7, 0.4, 0.15
_ALIKE: tuple[frozenset[str], ...] = (CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS)


def rank_similar(view: View, symbol: Symbol, wanted: int) -> Ranking:
    traits = _traits(symbol)
    kinds = next((group for group in _ALIKE if symbol.kind in group), frozenset({symbol.kind}))
    terms = list(dict.fromkeys(terms_in(symbol.source[:COMPARED_BYTES]).split()))[:MAX_TERMS]
    words = Words(view)
    others, _ = words.best(dict.fromkeys(terms, 1), max(CANDIDATES, wanted), kinds, None)
    hits = [_compared(each, traits) for each in others if not _overlap(each, symbol)]
    hits = [hit for hit in hits if hit.score >= LEAST]
    hits.sort(key=lambda hit: (-hit.score, hit.symbol.path, hit.symbol.index))
    return Ranking(hits, len(hits), words.notes)


def _traits(symbol: Symbol) -> dict[str, set[object]]:
    body = terms_in(symbol.source[:COMPARED_BYTES]).split()
    return {
        "name": set(terms_in(symbol.name).split()),
        "signature": set(terms_in(symbol.signature.replace(symbol.name, "", 1)).split()),
        "body": {*body, *pairwise(body)},  # pairs of terms, so that their order counts too
    }


def _compared(symbol: Symbol, traits: dict[str, set[object]]) -> Hit:
    signals = {
        name: WEIGHTS[name] * len(own & traits[name]) / max(len(own | traits[name]), 1)
        for name, own in _traits(symbol).items()
    }
    score = sum(signals.values())
    return Hit(symbol, signals, "high" if score >= HIGH else "medium" if score >= MEDIUM else "low")


def _overlap(one: Symbol, other: Symbol) -> bool:
    first, second = one.definition, other.definition
    return one.file is other.file and first.start < second.end and second.start < first.end
