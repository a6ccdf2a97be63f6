"""BM25, and with it a ranker for short texts that are in no index."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from symhive.features.search.question import WordQuery
from symhive.indexes.terms import terms_in
from symhive.indexes.words import rarity

SATURATION, LENGTH_EFFECT = 1.5, 0.75


def length_norm(relative_length: float) -> float:
    return 1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length


def saturated(frequency: float) -> float:
    """A term's frequency as a score from 0 to 1, in which each further mention adds less."""
    return frequency / (frequency + SATURATION)


def score_texts(query: str, texts: Sequence[str]) -> list[float]:
    """One score for each text. It is 0 where no word of the query, or of like meaning, occurs."""
    asked, counted = WordQuery(query).weights(), list(map(_counted, texts))
    matched = [[term for term in asked if term in counts] for counts in counted]
    holding = Counter(chain.from_iterable(matched))
    weights = {term: asked[term] * rarity(count, len(counted)) for term, count in holding.items()}
    usual = max(sum(each.total() for each in counted), 1) / max(len(counted), 1)

    def score(counts: Counter[str], terms: list[str]) -> float:
        length = length_norm(counts.total() / usual)
        return sum(weights[term] * saturated(counts[term] / length) for term in terms)

    return [score(counts, terms) if terms else 0 for counts, terms in zip(counted, matched, strict=True)]


@lru_cache(maxsize=20_000)
def _counted(text: str) -> Counter[str]:
    return Counter(terms_in(text).split())
