"""A project's memories. All refs of a URL are one project, and so are all worktrees of a checkout.

Memories outlive a repository's removal. Each keeps a copy of the files that it is tied to, so that its symbols can be
recognised after a rename.
"""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import structs
from redis import Redis

from symhive.base.errors import TooLargeError
from symhive.base.text import decompress
from symhive.features.memories.memory import Memory
from symhive.model.shard import Shard
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.store import folders, history, repos, snapshots
from symhive.store.connection import PREFIX
from symhive.store.durable import wait_until_written
from symhive.store.repos import Claim, Repo

MAX_MEMORIES = 10_000
MAX_VERSIONS = 30
_DELETED = f"{PREFIX}deleted-memories"

_memory_decoder = msgspec.msgpack.Decoder(Memory)
_copy_decoder = msgspec.msgpack.Decoder(tuple[str, str, int, bytes, Shard])


def project_of(redis: Redis, repo: Repo) -> str:
    """The project's id. A folder that is not recognised yet uses its own id, until `adopt` moves its memories."""
    folder = folders.get(redis, repo.id) if repo.source.root else None
    return folder.project if folder else structs.replace(repo.source, ref="").repo_id


def _key(project: str, memory_id: str = "") -> str:
    """The key of the project's memories or, with `memory_id`, of that memory's copies of files."""
    return repos.key(project, f"memory:{memory_id}" if memory_id else "memories")


def every(redis: Redis, repo: Repo) -> list[Memory]:
    """Newest first."""
    packed: Any = redis.hvals(_key(project_of(redis, repo)))
    return sorted(map(_memory_decoder.decode, packed), key=lambda each: -each.created_at)


def known_ids(redis: Redis, repo: Repo, ids: list[str]) -> set[str]:
    """Those of `ids` that the project has or that were deleted anywhere, which a copy in Cortex must not bring back."""
    if not ids:
        return set()
    held: Any = redis.hmget(_key(project_of(redis, repo)), ids)
    deleted: Any = redis.smismember(_DELETED, ids)
    return {memory_id for memory_id, *signs in zip(ids, held, deleted, strict=True) if any(signs)}


def add(redis: Redis, repo: Repo, memory: Memory, files: Iterable[File]) -> None:
    project = project_of(redis, repo)
    if redis.hlen(_key(project)) >= MAX_MEMORIES:
        raise TooLargeError(f"{repo.name} has {MAX_MEMORIES:,} memories. Make room with delete_memory.")
    pipeline = redis.pipeline()
    _write(pipeline, project, memory, files)
    pipeline.execute()
    wait_until_written(redis)


def update(redis: Redis, repo: Repo, memory: Memory, files: Iterable[File]) -> None:
    """Saves the memory, unless it was deleted meanwhile."""
    project = project_of(redis, repo)

    def attempt(pipeline: Any) -> None:
        if pipeline.hexists(_key(project), memory.id):
            pipeline.multi()
            _write(pipeline, project, memory, files)

    redis.transaction(attempt, _key(project))


def delete(redis: Redis, repo: Repo, memory_id: str) -> None:
    project = project_of(redis, repo)
    pipeline = redis.pipeline()
    pipeline.hdel(_key(project), memory_id)
    pipeline.delete(_key(project, memory_id))
    pipeline.sadd(_DELETED, memory_id)
    pipeline.execute()
    wait_until_written(redis)


def adopt(redis: Redis, repo_id: str, project: str) -> None:
    """Moves memories from a folder's own id to its project. The first release stored them all under folders' ids."""

    def attempt(pipeline: Any) -> None:
        found = {memory_id.decode(): packed for memory_id, packed in pipeline.hgetall(_key(repo_id)).items()}
        with_copies = [memory_id for memory_id in found if pipeline.exists(_key(repo_id, memory_id))]
        pipeline.multi()
        for memory_id, packed in found.items():
            pipeline.hset(_key(project), memory_id, packed)
        pipeline.delete(_key(repo_id))
        for memory_id in with_copies:
            pipeline.rename(_key(repo_id, memory_id), _key(project, memory_id))

    if redis.exists(_key(repo_id)):
        redis.transaction(attempt, _key(repo_id))


def reattribute(redis: Redis, project: str, old_id: str, new_id: str, claim: Claim) -> None:
    """After a folder has moved, credits the memories made at its old path to the repository at its new one."""

    def attempt(pipeline: Any) -> None:
        learned = [
            each for each in map(_memory_decoder.decode, pipeline.hvals(_key(project))) if each.repo_id == old_id
        ]
        pipeline.multi()
        for memory in learned:
            moved = structs.replace(memory, repo_id=new_id, repo=claim.name, keys_from=claim.keys_from)
            _write(pipeline, project, moved, ())

    redis.transaction(attempt, _key(project))


def versions_of(redis: Redis, repo: Repo, memory_id: str, path: str) -> list[File]:
    """The memory's copy of a file, then the last versions that the index has replaced."""
    copy: Any = redis.hget(_key(project_of(redis, repo), memory_id), path)
    replaced = history.replacements_of(redis, repo.id, path)[:MAX_VERSIONS]
    entries = {str(at): entry for at, entry in reversed(replaced) if entry and entry.blob_id}
    contents = [copy and Content.held(*_copy_decoder.decode(copy)), *snapshots.load_contents(redis, entries).values()]
    return [File(path, content) for content in contents if content]


def forget_copies(redis: Redis, is_unfit: Callable[[str, bytes], bool]) -> None:
    """Deletes the copies, in every project, whose path and text `is_unfit` accepts.

    Their memories stay, and can still follow renames through the versions in the delta log.
    """
    for key in redis.scan_iter(_key("*", "*"), 5000):
        for path, copy in redis.hscan_iter(key):
            if is_unfit(path.decode(), decompress(_copy_decoder.decode(copy)[3])):
                redis.hdel(key, path)


def _write(pipeline: Any, project: str, memory: Memory, files: Iterable[File]) -> None:
    pipeline.hset(_key(project), memory.id, msgspec.msgpack.encode(memory))
    for file in files:
        content = file.content
        outline = structs.replace(content.shard, syntax=b"")
        copy = content.blob_id, content.language, content.size, content.compressed, outline
        pipeline.hset(_key(project, memory.id), file.path, msgspec.msgpack.encode(copy))
