"""Working copies: how one client's checkout differs from a repository's snapshot.

A copy is not a repository. It has no name, job or metric, and its record lies under the id of the key that sent it. So
no listing can show it, and no other key can ask for it. Its blobs and shards are stored like any others, and are
collected once the record has expired.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from redis import Redis, RedisError

from symhive.base.limits import COPY_SECONDS, MAX_COPIES
from symhive.store.connection import PREFIX, texts
from symhive.store.contents import Entry, chunks

# How one version differs from the snapshot. `None` is a file that the version lacks. An entry's `stamp` is the id by
# which the client knows the content.
Layer = dict[str, Entry | None]

_EXPIRIES = f"{PREFIX}copies"  # of every copy, as `KEY:COPY`


class Commit(Struct, frozen=True):
    id: str  # empty before the first commit
    files: Layer


class Copy(Struct, frozen=True):
    id: str  # the client's choice, the same for each checkout every time
    key_id: str
    repo_id: str
    repo_created_at: float
    generation: int  # of the snapshot that the layers differ from
    extractor: str
    revision: str = ""  # the client's name for this state. It is empty until a whole one has arrived
    scanned_at: float = 0  # by the client's clock
    folder: str = ""  # on the client's machine
    branch: str = ""
    key_name: str = ""
    own_commits: list[str] = []  # the ids from `HEAD` back to the fork
    files: Layer = {}  # the disk
    commits: dict[str, Commit] = {}  # `HEAD`, the fork, and the refs that were asked about, each as it was typed
    before_save: Layer = {}  # the disk before its latest change
    uploaded: list[Entry] = []  # parts of a state that has not arrived whole yet

    def entries(self) -> Iterator[Entry]:
        """Every stored content that it refers to."""
        layers = (self.files, self.before_save, *(each.files for each in self.commits.values()))
        yield from (entry for layer in layers for entry in layer.values() if entry and entry.blob_id)
        yield from self.uploaded


_decoder = msgspec.msgpack.Decoder(Copy)


def _key(member: str) -> str:
    return f"{PREFIX}copy:{member}"


def _own_key(key_id: str) -> str:
    return f"{_EXPIRIES}:{key_id}"


def _repo_key(repo_id: str) -> str:
    return f"{_EXPIRIES}:of:{repo_id}"


def get(redis: Redis, key_id: str, copy_id: str) -> Copy | None:
    packed: Any = redis.hget(_key(f"{key_id}:{copy_id}"), "copy")
    return _decoder.decode(packed) if packed else None


def renew(redis: Redis, key_id: str, copy_id: str) -> str:
    """Puts off the copy's expiry. Returns `EXTRACTOR REVISION`, or an empty string if there is no such copy."""
    summary: Any = redis.hget(_key(f"{key_id}:{copy_id}"), "summary")
    with suppress(RedisError):  # reading must go on while Redis refuses writes
        _keep(pipeline := redis.pipeline(), key_id, copy_id, only_if_there=True)
        pipeline.execute()
    return str((summary or b"").decode())


def change(redis: Redis, key_id: str, copy_id: str, changed: Callable[[Copy | None], Copy]) -> None:
    """Replaces the copy atomically. A key's least recently used copies make room for it."""
    member = f"{key_id}:{copy_id}"

    def attempt(pipeline: Any) -> None:
        copy = changed(get(pipeline, key_id, copy_id))
        fields = {"copy": msgspec.msgpack.encode(copy), "summary": f"{copy.extractor} {copy.revision}"}
        pipeline.multi()
        pipeline.hset(_key(member), mapping=fields)
        _keep(pipeline, key_id, copy_id, only_if_there=False)
        pipeline.sadd(_repo_key(copy.repo_id), member)
        pipeline.zrange(_own_key(key_id), 0, -MAX_COPIES - 1)

    replies: Any = redis.transaction(attempt, _key(member))
    for oldest in texts(replies[-1]):
        delete(redis, key_id, oldest)


def _keep(pipeline: Any, key_id: str, copy_id: str, only_if_there: bool) -> None:
    member, expiry = f"{key_id}:{copy_id}", time.time() + COPY_SECONDS
    pipeline.zadd(_EXPIRIES, {member: expiry}, xx=only_if_there)
    pipeline.zadd(_own_key(key_id), {copy_id: expiry}, xx=only_if_there)
    pipeline.expire(_key(member), COPY_SECONDS)
    pipeline.expire(_own_key(key_id), COPY_SECONDS)


def delete(redis: Redis, key_id: str, copy_id: str) -> None:
    pipeline = redis.pipeline()
    pipeline.delete(_key(f"{key_id}:{copy_id}"))
    pipeline.zrem(_EXPIRIES, f"{key_id}:{copy_id}")
    pipeline.zrem(_own_key(key_id), copy_id)
    pipeline.execute()


def delete_all(redis: Redis, key_id: str) -> int:
    """Deletes a key's copies, and returns how many it had."""
    copy_ids = texts(redis.zrange(_own_key(key_id), 0, -1))
    for copy_id in copy_ids:
        delete(redis, key_id, copy_id)
    return len(copy_ids)


def every(redis: Redis) -> Iterator[Copy]:
    """The copies of all keys. Nothing in them may be shown to another key."""
    redis.zremrangebyscore(_EXPIRIES, 0, time.time() - COPY_SECONDS)  # long ago, since hosts' clocks differ
    return _read(redis, texts(redis.zrange(_EXPIRIES, 0, -1)))


def of_repository(redis: Redis, repo_id: str) -> list[Copy]:
    """The copies of all keys, as `every` gives them."""
    members = sorted(texts(redis.smembers(_repo_key(repo_id))))
    found = [each for each in _read(redis, members) if each.repo_id == repo_id]
    if gone := set(members) - {f"{each.key_id}:{each.id}" for each in found}:
        with suppress(RedisError):  # reading must go on while Redis refuses writes
            redis.srem(_repo_key(repo_id), *gone)
    return found


def _read(redis: Redis, members: list[str]) -> Iterator[Copy]:
    for some in chunks(members, 50):
        pipeline = redis.pipeline(transaction=False)
        for member in some:
            pipeline.hget(_key(member), "copy")
        yield from map(_decoder.decode, filter(None, pipeline.execute()))
