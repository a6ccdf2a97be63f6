"""What the dashboard shows of a team, beyond the tools that its agents call."""

from msgspec import Struct
from starlette.requests import Request

from symhive.runtime import conflicts
from symhive.runtime.call import Call
from symhive.server.leaving import while_connected
from symhive.store.team import claims, members, messages
from symhive_api.routing import route, service_of

MESSAGES_SHOWN = 100


async def _call(request: Request) -> Call:
    call = Call(service_of(request), request.user)
    call.target = await call.find(None)
    return call


@route("GET", "/v1/team/repos")
async def list_team_repos(request: Request) -> dict[str, list[str]]:
    """List the repositories whose project has agents of the last day, claims, messages or tasks."""
    service = service_of(request)
    visible = await service.repos.visible(request.user.key)
    busy = await service.store.call(lambda redis: [each.name for each in visible if members.has_records(redis, each)])
    return {"repos": busy}


class ClaimRow(Struct):
    target: str
    holder: str
    note: str
    expires_at: float


@route("GET", "/v1/team/claims")
async def list_claims(request: Request) -> dict[str, list[ClaimRow]]:
    """List the claims in the project of `?repo=`."""
    call = await _call(request)
    held = await call.store.call(claims.current, call.repo)
    shown = (each for each in held if each.holder.is_visible_to(call.caller.key))
    return {"claims": [ClaimRow(each.target, each.holder.label, each.note, each.expires_at) for each in shown]}


class MessageRow(Struct):
    sender: str
    channel: str  # empty for a direct message
    sent_at: float
    text: str


@route("GET", "/v1/team/messages")
async def list_messages(request: Request) -> dict[str, list[MessageRow]]:
    """List the latest 100 messages of `?repo=` in channels, and to or from this key's agents. None is marked read."""
    call = await _call(request)
    key = call.caller.key
    rows = [
        MessageRow(each.sender.label, each.channel, each.sent_at, each.text)
        for each in reversed(await call.store.call(messages.of_the_day, call.repo))
        if each.sender.is_visible_to(key) and (each.channel or key.id in (each.to_key, each.sender.key_id))
    ]
    return {"messages": rows[:MESSAGES_SHOWN]}


class ConflictRow(Struct):
    you: str  # the two sides, as the reason calls them
    they: str
    symbol_id: str
    reason: str


class Conflicts(Struct):
    conflicts: list[ConflictRow]
    complete: bool


@route("GET", "/v1/team/conflicts")
async def list_conflicts(request: Request) -> Conflicts:
    """Compare each worktree and working copy of `?repo=` with each other one."""
    call = await _call(request)
    async with while_connected(request.receive):
        found, is_complete = await conflicts.in_project(call)
    return Conflicts([ConflictRow(you, each.other, each.symbol_id, each.reason) for you, each in found], is_complete)
