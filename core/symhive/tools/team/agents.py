"""Who is working in a project."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from symhive.base.errors import InvalidError, NotFoundError, SymhiveError
from symhive.base.wording import counted
from symhive.features.changes.diff import twin_in
from symhive.runtime import history
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.conflicts import MAX_FILES
from symhive.runtime.workspaces import working_copy, worktree
from symhive.store import copies
from symhive.store.team import claims, members
from symhive.store.team.members import Member, Presence
from symhive.tools.change_rows import listed
from symhive.tools.dispatching import Served, after_answer
from symhive.tools.registry import tool
from symhive.tools.team.words import THEIRS, minutes_from_now, quoted

ACTIVE_SECONDS = 600
NOTE_SECONDS = 20  # between two notes of one agent's presence
MAX_NOTED = 10_000
SHOWN = {Detail.SOURCE: 15, Detail.SIGNATURE: 5, Detail.NAME: 0}

_noted: dict[tuple[str, str], float] = {}


@after_answer
async def note_activity(served: Served) -> None:
    call = served.call
    if call.target and time.monotonic() > _noted.get(name := (call.caller.reader, call.repo.id), 0):
        if len(_noted) > MAX_NOTED:
            _noted.clear()
        _noted[name] = time.monotonic() + NOTE_SECONDS
        await _note(call)


async def _note(call: Call, goal: str = "") -> None:
    copy = await call.copy()
    presence = Presence(Member.of(call.caller, call.repo), time.time(), copy.id if copy else "", goal)
    await call.store.call(members.note_presence, call.repo, presence)


async def members_named(call: Call, typed: str) -> list[Member]:
    """The agent with this id, or all agents of the key with this name. They must have been active within a day."""
    own, found = Member.of(call.caller, call.repo), await call.store.call(members.present, call.repo)
    if typed == "me":
        return [own]
    known = [each.member for each in found if each.member.is_visible_to(call.caller.key)]
    meant = [each for each in known if typed in (each.id, each.label)]
    meant = meant or [each for each in known if each.key_name.casefold() == typed.casefold()]
    if not meant:
        raise NotFoundError(f"No agent {typed!r} has worked on {call.repo.name} within a day. list_agents shows ids.")
    if len({each.key_id for each in meant}) > 1:
        raise InvalidError(f"Several keys have that name. Give an id: {', '.join(each.label for each in meant)}.")
    return meant


class AgentRow(Struct):
    id: str
    key: str  # its name
    repo: str
    is_you: bool
    seen_at: float
    goal: str
    claims: list[str]
    changed: list[str] | None  # the ids of published symbols; `None` if that could not be told
    added: int  # other symbols, which only it can see

    def lines(self, detail: Detail) -> Iterator[str]:
        goal = f": {quoted(self.goal)}" if self.goal else ""
        who = f"{self.key} ({self.id}{', you' * self.is_you})"
        yield f"{who} in {self.repo}, {minutes_from_now(self.seen_at)} min ago{goal}"
        yield from listed(" claims", list(map(quoted, self.claims)), SHOWN[detail])
        yield from listed(" changed", [each.rpartition("#")[0] for each in self.changed or ()], SHOWN[detail])
        if self.added:
            yield f" and {self.added} new symbols"
        if self.changed is None:
            yield " its changes are not known"


class Agents(Listing, kw_only=True):
    ROWS = "agents"
    agents: list[AgentRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{counted(self.total, 'agent')} in the last ten minutes"
        for row in self.agents:
            yield from row.lines(detail)


@tool("team", max_results=20)
async def list_agents(call: Call, page: Page, goal: Annotated[str, Meta(max_length=500)] = "") -> Agents:
    """Who has worked on this project in the last ten minutes: goals, claims and changed symbols. goal sets yours.

    Agents that share a folder share its uncommitted changes. A working copy's are all since it left the main branch.
    """
    if goal:
        call.caller.require_recording()
    if not call.caller.personal:
        await _note(call, goal)
    active = await call.store.call(members.present, call.repo, ACTIVE_SECONDS)
    active = [each for each in active if each.member.is_visible_to(call.caller.key)]
    held, own = await call.store.call(claims.current, call.repo), Member.of(call.caller, call.repo)
    rows, changes = [], {}
    for each in page.cut(active):
        member, place = each.member, (each.member.repo, each.copy_id and each.member.key_id, each.copy_id)
        if place not in changes:
            changes[place] = await _changes_of(call, each)
        targets = [claim.target for claim in held if claim.holder.id == member.id]
        name = " ".join(member.key_name.split())
        rows.append(
            AgentRow(
                member.id, name, member.repo, member.id == own.id, each.seen_at, each.goal, targets, *changes[place]
            )
        )
    return Agents(agents=rows, total=len(active), notes=[THEIRS] * any(row.goal or row.claims for row in rows))


async def _changes_of(call: Call, presence: Presence) -> tuple[list[str] | None, int]:
    with suppress(SymhiveError):  # its message may name the other's files
        repo = await call.find(presence.member.repo)
        published = worktree(call, repo).call
        if presence.copy_id:
            copy = await call.store.call(copies.get, presence.member.key_id, presence.copy_id)
            workspace = copy and working_copy(call, repo, copy)
            if not workspace or len(paths := await workspace.paths_to_compare(workspace)) > MAX_FILES:
                return None, 0
            diff = await workspace.changes(paths, workspace)
        elif repo.source.root:
            diff = await published.read((await history.in_git_or_index(published, "", ())).diff)
        else:
            return None, 0
        changes = await asyncio.to_thread(lambda: [each for each in diff.changes if not each.is_carried])
        symbols = [each.before or each.symbol for each in changes]
        shown = await published.read(
            lambda view: [each.id for each in symbols if not presence.copy_id or twin_in(view.files, each)]
        )
        return shown, len(symbols) - len(shown)
    return None, 0
