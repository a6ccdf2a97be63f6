"""Claiming a file, a symbol or a name, and what a claim means for others' edits."""

from collections.abc import Collection, Iterator
from typing import Annotated

from msgspec import Meta

from symhive.base.errors import ConflictError, ForbiddenError, NotFoundError
from symhive.features.team.claims import overlap, target_named
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.store.team import claims
from symhive.store.team.claims import Claim
from symhive.store.team.members import Member
from symhive.tools.registry import tool
from symhive.tools.team.words import minutes_from_now, quoted

Target = Annotated[str, Meta(max_length=500)]


class ClaimedError(ConflictError):
    code = "claimed"


def held_words(call: Call, claim: Claim) -> str:
    expiry = f"for {minutes_from_now(claim.expires_at)} more min"
    if not claim.holder.is_visible_to(call.caller.key):
        return f"It is claimed {expiry}, from a repository that your key does not cover."
    note = f" Their note, not symhive's: {quoted(claim.note)}" if claim.note else ""
    return f"{claim.holder.label} has claimed {quoted(claim.target)} {expiry}.{note}"


async def others_claims(call: Call) -> list[Claim]:
    own = Member.of(call.caller, call.repo)
    return [each for each in await call.store.call(claims.current, call.repo) if each.holder.id != own.id]


def in_the_way(held: list[Claim], targets: Collection[str]) -> list[Claim]:
    return [each for each in held if any(overlap(each.target, target) for target in targets)]


class Claimed(Answer, kw_only=True):
    target: str
    number: int
    expires_at: float

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"You hold {self.target} for {minutes_from_now(self.expires_at)} min, as claim {self.number}."


@tool("team", role="write")
async def claim(call: Call, target: Target, note: Target = "") -> Claimed:
    """Lease a file, a folder, a symbol or any name for 30 minutes, so that other agents keep off it. Again renews it.

    It holds in all worktrees, branches and working copies of the project. Its `number` is higher than any before.
    """
    call.caller.require_recording()
    named, own = await call.read(lambda view: target_named(view, target.strip())), Member.of(call.caller, call.repo)
    held = await call.store.call(claims.take, call.repo, own, named, note)
    if held.holder.id != own.id:
        raise ClaimedError(f"{held_words(call, held)} Wait, or ask with send_message.")
    return Claimed(target=held.target, number=held.number, expires_at=held.expires_at)


class Released(Answer, kw_only=True):
    released: list[str]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"Released {', '.join(self.released) or 'nothing, since you held nothing'}."


@tool("team", role="write")
async def release(call: Call, target: Target = "") -> Released:
    """End a claim of yours, or without target all of them.

    A named claim can also be ended by another agent of the same key, as after a restart, and by an admin.
    """
    held, own = await call.store.call(claims.current, call.repo), Member.of(call.caller, call.repo)
    if not (typed := target.strip()):
        ended = [each for each in held if each.holder.id == own.id]
    else:
        is_exact = any(each.target == typed for each in held)
        named = typed if is_exact else await call.read(lambda view: target_named(view, typed))
        if not (
            ended := [each for each in held if each.target == named and each.holder.is_visible_to(call.caller.key)]
        ):
            raise NotFoundError(f"Nobody holds {named!r}. list_agents shows the claims.")
        if ended[0].holder.key_id != own.key_id and not call.caller.key.has_role("admin"):
            raise ForbiddenError(f"{held_words(call, ended[0])} Only that key or an admin can release it.")
    await call.store.call(claims.release, call.repo, ended)
    return Released(released=[each.target for each in ended])
