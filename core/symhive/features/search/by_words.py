"""Ranks symbols against plain words, from a short question to a whole bug report.

The word index proposes candidates by their text, and the question adds those that it points at. Each is read, and
scored as a weighted sum of signals. The best of them then get a second look, together with what they call.
"""

import heapq
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from math import exp
from typing import TypeVar

from symhive.base.deadline import checked
from symhive.features.search.asked import Asked, Candidate
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.features.search.leaders import Leaders
from symhive.features.search.report import Report
from symhive.features.search.signals import Signal
from symhive.features.search.signals.first_look import FIRST, coverage
from symhive.features.search.signals.second_look import SECOND
from symhive.indexes.words import Words
from symhive.resolve.reference import Confidence
from symhive.snapshot.symbol import Symbol, fetched
from symhive.snapshot.view import View

CANDIDATES = {"question": 110, "report": 150}
BY_TITLE, CALLEES = 60, 30
SHORTLIST = {"question": 50, "report": 100}
SURE, LIKELY = 0.8, 0.05  # the chance, for a report, from which a hit has high or medium confidence
SOME_OF_TITLE = 0.2

Weights = Mapping[str, float]
Measured = dict[Candidate, dict[str, float]]
T = TypeVar("T")


@cache
def fitted_weights() -> dict[str, dict[str, float]]:
    """For a `question`, and for a `report`."""
    return dict(json.loads((files(__package__) / "weights.json").read_text(encoding="utf-8")))


def rank_by_words(view: View, text: str, scope: Filters, wanted: int) -> Ranking:
    words = Words(view)
    asked = Asked(view, words, Report(text))
    weights = fitted_weights()[asked.report.kind]
    measured, total = measure(asked, words, scope, wanted, weights)
    scores = _scores(measured, weights)
    levels = _by_chance(asked, scores) if asked.report.is_long else _by_coverage(asked, scores)
    hits = [
        Hit(one.symbol, {name: weights[name] * value for name, value in measured[one].items()}, confidence)
        for one, confidence in zip(list(scores)[:wanted], levels, strict=False)
    ]
    return Ranking(hits, max(total, len(scores)), words.notes)


def measure(asked: Asked, words: Words, scope: Filters, wanted: int, weights: Weights) -> tuple[Measured, int]:
    """The value of each signal for each candidate, and how many symbols have any term of the question."""
    symbols, total = _proposed(asked, words, scope, max(CANDIDATES[asked.report.kind], wanted))
    first = _Stage(asked, FIRST, weights)
    measured = first.measure(_read(asked, symbols, scope))
    chances = _chances(_scores(measured, weights))
    leaders, shortlist = Leaders(asked, chances), list(chances)[: SHORTLIST[asked.report.kind]]
    if weights.get("called"):
        callees = heapq.nlargest(CALLEES, leaders.callees, key=leaders.callees.__getitem__)
        measured |= first.measure(_read(asked, [each for each in callees if each not in symbols], scope))
        shortlist += [one for one in measured if one.symbol in callees and one not in shortlist]
    for one, values in _Stage(leaders, SECOND, weights).measure(shortlist).items():
        measured[one] |= values
    return measured, total


def _proposed(asked: Asked, words: Words, scope: Filters, limit: int) -> tuple[dict[Symbol, None], int]:
    admits = scope.has_file if scope.languages or scope.paths else None
    if not asked.report.is_long:
        found, total = words.best(asked.weights, limit, scope.kinds, admits)
    else:
        # A report's example reads like a test, so tests would take every place if they were let in here.
        found, total = words.best(asked.topics, limit, scope.kinds, admits, source_only=True)
        by_title, holding = words.best(asked.title_weights, max(BY_TITLE, limit - len(found)), scope.kinds, admits)
        found, total = found + by_title, max(total, holding)
    names = [*sorted(asked.title.code), *sorted(asked.prose.code), *sorted(asked.whole.code)]
    return dict.fromkeys([*found, *asked.mentions.symbols(dict.fromkeys(names))]), total


def _read(asked: Asked, symbols: Iterable[Symbol], scope: Filters) -> list[Candidate]:
    admitted = [each for each in symbols if scope.has_file(each.file)]
    list(fetched({each.file for each in admitted}))
    return [Candidate(asked, each) for each in checked(admitted) if scope.has_kind(each.kind)]


class _Stage:
    """Measures candidates. The first ones that it is given set the scale of each relative signal."""

    def __init__(self, context: T, signals: Mapping[str, Signal[T]], weights: Weights) -> None:
        self._context = context
        self._signals = {name: each for name, each in signals.items() if name in weights}
        self._scales: dict[str, float] = {}

    def measure(self, candidates: list[Candidate]) -> Measured:
        measured: Measured = {one: {} for one in candidates}
        for name, signal in checked(self._signals.items()):
            values = [signal.measure(self._context, one) for one in candidates]
            if signal.is_relative:
                of_source = (value for one, value in zip(candidates, values, strict=True) if not one.origin)
                best = self._scales.setdefault(name, max(of_source, default=0) or max(values, default=0) or 1)
                values = [min(value / best, 1) for value in values]
            for found, value in zip(measured.values(), values, strict=True):
                found[name] = value
        return measured


def _scores(measured: Measured, weights: Weights) -> dict[Candidate, float]:
    """The best first."""
    scores = {one: sum(weights[name] * value for name, value in values.items()) for one, values in measured.items()}
    return dict(sorted(scores.items(), key=lambda each: (-each[1], each[0].symbol.path, each[0].symbol.index)))


def _chances(scores: Mapping[Candidate, float]) -> dict[Candidate, float]:
    """The weights are fitted so that a score is the logarithm of the odds that its symbol is the one."""
    best = max(scores.values(), default=0)
    odds = {one: exp(score - best) for one, score in scores.items()}
    total = sum(odds.values())
    return {one: each / total for one, each in odds.items()}


def _by_chance(asked: Asked, scores: Mapping[Candidate, float]) -> Iterator[Confidence]:
    """A chance only compares the candidates, and the best of a bad lot has a high one. So it takes evidence too."""
    chances = _chances(scores)
    likely = [one for one, chance in chances.items() if chance > LIKELY]
    is_grounded = any(
        _is_pointed_at(asked, one) or asked.answerable * coverage(asked, one) > SOME_OF_TITLE for one in likely
    )
    for one, chance in chances.items():
        if chance > SURE and _is_pointed_at(asked, one):
            yield "high"
        else:
            yield "medium" if chance > LIKELY and is_grounded else "low"


def _is_pointed_at(asked: Asked, one: Candidate) -> bool:
    mentions = asked.mentions
    return one.symbol in mentions.frames or one.symbol in mentions.lines or one.definition.name in asked.prose.code


def _by_coverage(asked: Asked, scores: Mapping[Candidate, float]) -> Iterator[Confidence]:
    """Confidence falls with a hit's distance from the best, and with the share of the question that it lacks."""
    level, best = 1.0, max(scores.values(), default=0)
    for one, score in scores.items():
        level = min(level, asked.answerable * coverage(asked, one) - (best - score) / 10)
        yield "high" if level > 0.85 else "medium" if level > 0.45 else "low"
