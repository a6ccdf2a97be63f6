"""What is kept of a repository's past, beside git."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.features.changes.commits import FileEdit
from symhive.features.changes.dates import DAY
from symhive.store import repos
from symhive.store.contents import Entry, chunks

KEPT_SECONDS = 7 * DAY

_edits_decoder = msgspec.msgpack.Decoder(list[FileEdit])


class Comparison(Struct):
    """The files that differ between two versions. Their blobs and shards are stored."""

    base: str  # the version, as an answer names it
    target: str
    before: dict[str, Entry | None]
    after: dict[str, Entry | None]
    notes: list[str] = []
    unindexed: list[str] = []  # a folder's paths whose `after` is not indexed, as in a sparse checkout


class Replaced(NamedTuple):
    generation: int
    entry: Entry | None  # the path's entry before that generation


def read_edits(redis: Redis, repo_id: str, commits: Sequence[str]) -> dict[str, list[FileEdit]]:
    """The cached line counts of those commits that have them. Counting lines is what makes `git log` slow."""
    key = repos.key(repo_id, "commits")
    found: list[Any] = [packed for chunk in chunks(commits) for packed in redis.hmget(key, chunk)]
    return {commit: _edits_decoder.decode(packed) for commit, packed in zip(commits, found, strict=True) if packed}


def save_edits(redis: Redis, repo_id: str, edits: Mapping[str, list[FileEdit]]) -> None:
    if edits:
        key = repos.key(repo_id, "commits")
        packed: Any = {commit: msgspec.msgpack.encode(each) for commit, each in edits.items()}
        pipeline = redis.pipeline()
        pipeline.hset(key, mapping=packed)
        pipeline.expire(key, KEPT_SECONDS)
        pipeline.execute()


def replacements_of(redis: Redis, repo_id: str, path: str) -> list[Replaced]:
    """The generations that changed a file, newest first, as far as the delta log reaches."""
    log: Any = redis.xrevrange(repos.key(repo_id, "log"))
    return [
        Replaced(int(position.partition(b"-")[0]), msgspec.msgpack.decode(packed, type=Entry) if packed else None)
        for position, fields in log
        if (packed := fields.get(path.encode())) is not None
    ]
