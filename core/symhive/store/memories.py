"""A repository's memories. They outlive its removal, and all refs of a URL share them.

Each keeps a copy of the files that it is tied to, by which its symbols are recognised after a rename.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs
from redis import Redis

from symhive.errors import TooLargeError
from symhive.memory.memory import Memory
from symhive.parsing.shard import Shard
from symhive.store import history, repos, snapshots
from symhive.store.durable import wait_until_written
from symhive.store.repos import Repo
from symhive.view.content import Content
from symhive.view.symbol import File

MAX_MEMORIES = 10_000
MAX_VERSIONS = 30

_memory_decoder = msgspec.msgpack.Decoder(Memory)
_copy_decoder = msgspec.msgpack.Decoder(tuple[str, str, int, bytes, Shard])


def _key(repo: Repo, memory_id: str = "") -> str:
    """Of the memories, or of one's copies."""
    project = structs.replace(repo.source, ref="").repo_id
    return repos.key(project, f"memory:{memory_id}" if memory_id else "memories")


def every(redis: Redis, repo: Repo) -> list[Memory]:
    """Newest first."""
    packed: Any = redis.hvals(_key(repo))
    return sorted(map(_memory_decoder.decode, packed), key=lambda each: -each.created_at)


def add(redis: Redis, repo: Repo, memory: Memory, files: Iterable[File]) -> None:
    if redis.hlen(_key(repo)) >= MAX_MEMORIES:
        raise TooLargeError(f"{repo.name} has {MAX_MEMORIES:,} memories. Make room with delete_memory.")
    pipeline = redis.pipeline()
    _write(pipeline, repo, memory, files)
    pipeline.execute()
    wait_until_written(redis)


def update(redis: Redis, repo: Repo, memory: Memory, files: Iterable[File]) -> None:
    """Unless it was deleted meanwhile."""

    def attempt(pipeline: Any) -> None:
        if pipeline.hexists(_key(repo), memory.id):
            pipeline.multi()
            _write(pipeline, repo, memory, files)

    redis.transaction(attempt, _key(repo))


def delete(redis: Redis, repo: Repo, memory_id: str) -> None:
    pipeline = redis.pipeline()
    pipeline.hdel(_key(repo), memory_id)
    pipeline.delete(_key(repo, memory_id))
    pipeline.execute()
    wait_until_written(redis)


def versions_of(redis: Redis, repo: Repo, memory_id: str, path: str) -> list[File]:
    """The memory's copy of a file, then the last versions that the index has replaced."""
    copy: Any = redis.hget(_key(repo, memory_id), path)
    replaced = history.replacements_of(redis, repo.id, path)[:MAX_VERSIONS]
    entries = {str(at): entry for at, entry in reversed(replaced) if entry and entry.blob_id}
    contents = [copy and Content(*_copy_decoder.decode(copy)), *snapshots.load_contents(redis, entries, {}).values()]
    return [File(path, content) for content in contents if content]


def _write(pipeline: Any, repo: Repo, memory: Memory, files: Iterable[File]) -> None:
    pipeline.hset(_key(repo), memory.id, msgspec.msgpack.encode(memory))
    for file in files:
        content = file.content
        outline = structs.replace(content.shard, syntax=b"")
        copy = content.blob_id, content.language, content.size, content.compressed, outline
        pipeline.hset(_key(repo, memory.id), file.path, msgspec.msgpack.encode(copy))
