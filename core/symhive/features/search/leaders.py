"""The candidates that lead after a first look, and what they say about the others."""

import heapq
import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from symhive.base.deadline import in_time
from symhive.base.lazy import lazy
from symhive.features.search.asked import Asked, Candidate
from symhive.features.search.texts import length_norm, saturated
from symhive.indexes.terms import parts_of, terms_in
from symhive.indexes.word_index import doc_terms
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import Symbol

READ_FILES, READ_BYTES = 20, 300_000  # how many files are read whole, and how much of each
USUAL_FILE = 3000  # in terms
TESTS = 4
LEADERS = 6
FOLLOWED, FOLLOWED_FURTHER = 4, 3  # how many have their calls resolved, and how many of their callees
LEAST_CHANCE = 0.04  # of a symbol whose calls are worth resolving
SECOND_STEP = 0.5  # what a callee's callee gets, beside the callee's 1


class Leaders:
    def __init__(self, asked: Asked, chances: Mapping[Candidate, float]) -> None:
        """`chances` has the likeliest first, and adds up to 1."""
        self.asked, self._candidates = asked, list(chances)
        self._chances = {one.symbol: chance for one, chance in chances.items()}
        self._doc_shares: dict[Symbol, float] = {}

    @lazy
    def best_texts(self) -> dict[str, float]:
        best: dict[str, float] = defaultdict(float)
        for one in self._candidates:
            best[one.symbol.path] = max(best[one.symbol.path], self.asked.terms.score(one.strengths))
        return best

    @lazy
    def tested(self) -> dict[str, float]:
        """What the best matching tests are named after, each with the share of the title that its test holds."""
        tests = [one for one in self._candidates if is_test_path(one.symbol.path)]
        found: dict[str, float] = {}
        for place, one in enumerate(heapq.nlargest(TESTS, tests, lambda one: self.asked.terms.score(one.strengths)), 1):
            found.setdefault(subject_of(one.symbol.path), self.asked.title_terms.share(one.strengths) / place)
        return found

    @lazy
    def file_strengths(self) -> dict[str, dict[str, float]]:
        """For the leading files, each read as one text."""
        found = {}
        for file in in_time(islice(dict.fromkeys(each.file for each in self._chances), READ_FILES)):
            counts = file.content.derived(_counted_terms)
            norm = length_norm(counts.total() / USUAL_FILE)
            found[file.path] = {
                term: saturated(counts[term] / norm) for term in sorted(self.asked.wanted) if term in counts
            }
        return found

    @lazy
    def file_scores(self) -> dict[str, float]:
        return {path: self.asked.prose_terms.score(strengths) for path, strengths in self.file_strengths.items()}

    @lazy
    def callees(self) -> dict[Symbol, float]:
        """What the leaders call, and what that calls. Each gets the chances of those that call it."""
        first = self._called_by(self._chances, FOLLOWED)
        second = self._called_by(dict(first.most_common()), FOLLOWED_FURTHER)
        return {each: first[each] + SECOND_STEP * second[each] for each in (*first, *second)}

    def _called_by(self, chances: Mapping[Symbol, float], limit: int) -> Counter[Symbol]:
        graph = self.asked.view.derived(Graph)
        found: dict[Symbol, float] = defaultdict(float)
        callers = (each for each in chances if each.kind in CALLABLE_KINDS and chances[each] >= LEAST_CHANCE)
        for caller in in_time(islice(callers, limit)):
            for target in dict.fromkeys(each for call in graph.calls_in(caller) for each in call.targets):
                if target != caller and target.kind in CALLABLE_KINDS:
                    found[target] += chances[caller]
        return Counter(found)

    @lazy
    def words(self) -> dict[bytes, float]:
        """The words in the leaders' bodies, each with the chances of those that have it."""
        found: dict[bytes, float] = defaultdict(float)
        for one in self._candidates[:LEADERS]:
            for word in set(one.words) - {one.definition.name.encode()}:
                found[word] += self._chances[one.symbol]
        return found

    def doc_share(self, symbol: Symbol | None) -> float:
        if symbol and symbol not in self._doc_shares:
            self._doc_shares[symbol] = self.asked.title_terms.share(doc_terms(symbol).split())
        return self._doc_shares[symbol] if symbol else 0

    def calls_into(self, path: str) -> float:
        """The chances of the leaders that call into a file, as far as they are not in that file themselves."""
        return min(self._callees_by_file[path], 1) * max(1 - self._by_place[path], 0) ** 2

    @lazy
    def _callees_by_file(self) -> dict[str, float]:
        found: dict[str, float] = defaultdict(float)
        for symbol, chance in self.callees.items():
            found[symbol.path] += chance
        return found

    def beside(self, path: str) -> float:
        """The chances of the other files in its folder."""
        return max(self._by_place[path.rpartition("/")[0]] - self._by_place[path], 0)

    def siblings(self, symbol: Symbol) -> float:
        return max(self._by_place[symbol.path, symbol.definition.parent] - self._chances.get(symbol, 0), 0)

    @lazy
    def _by_place(self) -> dict[object, float]:
        found: dict[object, float] = defaultdict(float)
        for symbol, chance in self._chances.items():
            for place in (symbol.path.rpartition("/")[0], symbol.path, (symbol.path, symbol.definition.parent)):
                found[place] += chance
        return found


@lru_cache(maxsize=10_000)
def subject_of(path: str) -> str:
    """The term that a file is named after: `cart` for `cart.py`, and for `test_cart.py` and `CartTests.cs` too."""
    parts = parts_of(posixpath.basename(path).partition(".")[0])
    return "".join(part for part in parts if part not in ("test", "spec"))


def _counted_terms(content: Content) -> Counter[str]:
    return Counter(terms_in(content.source[:READ_BYTES]).split())
