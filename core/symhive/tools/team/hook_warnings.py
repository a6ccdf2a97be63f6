"""What a hook tells an agent of the others: their claims, their conflicting work and their messages."""

from collections.abc import Collection, Sequence

from symhive.features.lookup import find_file
from symhive.runtime.call import Call
from symhive.runtime.conflicts import before_changing, conflict_lines
from symhive.store.team import messages
from symhive.store.team.members import Member
from symhive.tools.admin.hook_answers import touched_by
from symhive.tools.team.claims import held_words, in_the_way, others_claims

SHOWN = 5


async def warnings_before_edit(
    call: Call, file_path: str, lines: Sequence[tuple[int, int]], seconds: float
) -> list[str]:
    path, symbols = await call.read(lambda view: (find_file(view, file_path).path, touched_by(view, file_path, lines)))
    conflicts, notes = await before_changing(call, symbols, seconds) if symbols else ([], [])
    said = [*conflict_lines(conflicts, SHOWN), *(f"{each} edit_plan takes longer." for each in notes)]
    return [
        *await claims_on(call, [f"{path}::", *(each.id for each in symbols)]),
        *(f"symhive: {each}" for each in said),
    ]


async def claims_on(call: Call, changed: Collection[str]) -> list[str]:
    """Takes symbols' ids and paths. A hook that does not know its agent cannot tell its key's claims from its own."""
    held = [each for each in await others_claims(call) if call.caller.agent or each.holder.key_id != call.caller.key.id]
    targets = [each.rpartition("#")[0] or each for each in changed]
    return [f"symhive: {held_words(call, each)}" for each in in_the_way(held, targets)[:SHOWN]]


async def new_messages(call: Call) -> str:
    """Each is mentioned once. Its text is left to `read_messages`, which marks it as another's."""
    if call.caller.personal:
        return ""
    own, key = Member.of(call.caller, call.repo), call.caller.key
    found = await call.store.call(messages.take_unmentioned, call.repo, own)
    senders = [
        each.sender.label
        for each in found
        if each.sender.is_visible_to(key) and (own.agent or each.sender.key_id != key.id)
    ]
    names = ", ".join(list(dict.fromkeys(senders))[:SHOWN])
    return f"symhive: {len(senders)} new messages from {names}; read_messages shows them." if senders else ""
