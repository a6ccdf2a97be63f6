"""What a change to some symbols can reach: their users, the users of those, and so on, nearest first."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from symhive.base.deadline import time_is_up
from symhive.features.analysis.uses import accounts_of, only_points
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.account import Account, leftovers_in
from symhive.resolve.accounting import by_line
from symhive.resolve.dispatch import CallGroup, Groups, calls_of
from symhive.resolve.graph import Graph
from symhive.resolve.limits import MAX_AFFECTED
from symhive.resolve.reference import Confidence, Leftover, Reference, Via
from symhive.snapshot.origin import is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol

FIRST_BATCH = 200

Link = Literal["calls", "uses", "links to", "calls through a base", "overrides", "contains"]


class Affected(NamedTuple):
    file: File
    symbol: Symbol | None  # `None`: the file's top-level code
    line: int
    depth: int
    link: Link
    cause: Symbol
    confidence: Confidence  # of the weakest step on the way
    boundary: Via | None = None  # that the last step crosses

    @property
    def is_test(self) -> bool:
        return is_test(self.symbol) if self.symbol else is_test_path(self.file.path)


class Impact(NamedTuple):
    affected: list[Affected]  # nearest first
    followed: dict[Symbol, Account]  # those whose uses were looked for, the changed ones first
    is_exhausted: bool  # no use that could be found was left beyond the depth, the limit or the deadline
    is_out_of_time: bool


class _Cause(NamedTuple):
    symbol: Symbol
    depth: int
    confidence: Confidence


def impact_of(graph: Graph, changed: Iterable[Symbol], max_depth: int) -> Impact:
    """When the question's time is up, it gives what it has found."""
    pending = deque(_Cause(each, 0, "high") for each in changed)
    seen: set[Symbol | File] = {each.symbol for each in pending}
    pointing: set[Symbol | File] = set()  # these do not run a handler, so their callers are not affected
    seen_groups: set[CallGroup] = set()
    found: list[Affected] = []
    followed: dict[Symbol, Account] = {}
    skipped: set[str] = set()
    is_out_of_time = False
    while pending and pending[0].depth < max_depth and len(found) < MAX_AFFECTED and not is_out_of_time:
        # Symbols are looked up in batches, so that a file is decoded once for many of them.
        batch = [each.symbol for each in islice(pending, _batch_size(found, followed)) if each.depth < max_depth]
        accounts, dispatched = accounts_of(graph, batch, skipped), graph.arriving_at(batch, skipped)
        for account, groups in zip(accounts, dispatched, strict=True):
            if len(found) >= MAX_AFFECTED:
                break
            cause, depth, so_far = pending.popleft()
            followed[cause] = account
            unseen = {group: calls for group, calls in groups.items() if group not in seen_groups}
            seen_groups.update(unseen)
            for file, symbol, line, link, step, boundary in _links(graph, cause, account, unseen, depth == 0):
                if (symbol or file) not in seen and (link != "links to" or (symbol or file) not in pointing):
                    (pointing if link == "links to" else seen).add(symbol or file)
                    confidence = step if so_far == "high" else so_far
                    found.append(Affected(file, symbol, line, depth + 1, link, cause, confidence, boundary))
                    if symbol is not None and link != "links to":
                        pending.append(_Cause(symbol, depth + 1, confidence))
        is_out_of_time = bool(skipped or (pending and pending[0].depth < max_depth and time_is_up()))
    is_exhausted = not is_out_of_time and all(is_test(each.symbol) for each in pending)
    return Impact(found, followed, is_exhausted, is_out_of_time)


def _batch_size(found: Sequence[Affected], followed: dict[Symbol, Account]) -> int:
    """About as many as it takes to reach `MAX_AFFECTED` at the rate so far, since work past that is wasted."""
    if len(followed) < FIRST_BATCH:
        return FIRST_BATCH
    indirect = sum(each.depth > 1 for each in found)
    return max(FIRST_BATCH, (MAX_AFFECTED - len(found)) * len(followed) // (indirect + 1))


def _links(
    graph: Graph, cause: Symbol, account: Account, through_bases: Groups, is_changed: bool
) -> Iterator[tuple[File, Symbol | None, int, Link, Confidence, Via | None]]:
    for each in users_in(account):
        link: Link = "links to" if only_points(graph.view, each) else "calls" if each.usage == "call" else "uses"
        yield each.file, each.source, each.line, link, each.confidence, each.via
    for each in calls_of(through_bases):
        yield each.file, each.source, each.line, "calls through a base", "medium", None
    for heir in graph.hierarchy.overriders(cause) if is_changed else ():
        yield heir.file, heir, heir.definition.line, "overrides", "high", None
    if (outer := cause.parent) is not None and outer.kind in CALLABLE_KINDS:
        yield outer.file, outer, cause.definition.line, "contains", "high", None


def users_in(account: Account) -> list[Reference]:
    """A symbol's calls, and every other use that is bound to it, such as passing a function by name."""
    return [each for each in account.references if each.usage in ("call", "use", "inherit")]


def leftovers_of(accounts: Sequence[Account]) -> list[Leftover]:
    """The lines that may use any of these symbols and were not followed, one leftover for each line."""
    return by_line(leftovers_in(accounts), (each for account in accounts for each in account.references))
