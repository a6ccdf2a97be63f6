"""Backing up the records, which are the data that cannot be rebuilt.

Every key counts as a record unless it is listed here, so a new kind is never lost. Values are copied by content, since
one Redis cannot read the dumps of a newer one, or of Valkey.
"""

import gzip
import re
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.errors import ConflictError, InvalidError
from symhive.store import indexing, migrations, repos
from symhive.store.connection import FORMAT, FORMAT_KEY, PREFIX, check_format
from symhive.store.contents import chunks

# What follows the prefix in the name of a key that can be rebuilt, or that matters only for the moment.
# Only version 0.1.0 wrote a `filter`.
_NOT_RECORDS = re.compile(
    rb"(blob|shard|job|reply|watcher|join|model|hooks|copy|copies|board|asked):.*"
    rb"|format|upgrade-lock|doomed|collected|jobs|busy|held|admitted|finished|queues|usage|copies|boards"
    rb"|team:\w+:(agents|mentioned:\w+)"
    rb"|repo:\w+:(files|skipped|problems|log|baseline|filter|dirty|jobs|run|staged|batches|commits)",
    re.DOTALL,
)
_REPOSITORY = re.compile(repos.key(r"\w+").encode())
_SNAPSHOT_FIELDS = ("generation", "files", "symbols", "commit", "extractor", "error", "requested", "settled")


class _Shape(NamedTuple):
    read: tuple[Any, ...]  # the command, and its arguments after the key
    write: str
    arguments: Callable[[Any], list[list[Any]]]  # turns what was read into the arguments of each write


_SHAPES = {
    "string": _Shape(("GET",), "SET", lambda value: [[value]]),
    "list": _Shape(("LRANGE", 0, -1), "RPUSH", lambda items: [items]),
    "set": _Shape(("SMEMBERS",), "SADD", lambda members: [members]),
    "hash": _Shape(("HGETALL",), "HSET", lambda fields: [fields]),
    "zset": _Shape(("ZRANGE", 0, -1, "WITHSCORES"), "ZADD", lambda pairs: [pairs[::-1]]),
    "stream": _Shape(("XRANGE", "-", "+"), "XADD", lambda entries: [[at, *rest] for at, rest in entries]),
}


class Record(Struct, array_like=True):
    key: bytes
    type: str
    writes: list[list[bytes]]
    expires_at: int  # in milliseconds; negative for never


class Backup(Struct, tag="symhive backup"):
    format: int
    records: list[Record]

    def encoded(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self), 6)

    @staticmethod
    def decoded(data: bytes) -> "Backup":
        try:
            return msgspec.msgpack.decode(gzip.decompress(data), type=Backup)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError):
            raise InvalidError("That file is damaged, or no backup. Give one from `symhive backup`.") from None


def is_record(key: bytes) -> bool:
    return key.startswith(PREFIX.encode()) and not _NOT_RECORDS.fullmatch(key, len(PREFIX))


def back_up(redis: Redis) -> Backup:
    """The values are read at one instant. An older store is backed up as it is, without an upgrade."""
    store_format = check_format(redis)
    every = redis.scan_iter(f"{PREFIX}*", 5000)
    keys = sorted(set(filter(is_record, every)))
    pipeline: Any = redis.pipeline()
    for key in keys:
        pipeline.type(key)
    types = {key: kind.decode() for key, kind in zip(keys, pipeline.execute(), strict=True) if kind != b"none"}
    pipeline.response_callbacks = {}  # keep the replies raw, since the writes take them in that form
    for key, kind in types.items():
        command, *arguments = _SHAPES[kind].read
        pipeline.execute_command(command, key, *arguments)
        pipeline.pexpiretime(key)
    replies = pipeline.execute()
    found = zip(types.items(), replies[::2], replies[1::2], strict=True)
    records = [
        Record(key, kind, _SHAPES[kind].arguments(value), expiry)
        for (key, kind), value, expiry in found
        if value not in (None, [])
    ]
    return Backup(store_format, records)


def salvage(redis: Redis) -> Backup:
    """A backup of a store that has lost some writes. It leaves out the repositories that no longer make sense."""
    redis.set(FORMAT_KEY, 1, nx=True)  # the steps of an upgrade are harmless on newer data
    for repo_id in repos.ids(redis):
        try:
            repos.get(redis, repo_id)
        except msgspec.ValidationError:
            redis.delete(repos.key(repo_id))
    names = f"{PREFIX}names"
    named: Any = redis.hgetall(names)
    for name, repo_id in named.items():
        if not redis.exists(repos.key(repo_id.decode())):
            redis.hdel(names, name)
    # A repository's record whose name was lost would prevent indexing that source again.
    kept = {repos.key(repo_id).encode() for repo_id in repos.ids(redis)}
    for key in redis.scan_iter(repos.key("*"), 5000):
        if _REPOSITORY.fullmatch(key) and key not in kept:
            redis.delete(key)
    return back_up(redis)


def restore(redis: Redis, backup: Backup) -> list[repos.Repo]:
    """Writes all the records or none, and has the repositories indexed again. Returns those."""
    migrations.upgrade(redis)
    if backup.format > FORMAT:
        raise ConflictError("That backup is from a newer symhive. Upgrade symhive.")
    if any(redis.exists(*keys) for keys in chunks(record.key for record in backup.records)):
        raise ConflictError(
            "This store already has records that the backup would overwrite. Restore into an empty one."
        )
    pipeline: Any = redis.pipeline()
    for record in backup.records:
        for arguments in record.writes:
            pipeline.execute_command(_SHAPES[record.type].write, record.key, *arguments)
        if record.expires_at >= 0:
            pipeline.pexpireat(record.key, record.expires_at)
        if _REPOSITORY.fullmatch(record.key):
            pipeline.hdel(record.key, *_SNAPSHOT_FIELDS)
    migrations.note_older_records(pipeline, backup.format)
    pipeline.execute()
    migrations.upgrade(redis)
    restored = repos.every(redis)
    for repo in restored:
        indexing.refresh(redis, repo.id, [indexing.EVERYTHING], bulk=True)
    return restored
