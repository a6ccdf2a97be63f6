"""What a change to some symbols can reach."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.accounting import by_line
from symhive.resolve.graph import Graph
from symhive.resolve.limits import MAX_AFFECTED
from symhive.resolve.reference import Confidence, Leftover, Reference
from symhive.snapshot.origin import is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol

Link = Literal["calls", "uses", "calls through a base", "overrides", "contains"]


class Affected(NamedTuple):
    file: File
    symbol: Symbol | None  # `None`: the file's top-level code
    line: int
    depth: int
    link: Link
    cause: Symbol
    confidence: Confidence  # of the weakest step on the way

    @property
    def is_test(self) -> bool:
        return is_test(self.symbol) if self.symbol else is_test_path(self.file.path)


class Impact(NamedTuple):
    affected: list[Affected]  # nearest first
    followed: list[Symbol]  # those whose uses were looked for, the changed ones first
    is_exhausted: bool  # no known use lies beyond the depth or the limit


def impact_of(graph: Graph, changed: Iterable[Symbol], max_depth: int) -> Impact:
    pending: deque[tuple[Symbol, int, Confidence]] = deque((each, 0, "high") for each in changed)
    seen: set[Symbol | File] = {each for each, _, _ in pending}
    found: list[Affected] = []
    followed: list[Symbol] = []
    while pending and pending[0][1] < max_depth and len(found) < MAX_AFFECTED:
        cause, depth, so_far = pending.popleft()
        followed.append(cause)
        for file, symbol, line, link, step in _links(graph, cause, depth == 0):
            if (symbol or file) not in seen:
                seen.add(symbol or file)
                confidence = step if so_far == "high" else so_far
                found.append(Affected(file, symbol, line, depth + 1, link, cause, confidence))
                if symbol is not None:
                    pending.append((symbol, depth + 1, confidence))
    return Impact(found, followed, is_exhausted=all(is_test(each) for each, _, _ in pending))


def _links(
    graph: Graph, cause: Symbol, is_changed: bool
) -> Iterator[tuple[File, Symbol | None, int, Link, Confidence]]:
    for each in users_of(graph, cause):
        yield each.file, each.source, each.line, "calls" if each.usage == "call" else "uses", each.confidence
    for each in graph.calls_through_bases(cause):
        yield each.file, each.source, each.line, "calls through a base", "medium"
    for heir in graph.hierarchy.overriders(cause) if is_changed else ():
        yield heir.file, heir, heir.definition.line, "overrides", "high"
    if (outer := cause.parent) is not None and outer.kind in CALLABLE_KINDS:
        yield outer.file, outer, cause.definition.line, "contains", "high"


def users_of(graph: Graph, symbol: Symbol) -> list[Reference]:
    """Its calls and every other use that is bound to it, as of a function passed by name."""
    return [each for each in graph.account(symbol).references if each.usage in ("call", "use", "inherit")]


def leftovers_of(graph: Graph, symbols: Iterable[Symbol]) -> list[Leftover]:
    """The lines that may use any of these and were not followed, one leftover for each."""
    accounts = [graph.account(each) for each in symbols]
    leftovers = {each for account in accounts for each in account.leftovers}
    return by_line(leftovers, (each for account in accounts for each in account.references))
