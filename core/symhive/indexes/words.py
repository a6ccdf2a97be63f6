"""Proposes the symbols of a view that may answer some words, from the word indexes of all its segments.

The goal is the same ranking however the view is cut into segments. A segment may hold files that the view does not use,
and has its own counts of each term. So the unused files are filtered out of every search and every count, and each
term is weighed by its rarity in the whole view.
"""

import heapq
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import accumulate
from math import log
from operator import itemgetter
from typing import Any, cast

from tantivy import Occur, Query

from symhive.base.limits import MB
from symhive.indexes import word_index
from symhive.indexes.cover import cover_of
from symhive.indexes.segment import SEGMENT_BYTES, IndexPendingError, Use
from symhive.indexes.word_index import SCHEMA, searcher_of
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

HEAD_WEIGHT = 0.6
FEW_FILES = 50  # tantivy finds so many quicker one by one than as a set
QUICK_BYTES = 1 * MB  # of source, which a question indexes itself rather than wait for the indexer


def rarity(holding: int, among: int) -> float:
    """As tantivy's BM25 has it."""
    return log(1 + (among - holding + 0.5) / (holding + 0.5))


class Words:
    """Made for one question. Its counts are those of the view, whatever else the segments hold."""

    def __init__(self, view: View) -> None:
        uses = cover_of(view).uses
        missing = [use for use in uses if not use.segment.has(word_index.FOLDER)]
        awaited = [use.segment for use in missing if use.segment.awaits_pack]
        if sum(each.size for each in awaited) > QUICK_BYTES:
            raise IndexPendingError(awaited)
        # Nobody else is indexing these, so the question does. It takes on one segment's worth, and leaves the rest.
        sizes = accumulate((use.segment.size for use in missing), initial=0)
        left_out = [use for use, before in zip(missing, sizes, strict=False) if before > SEGMENT_BYTES]
        self._parts = [_Part(use) for use in uses if not any(use is each for each in left_out)]
        self._size = sum(part.size for part in self._parts)
        self._holding: dict[tuple[str, str], int] = {}
        files = sum(len(use.used) for use in left_out)
        self.notes = (f"{files} files are still being indexed, and were not searched by words.",) if files else ()

    def rarity(self, term: str, field: str = "all") -> float:
        """0 for a term that no symbol has."""
        return rarity(holding, self._size) if (holding := self._holders(field, term)) else 0

    def share_in_names(self, term: str) -> float:
        """Of the symbols that have the term, the share that have it in their name, their class or their path."""
        return self._holders("head", term) / max(self._holders("all", term), 1)

    def _holders(self, field: str, term: str) -> int:
        if (field, term) not in self._holding:
            self._holding[field, term] = sum(part.holding(field, term) for part in self._parts)
        return self._holding[field, term]

    def best(
        self,
        weights: Mapping[str, float],
        limit: int,
        kinds: Collection[str],
        admits: Callable[[File], bool] | None,
        source_only: bool = False,
    ) -> tuple[list[Symbol], int]:
        """Roughly the best symbols for the terms, and how many have any of them."""
        wanted = {
            (field, term): weight * boost * self.rarity(term, field)
            for term, weight in weights.items()
            for field, boost in (("all", 1), ("head", HEAD_WEIGHT))
        }
        found = [part.best(wanted, limit, kinds, admits, source_only) for part in self._parts]
        best = heapq.nlargest(limit, (each for scored, _ in found for each in scored), key=itemgetter(0))
        return [symbol for _, symbol in best], sum(total for _, total in found)


class _Part:
    """One segment, less the files that the view does not use."""

    def __init__(self, use: Use) -> None:
        self._files, self._searcher = use.files, searcher_of(use.segment)
        unused = [] if all(use.files) else [number for number, file in enumerate(use.files) if not file]
        self._unused = _among(unused) if unused else None
        self.size = self._searcher.num_docs - (self._count(self._unused) if self._unused else 0)

    def holding(self, field: str, term: str) -> int:
        count = self._searcher.doc_freq(field, term)
        if count and self._unused:
            count -= self._count(Query.boolean_query([(Occur.Must, _term(field, term)), (Occur.Must, self._unused)]))
        return count

    def best(
        self,
        wanted: Mapping[tuple[str, str], float],
        limit: int,
        kinds: Collection[str],
        admits: Callable[[File], bool] | None,
        source_only: bool,
    ) -> tuple[list[tuple[float, Symbol]], int]:
        searcher = self._searcher
        # tantivy weighs a term by its rarity in this segment. Dividing by that makes all segments' scores comparable.
        terms = [
            (Occur.Should, Query.boost_query(_term(*each), weight / rarity(count, searcher.num_docs)))
            for each, weight in wanted.items()
            if weight and (count := searcher.doc_freq(*each))
        ]
        if not terms:
            return [], 0
        clauses = [(Occur.Must, Query.boolean_query(terms)), *self._filters(kinds, admits)]
        if source_only:
            clauses.append((Occur.MustNot, Query.term_query(SCHEMA, "secondary", True, "basic")))
        found: Any = searcher.search(Query.boolean_query(clauses), max(limit, 1), weight_by_field="prior")
        addresses = [address for _, address in found.hits]
        numbers, indexes = (cast(list[int], searcher.fast_field_values(each, addresses)) for each in ("file", "index"))
        symbols = (
            Symbol(cast(File, self._files[number]), index) for number, index in zip(numbers, indexes, strict=True)
        )
        return [(score, symbol) for (score, _), symbol in zip(found.hits, symbols, strict=True)], found.count

    def _filters(self, kinds: Collection[str], admits: Callable[[File], bool] | None) -> Iterator[tuple[Occur, Query]]:
        if kinds:
            yield Occur.Must, Query.const_score_query(Query.term_set_query(SCHEMA, "kind", list(kinds)), 0)
        if admits:
            numbers = [number for number, file in enumerate(self._files) if file and admits(file)]
            yield Occur.Must, Query.const_score_query(_among(numbers), 0)
        elif self._unused:
            yield Occur.MustNot, self._unused

    def _count(self, query: Query) -> int:
        found: Any = self._searcher.search(query, 1)
        return int(found.count)


def _among(numbers: list[int]) -> Query:
    if not 0 < len(numbers) <= FEW_FILES:
        return Query.term_set_query(SCHEMA, "file", numbers)
    return Query.boolean_query([(Occur.Should, Query.term_query(SCHEMA, "file", each, "basic")) for each in numbers])


def _term(field: str, term: str) -> Query:
    return Query.term_query(SCHEMA, field, term, "freq")
