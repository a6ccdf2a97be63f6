"""BM25, and with it a ranker for short texts that are in no index."""

from collections import Counter
from collections.abc import Sequence
from math import log

from symhive.search.question import Question
from symhive.search.terms import terms_in

SATURATION, LENGTH_EFFECT = 1.5, 0.75


def rarity(holding: int, among: int) -> float:
    return log(1 + (among - holding + 0.5) / (holding + 0.5))


def length_norm(relative_length: float) -> float:
    return 1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length


def saturated(frequency: float) -> float:
    """From 0 to 1: each further mention says less."""
    return frequency / (frequency + SATURATION)


def score_texts(query: str, texts: Sequence[str]) -> list[float]:
    """One score for each text. It is 0 where no word of the query, or of like meaning, occurs."""
    counted = [Counter(terms_in(text).split()) for text in texts]
    usual = max(sum(each.total() for each in counted), 1) / max(len(counted), 1)
    weights = {
        term: weight * rarity(sum(term in each for each in counted), len(counted))
        for term, weight in Question(query).weights().items()
    }

    def score(counts: Counter[str]) -> float:
        length = length_norm(counts.total() / usual)
        return sum(weight * saturated(counts[term] / length) for term, weight in weights.items())

    return [score(each) for each in counted]
