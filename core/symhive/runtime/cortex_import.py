"""Copies Cortex's memories into our store.

A memory is readable by every key for its repository, so a wrong place would leak it. Cortex's export names no domain
for most memories. Such a memory is placed only if exactly one project has a file and a symbol that it names.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import Struct

from symhive.base.errors import InvalidError
from symhive.features.memories.anchors import Anchor
from symhive.features.memories.cortex import CortexMemory
from symhive.features.memories.memory import MAX_ANCHORS, Memory
from symhive.runtime import cortex
from symhive.runtime.call import Call
from symhive.runtime.vault import without_values
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View
from symhive.store import memories, snapshots
from symhive.store.repos import Repo

SILENCE_SECONDS, EXPORT_SECONDS = 120, 900


class Imported(Struct):
    imported: dict[str, int]  # by repository
    known: int  # already here, or deleted here
    unplaced: int
    others: int  # texts that no agent recorded, such as documents


async def import_all(call: Call, namespace: str = "", rest_into: str = "") -> Imported:
    """`rest_into` names the repository for the memories that cannot be placed. A second run adds only what is new."""
    call.caller.require_recording()
    if not cortex.is_configured():
        raise InvalidError("The service has no FIREKEEP_CORTEX_URL. Save it with `symhive config set`, and restart.")
    fallback = await call.find(rest_into) if rest_into else None
    arguments = {"namespace": namespace, "seconds": SILENCE_SECONDS}
    reply = await call.ask("export_from_cortex", arguments, queue="network", seconds=EXPORT_SECONDS)
    found, others = msgspec.convert(await without_values(call, reply), tuple[list[CortexMemory], int])

    repos = [each for each in await call.service.repos.visible(call.caller.key) if each.generation]
    ids = [each.id for each in found]
    known = {memory_id for repo in repos for memory_id in await call.store.call(memories.known_ids, repo, ids)}
    new = list({each.id: each for each in found if each.id not in known}.values())
    named = cortex.by_domain(repos)
    proven = await _places_by_code(call, [each for each in new if not each.domain], repos)
    counts: Counter[str] = Counter()
    for each in new:
        if repo := named.get(each.domain.lower()) or proven.get(each.id) or fallback:
            await call.store.call(memories.add, repo, *await call.read(partial(_tied, each, repo), repo))
            counts[repo.name] += 1
    return Imported(dict(counts), len(found) - len(new), len(new) - counts.total(), others)


async def _places_by_code(call: Call, found: Sequence[CortexMemory], repos: Sequence[Repo]) -> dict[str, Repo]:
    """The repository of each memory that only one project fits, by the memory's id."""
    paths = {each.id: each.paths for each in found}
    every_path = list(set().union(*paths.values()))
    fits: defaultdict[str, dict[str, Repo]] = defaultdict(dict)  # by memory, then by project
    # Of a project's refs and worktrees, the one with the shortest name is its main one, and comes first.
    for repo in sorted(repos, key=lambda each: len(each.name)):
        held = await call.store.call(snapshots.entries_of, repo.id, every_path)
        if near := [each for each in found if not held.keys().isdisjoint(paths[each.id])]:
            project = await call.store.call(memories.project_of, repo)
            for memory_id in await call.read(partial(_naming_symbols, near), repo):
                fits[memory_id].setdefault(project, repo)
    return {memory_id: repo for memory_id, each in fits.items() if len(each) == 1 for repo in each.values()}


def _naming_symbols(found: Sequence[CortexMemory], view: View) -> list[str]:
    return [each.id for each in found if each.symbols_in(view)]


def _tied(found: CortexMemory, repo: Repo, view: View) -> tuple[Memory, set[File]]:
    symbols = found.symbols_in(view)[:MAX_ANCHORS]
    files = {each.path: each.file for each in symbols}
    memory = Memory(
        id=found.id,
        message=found.message,
        outcome=found.outcome,
        tags=found.tags,
        author="Cortex",
        key_id="",
        repo=repo.name,
        repo_id=repo.id,
        created_at=found.created_at,
        anchors=[Anchor.of(view, each) for each in symbols],
        files=[path for path in found.files_in(view) if path not in files],
        keys_from=repo.keys_from,
    )
    return memory, set(files.values())
