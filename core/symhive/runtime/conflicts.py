"""Compares the caller's work with that in every other worktree and working copy."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence, Set
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct, field

from symhive.base.errors import SymhiveError
from symhive.features.changes.commits import NoHistoryError
from symhive.features.changes.diff import Diff
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.team import conflicts
from symhive.features.team.conflicts import Changes
from symhive.runtime.call import Call
from symhive.runtime.workspaces import Workspace, others_beside, own_workspace, worktree
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

SECONDS = 5
AT_ONCE = 4
MAX_FILES = 500  # of one side's change. Past it, only the files under review are compared
NAMES_SHOWN = 5


class Conflict(Struct):
    other: str = field(name="with")
    symbol_id: str
    reason: str


def conflict_lines(found: Sequence[Conflict], limit: int) -> Iterator[str]:
    for each in found[:limit]:
        yield f"CONFLICT with {each.other} over {each.symbol_id.rpartition('#')[0]}: {each.reason}"
    if len(found) > limit:
        yield f"{len(found) - limit} more conflicts"


class Conflicts(NamedTuple):
    found: list[Conflict]
    notes: list[str]


class _Work(NamedTuple):
    """One side's change."""

    place: Workspace
    diff: Diff | None  # `None`: it is only planned
    changes: Changes
    signatures: Changes  # those after which calls must change
    called: Set[str] = frozenset()  # the names in its new calls

    @classmethod
    async def of(cls, place: Workspace, diff: Diff) -> "_Work":
        def read() -> "_Work":
            changes = conflicts.changes_in(diff)
            return cls(place, diff, changes, conflicts.new_signatures(changes), conflicts.newly_called_names(diff))

        work = await asyncio.to_thread(read)
        if not (types := conflicts.types_with_other_fields(diff)):
            return work
        # A lazy result, so that its files are not checked against the disk as those of an answer are.
        rebuilt = await place.call.read(lambda view: iter(conflicts.built_otherwise(view, diff, types)))
        return work._replace(signatures={**work.signatures, **conflicts.changes_by_id(rebuilt)})

    async def newly_calls(self, signatures: Changes) -> list[str]:
        found: list[str] = []
        if (diff := self.diff) is None or not diff.paths:
            return found
        if not self.called.isdisjoint(conflicts.names_called_by(signatures)):
            found += await self.place.call.read(lambda view: conflicts.newly_called(view, diff, signatures))
        if routes := conflicts.lost_routes(signatures):
            found += await self.place.call.read(lambda view: conflicts.newly_requested(view, diff, routes))
        return found


async def of_own_work(call: Call, reviewed: Collection[str]) -> Conflicts:
    """For all that the caller has changed, committed or not."""
    works: dict[object, _Work] = {}  # a copy's own change is the same beside most others

    async def compare(own: Workspace, other: Workspace) -> list[Conflict]:
        if (start := None if own.copy and not own.shares_commits(other) else id(other)) not in works:
            paths = await own.paths_to_compare(other)
            diff = await own.changes(paths if len(paths) <= MAX_FILES else paths.intersection(reviewed), other)
            works[start] = await _Work.of(own, diff)
        return await _compared(works[start], other)

    return await _with_each(call, compare, SECONDS)


async def before_changing(call: Call, symbols: Sequence[Symbol], seconds: float = SECONDS) -> Conflicts:
    """As if the caller had changed these, signatures and all."""
    changes = conflicts.changes_by_id(SymbolChange(each, each, "signature") for each in symbols)
    # Nobody can have a signature already that is not written yet, so for calls it is as if the symbols were removed.
    signatures = {key: each._replace(after=None) for key, each in conflicts.new_signatures(changes).items()}
    return await _with_each(call, lambda own, other: _compared(_Work(own, None, changes, signatures), other), seconds)


async def in_project(call: Call) -> tuple[list[tuple[str, Conflict]], bool]:
    """For an onlooker: each pair's conflicts with the name of the side that is called "you", and whether that is all.

    Only symbols of the published code are named, since a working copy's own are private.
    """
    published = worktree(call, call.repo)
    places = [published] * bool(call.repo.source.root) + await others_beside(published)
    found: list[tuple[str, Conflict]] = []
    waiting = list(combinations(places, 2))
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            for own, other in list(waiting):
                with suppress(SymhiveError):  # its message may name the other's files
                    with suppress(NoHistoryError):
                        if len(paths := await own.paths_to_compare(other)) > MAX_FILES:
                            continue
                        mine = await _Work.of(own, await own.changes(paths, other))
                        found += [(own.name, each) for each in await _compared(mine, other)]
                    waiting.remove((own, other))
    shown = await published.call.read(lambda view: [each for each in found if _defines(view, each[1].symbol_id)])
    return shown, not waiting and len(shown) == len(found)


def _defines(view: View, symbol_id: str) -> bool:
    path, local_id = split_id(symbol_id, view.files)
    return path in view.files and local_id in view.files[path].content.local_ids


async def _compared(mine: _Work, other: Workspace) -> list[Conflict]:
    """Each symbol is named once, with the first reason that holds."""
    theirs = await _work_near(mine, other)
    both = "both have changed it" if mine.diff else "they have changed it"
    reasons = dict.fromkeys(await asyncio.to_thread(conflicts.changed_by_both, mine.changes, theirs.changes), both)
    for each in await mine.newly_calls(theirs.signatures):
        reasons.setdefault(each, f"you newly call it, and they have {_done_to(theirs.signatures[each])}")
    for each in await theirs.newly_calls(mine.signatures):
        done = f"and you have {_done_to(mine.signatures[each])}" if mine.diff else "so keep its signature"
        reasons.setdefault(each, f"they newly call it, {done}")
    return [Conflict(other.name, *each) for each in reasons.items()]


async def _work_near(mine: _Work, other: Workspace) -> _Work:
    """The other's change in just the files that could matter: those that mine changes, breaks or newly calls."""
    own = mine.place
    paths = {(each.before or each.symbol).path for each in mine.changes.values()}
    paths |= await other.paths_calling(conflicts.names_called_by(mine.signatures))
    if mine.called:
        paths |= await own.call.read(lambda view: conflicts.paths_within_reach(view, mine.called))
    changed = paths and await other.paths_to_compare(own)
    may_request = conflicts.lost_routes(mine.signatures) and len(changed) <= MAX_FILES  # no name leads to a request
    diff = await other.changes(changed if may_request else paths & changed, own)
    return await _Work.of(other, diff) if diff.paths else _Work(other, diff, {}, {})


def _done_to(change: SymbolChange) -> str:
    return "changed its signature" if change.fate == "modified" else f"{change.fate} it"


async def _with_each(
    call: Call, compare: Callable[[Workspace, Workspace], Awaitable[list[Conflict]]], seconds: float
) -> Conflicts:
    """One that could not be compared is named, since its silence would pass for "no conflict"."""
    own = await own_workspace(call)
    others = await others_beside(own) if own else []
    found: dict[int, list[Conflict]] = {}
    waiting = iter(enumerate(others))

    async def work() -> None:
        for number, other in waiting:
            assert own
            with suppress(SymhiveError):  # its message may name the other's files
                try:
                    found[number] = await compare(own, other)
                except NoHistoryError:
                    found[number] = []

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(work() for _ in others[:AT_ONCE]))
    missed = sorted({other.name for number, other in enumerate(others) if number not in found})
    more = f" and {len(missed) - NAMES_SHOWN} more" * (len(missed) > NAMES_SHOWN)
    notes = [f"Conflicts with {', '.join(missed[:NAMES_SHOWN])}{more} could not be looked for."] if missed else []
    return Conflicts([each for number in sorted(found) for each in found[number]], notes)
