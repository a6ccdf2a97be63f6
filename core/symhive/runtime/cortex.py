"""How the memory tools reach Firekeep's Cortex, if one is configured. Its failure is a note, and never an error.

Cortex sees one key for the whole team and knows nothing of ours. So a key's limits are applied here, to what comes
back.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from symhive.base.errors import SymhiveError
from symhive.features.memories.cortex import CortexMemory, CortexSettings, lesson, question
from symhive.features.memories.memory import Memory
from symhive.runtime.call import Call
from symhive.runtime.vault import without_values
from symhive.store import memories
from symhive.store.repos import Repo

REQUEST_SECONDS = 10
QUEUE_SECONDS = 3  # for which a request may wait for a worker
ASKED, MERGED = 40, 10  # more are asked for than are shown, since some are our own or hidden from the key


class Recall(NamedTuple):
    memories: list[CortexMemory]
    notes: list[str]


def is_configured() -> bool:
    return bool(CortexSettings.load().cortex_url)


def domains_of(repo: Repo) -> set[str]:
    """What Cortex may call the repository, in lower case. symdex calls a folder `local/NAME`."""
    return {repo.name.lower(), *[f"local/{repo.name.lower()}"] * bool(repo.source.root)}


def is_about(memory: CortexMemory, repo: Repo) -> bool:
    return memory.domain.lower() in domains_of(repo)


async def learn(call: Call, memory: Memory) -> list[str]:
    """Sends a memory that is already in our store. Returns the notes for the answer."""
    if not is_configured():
        return []
    try:
        await _ask(call, "learn_in_cortex", lesson(memory))
    except SymhiveError as error:
        return [f"It is in symhive's store, but may not be in Cortex; the same call sends it again. {error}"]
    return ["Also written to Cortex."]


async def recall(call: Call, task: str, tags: Sequence[str]) -> Recall:
    """The memories that the key may see and that our store neither holds nor has deleted, best first."""
    if not (is_configured() and task.strip()):
        return Recall([], [])
    if call.caller.personal:
        return Recall([], ["Personal mode is on, so Cortex was not asked."])
    task, *tags = await without_values(call, [task, *tags])
    try:
        reply = await _ask(call, "recall_from_cortex", question(task, tags, ASKED))
    except SymhiveError as error:
        return Recall([], [f"These memories are from symhive's store alone. {error}"])
    found, is_partial = msgspec.convert(reply, tuple[list[CortexMemory], bool])
    known = await call.store.call(memories.ids_ever, call.repo)
    new = {each.id: each for each in await _visible(call, found) if each.id not in known}
    notes = ["Cortex could search only a part of its store, so it may hold more."] * is_partial
    return Recall(list(new.values())[:MERGED], notes)


async def _visible(call: Call, found: list[CortexMemory]) -> list[CortexMemory]:
    """A limited key sees only the memories of its repositories, from the time when their names came to mean them."""
    if call.caller.key.covers_all:
        return found
    repos = await call.service.repos.visible(call.caller.key)
    since = {domain: repo.keys_from for repo in repos for domain in domains_of(repo)}
    return [each for each in found if (domain := each.domain.lower()) in since and each.created_at >= since[domain]]


async def _ask(call: Call, task: str, body: dict[str, Any]) -> Any:
    arguments = {"body": body, "seconds": REQUEST_SECONDS}
    return await call.ask(task, arguments, queue="network", seconds=REQUEST_SECONDS + QUEUE_SECONDS)
