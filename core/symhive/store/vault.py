"""The vault's entries. Redis holds only their ciphertext.

All entries are under one key. A write uses the key of those that exist, so a host with another key file cannot split
the vault, and a rotation replaces them all in one transaction.
"""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct, structs
from redis import Redis

from symhive.base.cipher import KeyFile, MissingKeyError, Sealed
from symhive.base.errors import InvalidError, TooLargeError
from symhive.store.connection import PREFIX
from symhive.store.durable import wait_until_written

HOST_PREFIX = "host/"  # such an entry is for symhive's own use, and is never shown to anyone
MAX_ENTRIES = 1000
_ENTRIES = f"{PREFIX}vault"


class Entry(Struct, frozen=True):
    name: str
    sealed: Sealed
    updated_at: float = 0
    updated_by: str = ""
    readers: list[str] = []  # the ids of the keys that it is granted to
    description: str = ""
    category: str = ""
    tags: list[str] = []

    @property
    def is_for_host(self) -> bool:
        return self.name.startswith(HOST_PREFIX)


class Reads(Struct):
    """One key's reads of one entry. They are counted, so that many reads cannot push another key's out."""

    key_id: str
    count: int
    last_at: float


_decoder = msgspec.msgpack.Decoder(Entry)


def host_token(redis: Redis, host: str) -> str:
    """The entry `host/HOST`, or "" if there is none. Call it at each use, and never keep, log or enqueue the result.

    `host` is a base URL or a name with its port. A host's other secrets lie below it, as in `github.com/app-key`.
    Raises `MissingKeyError` if the entry exists and this machine lacks the vault's key.
    """
    entry = get(redis, name_of(HOST_PREFIX + host))
    return value_of(entry).strip() if entry else ""


def value_of(entry: Entry) -> str:
    return KeyFile().unseal(entry.name, entry.sealed)


def name_of(typed: str) -> str:
    """However a host is typed, it gets the name that `host_token` looks for."""
    name = typed.strip()
    if name.lower().startswith(HOST_PREFIX):
        return HOST_PREFIX + re.sub(r"^https?://", "", name.lower().removeprefix(HOST_PREFIX)).rstrip("/")
    return name


def get(redis: Redis, name: str) -> Entry | None:
    packed: Any = redis.hget(_ENTRIES, name)
    return _decoder.decode(packed) if packed else None


def every(redis: Redis) -> list[Entry]:
    packed: Any = redis.hvals(_ENTRIES)
    return sorted(map(_decoder.decode, packed), key=lambda each: each.name)


def save(redis: Redis, /, name: str, value: str, **fields: Any) -> Entry:
    """Sets these fields of the entry and keeps the others. An empty `value` keeps the stored one."""

    def change(pipeline: Any) -> list[Entry]:
        entry = get(pipeline, name)
        if entry is None and pipeline.hlen(_ENTRIES) >= MAX_ENTRIES:
            raise TooLargeError(f"The vault has {MAX_ENTRIES:,} entries. Make room with vault_delete.")
        if value:
            keys = KeyFile()
            sealed = keys.seal(key_in_use(pipeline) or keys.newest(), name, value)
            keys.flush()
            entry = structs.replace(entry, sealed=sealed) if entry else Entry(name, sealed)
        if entry is None:
            raise InvalidError(f"The vault has no entry {name} yet, so it needs a value.")
        pipeline.multi()
        return [structs.replace(entry, **fields)]

    return _write(redis, change)[0]


def delete(redis: Redis, name: str) -> bool:
    pipeline = redis.pipeline()
    _remove(pipeline, name)
    existed = pipeline.execute()[0]
    wait_until_written(redis)
    return bool(existed)


def key_in_use(redis: Redis) -> str:
    """The id of the key that the entries are under, or "" if there are none."""
    name: Any = redis.hrandfield(_ENTRIES)
    entry = get(redis, name.decode()) if name else None
    return entry.sealed.key_id if entry else ""


def check_key(redis: Redis) -> str:
    """Says whether this machine can open the vault, by raising the fix if it cannot."""
    if not (key_id := key_in_use(redis)):
        return "empty"
    (keys := KeyFile()).require(key_id)
    return f"opens with the key {key_id} in {keys.path}"


def key_fault(redis: Redis) -> str:
    """Why this machine cannot open the vault, or "" if it can."""
    try:
        check_key(redis)
    except MissingKeyError as error:
        return str(error)
    return ""


def rotate(redis: Redis, keys: KeyFile, *, drop_lost: bool) -> tuple[int, list[str]]:
    """Encrypts every entry under the newest key. Returns their number, and the names of those that were dropped."""
    lost: list[str] = []

    def change(pipeline: Any) -> list[Entry]:
        entries = every(pipeline)
        lost[:] = [each.name for each in entries if drop_lost and each.sealed.key_id not in keys]
        resealed = [
            structs.replace(each, sealed=keys.seal(keys.newest(), each.name, keys.unseal(each.name, each.sealed)))
            for each in entries
            if each.name not in lost
        ]
        pipeline.multi()
        for name in lost:
            _remove(pipeline, name)
        return resealed

    keys.flush()
    return len(_write(redis, change)), lost


def note_read(redis: Redis, name: str, key_id: str, now: float) -> None:
    pipeline = redis.pipeline()
    pipeline.hincrby(_reads_key(name, "count"), key_id)
    pipeline.hset(_reads_key(name, "time"), key_id, repr(now))
    pipeline.execute()
    wait_until_written(redis)


def reads_of(redis: Redis, name: str) -> list[Reads]:
    """The latest first."""
    pipeline: Any = redis.pipeline()
    counts, times = pipeline.hgetall(_reads_key(name, "count")).hgetall(_reads_key(name, "time")).execute()
    found = [Reads(key_id.decode(), int(count), float(times[key_id])) for key_id, count in counts.items()]
    return sorted(found, key=lambda each: -each.last_at)


def _reads_key(name: str, what: str) -> str:
    return f"{_ENTRIES}:read-{what}:{name}"


def _remove(pipeline: Any, name: str) -> None:
    pipeline.hdel(_ENTRIES, name)
    pipeline.delete(_reads_key(name, "count"), _reads_key(name, "time"))


def _write(redis: Redis, change: Callable[[Any], list[Entry]]) -> list[Entry]:
    """`change` reads, calls `multi` and returns the entries to write. It runs again if another write came between."""

    def attempt(pipeline: Any) -> Any:
        entries = change(pipeline)
        for entry in entries:
            pipeline.hset(_ENTRIES, entry.name, msgspec.msgpack.encode(entry))
        return entries

    written: Any = redis.transaction(attempt, _ENTRIES, value_from_callable=True)
    wait_until_written(redis)
    return list(written)
