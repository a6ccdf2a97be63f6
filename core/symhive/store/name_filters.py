"""A Bloom filter of each repository's names, so that a search of many need not load every view."""

from collections.abc import Iterable, Iterator
from zlib import crc32

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.parsing.shard import Shard, summary_of
from symhive.store import repos, snapshots
from symhive.store.connection import atomically
from symhive.store.contents import Entry, chunks, shard_key
from symhive.store.repos import Repo

# About one wrong "maybe" in a hundred.
BITS_PER_NAME = 12
PROBES = 3
MIN_BYTES = 512


class NameFilter(Struct, frozen=True, array_like=True):
    """Of the names that are defined, called or imported, in any case. A removed name may linger."""

    created_at: float
    generation: int
    bits: bytes

    def may_hold(self, name: str) -> bool:
        return all(self.bits[at >> 3] >> (at & 7) & 1 for at in _positions(name, len(self.bits)))

    def is_current(self, repo: Repo) -> bool:
        return self.created_at == repo.created_at and self.generation >= repo.generation


def _positions(name: str, size: int) -> Iterator[int]:
    spelt = name.lower().encode()
    start, step = crc32(spelt), crc32(spelt[::-1]) | 1
    return ((start + probe * step) % (8 * size) for probe in range(PROBES))


def current(redis: Redis, repo: Repo) -> NameFilter:
    """The stored filter, first made or moved forward if need be."""
    key = repos.key(repo.id, "filter")
    stored = redis.get(key)
    held = msgspec.msgpack.decode(stored, type=NameFilter) if isinstance(stored, bytes) else None
    if held and held.is_current(repo):
        return held
    since = held.generation if held and held.created_at == repo.created_at else 0
    update = snapshots.update_since(redis, repo.id, since)
    names = _names_in(redis, filter(None, update.entries.values()))
    size = max(len(names) * BITS_PER_NAME // 8, MIN_BYTES)
    bits = bytearray(held.bits if held and not update.whole else size)
    for name in names:
        for at in _positions(name, len(bits)):
            bits[at >> 3] |= 1 << (at & 7)
    made = NameFilter(repo.created_at, update.generation, bytes(bits))
    if redis.exists(repos.key(repo.id)):
        redis.set(key, msgspec.msgpack.encode(made))
    return made


def _names_in(redis: Redis, entries: Iterable[Entry]) -> set[str]:
    names: set[str] = set()
    for chunk in chunks({shard_key(entry.content_id) for entry in entries if entry.language}):
        for (packed,) in atomically(redis, "read_shards", chunk, ["summary"]):
            summary = summary_of(Shard(summary=packed or b""))
            names.update(summary.defined, summary.called, summary.imported)
    return names
