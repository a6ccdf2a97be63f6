"""How the memory tools reach Firekeep's Cortex, if one is configured. Its failure is a note, and never an error.

Cortex sees one key for the whole team and knows nothing of ours. So a key's limits are applied here, to what comes
back.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec
from redis import Redis

from symhive.base import deadline
from symhive.base.access import Key
from symhive.base.errors import SymhiveError
from symhive.features.memories.cortex import CortexMemory, CortexSettings, lesson, question
from symhive.features.memories.memory import Memory
from symhive.runtime.call import Call
from symhive.runtime.vault import without_values
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.store import memories
from symhive.store.repos import Repo

REQUEST_SECONDS = 10
QUEUE_SECONDS = 3  # for which a request may wait for a worker
ASKED, MERGED = 40, 10  # more are asked for than are shown, since some are our own or hidden from the key


class Shared(NamedTuple):
    """A memory that only Cortex has."""

    memory: CortexMemory
    is_here: bool  # it is about the call's project, so the paths that it names are this code's

    def files_in(self, view: View) -> list[str]:
        return self.memory.files_in(view) if self.is_here else []

    def symbols_in(self, view: View) -> list[Symbol]:
        return self.memory.symbols_in(view) if self.is_here else []


def is_configured() -> bool:
    return bool(CortexSettings.load().cortex_url)


def by_domain(repos: Sequence[Repo]) -> dict[str, Repo]:
    """The repositories by what Cortex may call them, in lower case. symdex calls a folder `local/NAME`."""
    folders = {f"local/{each.name.lower()}": each for each in repos if each.source.root}
    return folders | {each.name.lower(): each for each in repos}


async def learn(call: Call, memory: Memory) -> list[str]:
    """Sends a memory that is already in our store. Returns the notes for the answer."""
    if not is_configured():
        return []
    try:
        await _ask(call, "learn_in_cortex", lesson(memory))
    except SymhiveError as error:
        return [f"It is in symhive's store, but may not be in Cortex; the same call sends it again. {error}"]
    return ["Also written to Cortex."]


async def recall(call: Call, task: str, tags: Sequence[str]) -> tuple[list[Shared], list[str]]:
    """The memories that the key may see and that our store does not know, best first, and the notes for the answer."""
    if not (is_configured() and task.strip()):
        return [], []
    if call.caller.personal:
        return [], ["Personal mode is on, so Cortex was not asked."]
    task, *tags = await without_values(call, [task, *tags])
    try:
        reply = await _ask(call, "recall_from_cortex", question(task, tags, ASKED))
    except SymhiveError as error:
        return [], [f"These memories are from symhive's store alone. {error}"]
    found, is_partial = msgspec.convert(reply, tuple[list[CortexMemory], bool])
    repos = by_domain(await call.service.repos.visible(call.caller.key))
    recalled = await call.store.call(_sifted, found, call.caller.key, call.repo, repos)
    return recalled[:MERGED], ["Cortex could search only a part of its store, so it may hold more."] * is_partial


def _sifted(redis: Redis, found: list[CortexMemory], key: Key, here: Repo, repos: dict[str, Repo]) -> list[Shared]:
    """A limited key sees only the memories of its `repos`, from the time when their names came to mean them."""
    known, project = memories.known_ids(redis, here, [each.id for each in found]), memories.project_of(redis, here)
    kept = []
    for memory in {each.id: each for each in found if each.id not in known}.values():
        repo = repos.get(memory.domain.lower())
        if repo and memory.created_at >= repo.keys_from:
            kept.append(Shared(memory, memories.project_of(redis, repo) == project))
        elif key.covers_all:
            kept.append(Shared(memory, is_here=False))
    return kept


async def _ask(call: Call, task: str, body: dict[str, Any]) -> Any:
    arguments = {"body": body, "seconds": REQUEST_SECONDS}
    seconds = REQUEST_SECONDS + QUEUE_SECONDS
    with deadline.waiting_for_job():
        return await call.service.cortex_patience.ask(
            partial(call.store.ask, task, arguments, call.target, queue="network", seconds=seconds)
        )
