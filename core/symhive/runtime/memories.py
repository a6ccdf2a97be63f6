"""How tools reach memories: under the caller's key, and tied to the symbols as they are named now."""

from collections.abc import Sequence

from msgspec import structs

from symhive.features.memories.memory import Memory, tags_of
from symhive.runtime.call import Call
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View
from symhive.store import memories


async def visible(call: Call) -> list[Memory]:
    """Newest first. One that was learned on another ref or in another worktree needs a key for that too."""
    found = await call.store.call(memories.every, call.repo)
    return [each for each in found if each.repo_id == call.repo.id or call.caller.key.covers(each.repo, each.keys_from)]


async def current(call: Call, tags: Sequence[str] = ()) -> list[Memory]:
    """The visible ones that have any of `tags`, with their renames followed."""
    wanted = set(tags_of(tags))
    found = {each.id: each for each in await visible(call) if not wanted or wanted.intersection(each.tags)}

    def survey(view: View) -> tuple[dict[str, set[str]], list[File | None]]:
        lost = {
            memory.id: paths
            for memory in found.values()
            if (paths := {each.file_path for each in memory.anchors if each.is_lost(view)})
        }
        # Returned so that they are checked against the disk, or a rename just saved would read as a removal.
        tied = {each.file_path for memory in found.values() for each in memory.anchors}
        return lost, [view.files.get(path) for path in tied]

    lost, _ = await call.read(survey)
    for memory_id, paths in lost.items():
        found[memory_id] = await _followed(call, found[memory_id], paths)
    return list(found.values())


async def _followed(call: Call, memory: Memory, paths: set[str]) -> Memory:
    versions = {path: await call.store.call(memories.versions_of, call.repo, memory.id, path) for path in paths}

    def follow(view: View) -> tuple[Memory, set[File]]:
        anchors = [
            each.followed(view, versions[each.file_path]) if each.file_path in paths and each.is_lost(view) else each
            for each in memory.anchors
        ]
        moved = (each.symbol(view) for each in anchors if each not in memory.anchors)
        return structs.replace(memory, anchors=anchors), {symbol.file for symbol in moved if symbol}

    followed, files = await call.read(follow)
    # Another ref's, worktree's or working copy's names are not the memory's own.
    if memory.repo_id == call.repo.id and not call.caller.personal and not call.caller.copy:
        await call.store.call(memories.update, call.repo, followed, files)
    return followed
