"""Compares the caller's work with that in every other worktree and working copy."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, field

from symhive.base.errors import SymhiveError
from symhive.features.changes.commits import NoHistoryError
from symhive.features.changes.diff import Diff
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.features.team import conflicts
from symhive.features.team.conflicts import Changes
from symhive.runtime.call import Call
from symhive.runtime.workspaces import Workspace, others_beside, own_workspace
from symhive.snapshot.symbol import Symbol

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


async def of_own_work(call: Call, reviewed: Collection[str]) -> Conflicts:
    """For all that the caller has changed, committed or not."""
    diffs: dict[object, Diff] = {}  # a copy's own change is the same beside most others

    async def compare(own: Workspace, other: Workspace) -> list[Conflict]:
        if (start := None if own.copy and not own.shares_commits(other) else id(other)) not in diffs:
            paths = await own.paths_to_compare(other)
            diffs[start] = await own.changes(paths if len(paths) <= MAX_FILES else paths.intersection(reviewed), other)
        diff = diffs[start]
        mine = await asyncio.to_thread(lambda: conflicts.changes_by_id(diff.changes))
        return await _compared(own, other, mine, diff)

    return await _with_each(call, compare, SECONDS)


async def before_changing(call: Call, symbols: Sequence[Symbol], seconds: float = SECONDS) -> Conflicts:
    """As if the caller had changed these, signatures and all."""
    mine = conflicts.changes_by_id(SymbolChange(each, each, "signature") for each in symbols)
    return await _with_each(call, lambda own, other: _compared(own, other, mine, None), seconds)


async def _compared(own: Workspace, other: Workspace, mine: Changes, diff: Diff | None) -> list[Conflict]:
    """Without a `diff`, the change is only planned. Only the other's files that could matter are looked at."""
    signatures = conflicts.new_signatures(mine)
    paths = {(each.before or each.symbol).path for each in mine.values()}
    paths |= await other.paths_calling(conflicts.names_called_by(signatures))
    if diff and (called := await asyncio.to_thread(conflicts.newly_called_names, diff)):
        paths |= await own.call.read(lambda view: {path for name in called for path in view.defining[name]})
    their_diff = await other.changes(paths and paths & await other.paths_to_compare(own), own)
    if not their_diff.paths:
        return []
    theirs = await asyncio.to_thread(lambda: conflicts.changes_by_id(their_diff.changes))
    both = "both have changed it" if diff else "they have changed it"
    reasons = dict.fromkeys(conflicts.changed_by_both(mine, theirs), both)
    if diff and (changed := conflicts.new_signatures(theirs)):
        for symbol_id in await own.call.read(lambda view: conflicts.newly_called(view, diff, changed)):
            reasons.setdefault(symbol_id, f"you newly call it, and they have {_done_to(changed[symbol_id])}")
    if not conflicts.names_called_by(signatures).isdisjoint(conflicts.newly_called_names(their_diff)):
        to_reach = (
            signatures if diff else {symbol_id: each._replace(after=None) for symbol_id, each in signatures.items()}
        )
        for symbol_id in await other.call.read(lambda view: conflicts.newly_called(view, their_diff, to_reach)):
            done = f", and you have {_done_to(signatures[symbol_id])}" if diff else ", so keep its signature"
            reasons.setdefault(symbol_id, f"they newly call it{done}")
    return [Conflict(other.name, *each) for each in reasons.items()]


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
