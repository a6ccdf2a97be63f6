"""One question, weighed against one repository, and each symbol that is read against it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from math import fsum

from symhive.base.lazy import lazy
from symhive.features.search.mentions import Mentions
from symhive.features.search.question import WordQuery
from symhive.features.search.report import Report
from symhive.features.search.texts import length_norm, saturated
from symhive.features.search.thesaurus import synonyms
from symhive.indexes.standing import is_example, is_secondary
from symhive.indexes.terms import parts_of, whole_of, words_in
from symhive.indexes.word_index import Fields, own_source
from symhive.indexes.words import Words
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

MAX_TERMS, MAX_WEIGHED = 70, 2000  # of each part. The rarest are kept, wherever they stand.
LEAD_WEIGHT, WHOLE_WEIGHT = 0.7, 0.5  # beside the title's 1
FIELD_WEIGHTS = (2.1, 2.1, 1.4, 0.7, 1.0)  # name, owner, path, doc, body
USUAL_DOC, USUAL_BODY = 30, 100  # typical lengths in terms, fixed so that a save changes no other file's scores
TELLING_RARITY = 5  # of a term that one symbol in 150 has
LEAST_TOPIC = 0.2  # of its weight, for a term that no name has: an error message is made of those
RUN_LENGTH = 4  # so many words in a row are a quotation
_ABOUT_TESTS = frozenset({"test", "spec", "fixtur", "benchmark"})


class Terms(dict[str, float]):
    """Terms with their weights."""

    def of(self, terms: Iterable[str]) -> float:
        return fsum(map(self.__getitem__, self.keys() & terms))

    def share(self, terms: Iterable[str]) -> float:
        return self.of(terms) / self._total

    def score(self, strengths: Mapping[str, float]) -> float:
        return sum(self[term] * strength for term, strength in strengths.items() if term in self)

    @lazy
    def _total(self) -> float:
        return sum(self.values()) or 1


class Asked:
    def __init__(self, view: View, words: Words, report: Report) -> None:
        self.view, self._words, self.report = view, words, report
        self.mentions = Mentions(view, report)
        self.title = WordQuery(report.title, report.is_long)
        self.prose = WordQuery(report.prose, is_report=True) if report.is_long else self.title
        self.whole = WordQuery(report.whole, is_report=True) if report.is_long else self.title
        self.wants_tests = not (report.is_long or _ABOUT_TESTS.isdisjoint(self.title.terms))
        self.wants_examples = self.wants_tests or (not report.is_long and "exampl" in self.title.terms)
        self.title_weights = self._rarest(self.title.weights())
        self.weights = Counter(self.title_weights) if report.is_long else self.title_weights
        if report.is_long:
            for part, share in ((WordQuery(report.lead, is_report=True), LEAD_WEIGHT), (self.whole, WHOLE_WEIGHT)):
                self.weights.update({term: share * weight for term, weight in self._rarest(part.terms).items()})
        self.terms = self._by_rarity(self.weights)
        self.title_terms = self._by_rarity({term: weight for term, weight in self.title.terms.items() if weight >= 1})
        self.prose_terms = self._by_rarity(self._rarest(self.prose.terms))
        self.wanted = frozenset(self.terms.keys() | self.prose_terms.keys())
        unknown = sum(not weight for weight in self.title_terms.values())
        self.answerable = 1 - unknown / max(len(self.title_terms), 1)

    def rarity(self, term: str) -> float:
        """A fairly rare term counts about 1. A rarer one counts little more, since it is often there by chance."""
        return float((self._words.rarity(term) / TELLING_RARITY) ** 0.7)

    def _rarest(self, weights: Mapping[str, float]) -> dict[str, float]:
        rarity = self._words.rarity
        known = filter(rarity, heapq.nlargest(MAX_WEIGHED, weights, key=weights.__getitem__))
        return {term: weights[term] for term in heapq.nlargest(MAX_TERMS, known, lambda it: weights[it] * rarity(it))}

    def _by_rarity(self, weights: Mapping[str, float]) -> Terms:
        return Terms({term: weight * self.rarity(term) for term, weight in weights.items()})

    @lazy
    def rare_terms(self) -> Terms:
        return Terms({term: weight * self._words.rarity(term) ** 2 for term, weight in self.weights.items()})

    @lazy
    def topics(self) -> dict[str, float]:
        """A term that this repository has in its names is a subject. One that only its comments have is English."""
        share = self._words.share_in_names
        return {term: weight * max(share(term) ** 0.3, LEAST_TOPIC) for term, weight in self.weights.items()}

    @lazy
    def topic_terms(self) -> Terms:
        return Terms({term: weight * self._words.rarity(term) for term, weight in self.topics.items()})

    @lazy
    def synonyms(self) -> Terms:
        return self._by_rarity(dict.fromkeys(self.title.synonyms, 1))

    @lazy
    def rewordings(self) -> list[tuple[str, set[str], float]]:
        """Each term of the title, with its synonyms and abbreviations, and its share of the title."""
        # A word that the repository lacks is the likeliest to have been put differently.
        weights = {term: self.rarity(term) or 1 for term in islice(self.title_terms, MAX_TERMS)}
        total = sum(weights.values())
        return [
            (term, {*map(whole_of, synonyms(term)), *(term[:end] for end in range(3, len(term)))}, weight / total)
            for term, weight in weights.items()
        ]

    @lazy
    def phrases(self) -> dict[str, float]:
        return {f" {a} {b} ": min(self.rarity(a), self.rarity(b)) for a, b in self.title.pairs}

    @lazy
    def long_title_terms(self) -> list[tuple[str, float]]:
        return [(term, weight) for term, weight in self.title_terms.items() if len(term) > 3]

    @lazy
    def opening(self) -> Terms:
        return Terms({term: weight / (1 + 0.3 * at) for at, (term, weight) in enumerate(self.title_terms.items())})

    @lazy
    def spellings(self) -> dict[bytes, float]:
        """The title's words, unstemmed, each with its share of the title."""
        words = (word for word in sorted(self.title.words) if whole_of(word) in self.title_terms)
        rarities = {word.encode().lower(): self.rarity(whole_of(word)) for word in words}
        total = sum(rarities.values()) or 1
        return {word: rarity / total for word, rarity in rarities.items()}

    @lazy
    def identifiers(self) -> dict[bytes, float]:
        """The words that it writes as code, by their rarity."""
        code = sorted(word for word in self.whole.code if len(word) > 2)[:MAX_WEIGHED]
        return {word.encode(): self._words.rarity(whole_of(word)) ** 2 for word in code}

    @lazy
    def runs(self) -> set[tuple[bytes, ...]]:
        return set(runs_in(words_in(self.report.whole.encode())))


def runs_in(words: list[bytes]) -> Iterable[tuple[bytes, ...]]:
    return zip(*(words[start:] for start in range(RUN_LENGTH)), strict=False)


class Candidate:
    def __init__(self, asked: Asked, symbol: Symbol) -> None:
        self.symbol, self.definition, self.fields = symbol, symbol.definition, Fields.of(symbol)
        self.name_parts = parts_of(self.definition.name)
        self.owners = symbol.qualified_name.split(".")[:-1]
        self.terms = [field.split() for field in self.fields]
        self.head = {term for field in self.terms[:3] for term in field}
        is_unwanted_example = not asked.wants_examples and is_example(symbol.path)
        self.origin = 1 if not asked.wants_tests and is_secondary(symbol) else is_unwanted_example / 2
        doc, body = self.fields.doc.count(" ") / USUAL_DOC, self.fields.body.count(" ") / USUAL_BODY
        norms = (1, 1, 1, length_norm(doc), length_norm(body))
        frequencies: dict[str, float] = defaultdict(float)
        for terms, weight, norm in zip(self.terms, FIELD_WEIGHTS, norms, strict=True):
            for term in filter(asked.wanted.__contains__, terms):
                frequencies[term] += weight / norm
        # From 0 to 1 for each term of the question that it has, as in BM25 with weighted fields.
        self.strengths = {term: saturated(frequency) for term, frequency in frequencies.items()}

    @lazy
    def text(self) -> str:
        """All its terms, each between spaces."""
        return f" {' '.join(self.fields)} "

    @lazy
    def source(self) -> bytes:
        return b" ".join(own_source(self.symbol))

    @lazy
    def words(self) -> list[bytes]:
        return words_in(self.source)
