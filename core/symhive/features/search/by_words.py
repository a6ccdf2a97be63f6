"""Ranks symbols against plain words.

The word index proposes candidates by their text alone. Each is then read, and scored as a weighted sum of signals.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import fsum, log

from symhive.base.deadline import checked
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking, popularity
from symhive.features.search.question import WordQuery
from symhive.features.search.texts import length_norm, saturated
from symhive.indexes.standing import is_example, is_secondary, kind_cost
from symhive.indexes.terms import parts_of, whole_of
from symhive.indexes.word_index import Fields
from symhive.indexes.words import Words
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.resolve.reference import Confidence
from symhive.snapshot.symbol import Symbol, fetched
from symhive.snapshot.view import View

CANDIDATES = 150
WEIGHTS = {
    "text": 3.5,  # how well its text matches (BM25 with weighted fields), as a share of the best candidate's
    "strength": 0.3,  # the same, not compared with any other's
    "coverage": 4.0,  # the share of the question that the symbol holds
    "phrase": 0.5,  # words that stand side by side both in the question and in the symbol
    "name": 0.5,  # the share of its name that the question holds
    "title": 3.3,  # its name, class and path hold much of the question, and the question holds much of its name
    "named": 0.4,  # the question spells its name: more if that is rare, or written as code
    "owner": 1.5,  # the question spells its class
    "path": 1.4,  # the question names its file
    "file": 0.8,  # the best `text` of any candidate in its file
    "size": 0.6,  # more happens in a longer function
    "graph": 1.0,  # many files call its name
    "kind": -5.0,  # it is not a function
    "origin": -4.5,  # it is a test or generated code; an example counts half
}
FIELD_WEIGHTS = (2.1, 2.1, 1.4, 0.7, 1.0)  # name, owner, path, doc, body
USUAL_DOC, USUAL_BODY = 30, 100  # typical lengths in terms, fixed so that a save changes no other file's scores
TELLING_RARITY = 5  # of a term that one symbol in 150 has
TYPE_COST = 0.4  # a type ranks below functions, since the behaviour that was asked about is in its methods
_ABOUT_TESTS = frozenset({"test", "spec", "fixtur", "exampl", "benchmark"})


def rank_by_words(view: View, text: str, scope: Filters, wanted: int) -> Ranking:
    words, question = Words(view), WordQuery(text)
    weights = question.weights()
    rarities = {term: rarity for term in weights if (rarity := words.rarity(term))}
    admits = scope.has_file if scope.languages or scope.paths else None
    symbols, total = words.best(
        {term: weights[term] for term in rarities}, max(CANDIDATES, wanted), scope.kinds, admits
    )
    list(fetched({each.file for each in symbols}))
    reader = _Reader(view, question, rarities)
    found = {symbol: reader.signals(symbol) for symbol in checked(symbols)}
    _compare(found)
    hits = [
        Hit(symbol, {name: WEIGHTS[name] * value for name, value in signals.items()})
        for symbol, signals in found.items()
    ]
    hits.sort(key=lambda hit: (-hit.score, hit.symbol.path, hit.symbol.index))
    return Ranking(list(_with_confidence(hits[:wanted], reader.answerable)), total, words.notes)


class _Reader:
    """Reads one symbol after another against the same question."""

    def __init__(self, view: View, question: WordQuery, rarities: Mapping[str, float]) -> None:
        self._view, self._question = view, question
        # A fairly rare term counts about 1. A rarer one counts little more, since it is often there by chance.
        self._rarities = {term: (rarity / TELLING_RARITY) ** 0.7 for term, rarity in rarities.items()}
        self._weights = {term: weight * self._rarities.get(term, 0) for term, weight in question.weights().items()}
        self._asked = {term: self._weights[term] for term, weight in question.terms.items() if weight == 1}
        unknown = sum(not weight for weight in self._asked.values())
        self.answerable = 1 - unknown / max(len(self._asked), 1)
        self._wants_source = _ABOUT_TESTS.isdisjoint(question.terms)

    def signals(self, symbol: Symbol) -> dict[str, float]:
        question, found = self._question, symbol.definition
        fields = Fields.of(symbol)
        frequencies, parts = self._frequencies(fields), parts_of(found.name)
        everything = f" {' '.join(fields)} "
        rarity = self._rarities.get
        name_share = sum(part in question.terms for part in parts) / max(len(parts), 1)
        is_callable = found.kind in CALLABLE_KINDS
        return {
            "strength": sum(self._weights[term] * saturated(count) for term, count in frequencies.items()),
            "coverage": self._share(frequencies),
            "phrase": sum(min(rarity(a, 0), rarity(b, 0)) for a, b in question.pairs if f" {a} {b} " in everything),
            "name": name_share,
            "title": (name_share * self._share(" ".join(fields[:3]).split())) ** 2,
            "named": (found.name in question.words) * rarity("".join(parts), 0) + (found.name in question.code),
            "owner": not question.words.isdisjoint(symbol.qualified_name.split(".")[:-1]),
            "path": self._weights.get(whole_of(posixpath.basename(symbol.path).partition(".")[0]), 0),
            "size": log(min(found.end_line - found.start_line + 1, 200 if is_callable else 10)),
            "graph": popularity(self._view, found.name),
            "kind": TYPE_COST if found.kind in TYPE_KINDS else _other_kind_cost(symbol),
            "origin": self._wants_source * (is_secondary(symbol) or is_example(symbol.path) / 2),
        }

    def _share(self, terms: Iterable[str]) -> float:
        """How much of the question the terms answer."""
        answered = self._asked.keys() & terms
        return fsum(self._asked[term] for term in answered) / (sum(self._asked.values()) or 1)

    def _frequencies(self, fields: Fields) -> dict[str, float]:
        doc, body = fields.doc.count(" ") / USUAL_DOC, fields.body.count(" ") / USUAL_BODY
        norms = (1, 1, 1, length_norm(doc), length_norm(body))
        frequencies: dict[str, float] = defaultdict(float)
        for field, weight, norm in zip(fields, FIELD_WEIGHTS, norms, strict=True):
            for term in filter(self._weights.__contains__, field.split()):
                frequencies[term] += weight / norm
        return frequencies


def _other_kind_cost(symbol: Symbol) -> float:
    if symbol.kind in CALLABLE_KINDS or symbol.kind == "route":
        return TYPE_COST * ("declaration" in symbol.definition.tags)
    return TYPE_COST + (1 - TYPE_COST) * kind_cost(symbol)


def _compare(found: Mapping[Symbol, dict[str, float]]) -> None:
    """Adds the signals that compare a candidate with the others."""
    best = max((signals["strength"] for signals in found.values()), default=0) or 1
    by_file: dict[str, float] = defaultdict(float)
    for symbol, signals in found.items():
        signals["text"] = signals["strength"] / best
        by_file[symbol.path] = max(by_file[symbol.path], signals["text"])
    for symbol, signals in found.items():
        signals["file"] = by_file[symbol.path]


def _with_confidence(hits: list[Hit], answerable: float) -> Iterator[Hit]:
    """Confidence falls with a hit's distance from the best, and with the share of the question that it lacks."""
    level = 1.0
    for hit in hits:
        coverage = answerable * hit.signals["coverage"] / WEIGHTS["coverage"]
        level = min(level, coverage - (hits[0].score - hit.score) / 10)
        confidence: Confidence = "high" if level > 0.85 else "medium" if level > 0.45 else "low"
        yield hit._replace(confidence=confidence)
