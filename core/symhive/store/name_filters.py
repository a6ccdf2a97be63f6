"""Bloom filters of each repository's names, so that a search of many need not load every view."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal
from zlib import crc32

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.text import decompress
from symhive.model.shard import Shard, summary_of
from symhive.store import repos, snapshots
from symhive.store.connection import atomically
from symhive.store.contents import Entry, chunks, read_blobs, shard_key
from symhive.store.repos import Repo
from symhive.store.transport import NotServingError

Kind = Literal["defined", "mentioned"]  # the names of definitions, or every word of the code

# About one wrong "maybe" in a hundred.
BITS_PER_NAME = 12
PROBES = 3
MIN_BYTES = 512
WORD = re.compile(rb"\w+")


class NameFilter(Struct, frozen=True, array_like=True):
    """Case is ignored, and a name that was removed may linger."""

    created_at: float
    generation: int
    bits: bytes

    def may_hold(self, name: bytes) -> bool:
        return all(self.bits[at >> 3] >> (at & 7) & 1 for at in _positions(name, len(self.bits)))

    def is_current(self, repo: Repo) -> bool:
        return self.created_at == repo.created_at and self.generation >= repo.generation


def _positions(name: bytes, size: int) -> Iterator[int]:
    start, step = crc32(name.lower()), crc32(name.lower()[::-1]) | 1
    return ((start + probe * step) % (8 * size) for probe in range(PROBES))


def current(redis: Redis, repo: Repo, kind: Kind) -> NameFilter:
    """The stored filter, first made or moved forward if need be."""
    key = repos.key(repo.id, "filter")
    stored = redis.hget(key, kind)
    held = msgspec.msgpack.decode(stored, type=NameFilter) if isinstance(stored, bytes) else None
    if held and held.is_current(repo):
        return held
    since = held.generation if held and held.created_at == repo.created_at else 0
    update = snapshots.update_since(redis, repo.id, since)
    parsed = {entry for entry in update.entries.values() if entry and entry.language}
    read = _defined if kind == "defined" else _mentioned
    names = {name for chunk in chunks(parsed) for each in read(redis, chunk) for name in each}
    size = max(len(names) * BITS_PER_NAME // 8, MIN_BYTES)
    bits = bytearray(held.bits if held and not update.whole else size)
    for name in names:
        for at in _positions(name, len(bits)):
            bits[at >> 3] |= 1 << (at & 7)
    made = NameFilter(repo.created_at, update.generation, bytes(bits))
    if redis.exists(repos.key(repo.id)):
        with suppress(NotServingError):  # only a cache, and reading must go on
            redis.hset(key, kind, msgspec.msgpack.encode(made))
    return made


def _defined(redis: Redis, entries: Sequence[Entry]) -> Iterator[list[bytes]]:
    keys = [shard_key(entry.content_id) for entry in entries]
    for (packed,) in atomically(redis, "read_shards", keys, ["summary"]):
        yield [name.encode() for name in summary_of(Shard(summary=packed or b"")).defined]


def _mentioned(redis: Redis, entries: Sequence[Entry]) -> Iterator[set[bytes]]:
    for blob in filter(None, read_blobs(redis, (entry.blob_id for entry in entries))):
        yield set(WORD.findall(decompress(blob)))
