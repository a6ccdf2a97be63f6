"""What a hook tells an agent at the start of a conversation, and what it keeps for it across a compaction."""

import asyncio
from contextlib import suppress

from symhive.base.errors import SymhiveError
from symhive.features.memories.working_state import Texts
from symhive.runtime.call import Call
from symhive.server.dispatch import dispatch
from symhive.snapshot.ids import split_id
from symhive.store import hooks, working_states
from symhive.tools.sites import short_name

MAP_TOKENS, CONVENTIONS_TOKENS, MEMORIES_TOKENS, STATE_TOKENS = 800, 200, 300, 500
MEMORIES_SHOWN, STATES_SHOWN = 3, 5
EXTRAS_SECONDS = 0.7  # then the map goes without them
AUTOMATIC, AUTOMATIC_KEPT = "compacted-", 20  # how the states that a hook saves are named, and how many a key keeps


async def briefing(call: Call) -> str:
    fitted = await dispatch(call.service, call.caller, "get_repo_map", _arguments(call, MAP_TOKENS))
    extras = await asyncio.gather(
        _listed(call, "The latest memories", "list_memories", MEMORIES_TOKENS, max_results=MEMORIES_SHOWN),
        _listed(call, "How code is written here", "extract_conventions", CONVENTIONS_TOKENS),
    )
    heading = "The start of symhive's map of this project; get_repo_map gives more."
    return "\n".join(filter(None, (heading, fitted.text, *extras)))


def _arguments(call: Call, tokens: int) -> dict[str, object]:
    return {"repo": call.repo.name, "max_tokens": tokens}


async def _listed(call: Call, heading: str, tool: str, tokens: int, **more: int) -> str:
    with suppress(TimeoutError, SymhiveError):
        async with asyncio.timeout(EXTRAS_SECONDS):
            fitted = await dispatch(call.service, call.caller, tool, _arguments(call, tokens) | more)
        if getattr(fitted.answer, "total", 0):
            return f"{heading} ({tool}):\n{fitted.text}"
    return ""


async def save_before_compaction(call: Call, session: str) -> None:
    """Saves what the conversation has changed as a working state, and has its next hook offer that."""
    key = call.caller.key
    if call.caller.personal or not session:
        return
    changed: dict[str, list[str]] = {}
    for each in await call.store.call(hooks.changed_in, key.id, session):
        changed.setdefault(split_id(each)[0], []).append(short_name(each))
    if changed and key.has_role("write"):
        state: Texts = {"files": {path: ", ".join(filter(None, names)) for path, names in changed.items()}}
        await call.store.call(working_states.save, key.id, _state_name(session), state, False)
        await call.store.call(working_states.keep_latest, key.id, AUTOMATIC, AUTOMATIC_KEPT)
    await call.store.call(hooks.promise_offer, key.id, session)


async def offer_after_compaction(call: Call, session: str) -> str:
    states, own = await call.store.call(working_states.every, call.caller.key.id), _state_name(session)
    lines = []
    if any(each.name == own for each in states):
        arguments = {"name": own, "max_tokens": STATE_TOKENS}
        fitted = await dispatch(call.service, call.caller, "restore_working_state", arguments)
        lines += [f"symhive: what you had changed before the compaction, saved as {own}:", fitted.text]
    if others := [each.name for each in states if not each.name.startswith(AUTOMATIC)][:STATES_SHOWN]:
        lines.append(f"symhive: restore_working_state has this key's saved states, latest first: {', '.join(others)}")
    return "\n".join(lines)


def _state_name(session: str) -> str:
    return AUTOMATIC + hooks.short_id(session)
