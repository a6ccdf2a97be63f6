"""Blobs and shards. They are keyed by their content, so each is stored once however many repositories use it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict
from redis import Redis

from symhive.model.shard import Shard
from symhive.store.connection import PREFIX, atomically, lua_bytes, require_room

T = TypeVar("T")

KEYS_AT_ONCE = 500  # so that no single command holds Redis up
NO_SHARD = Shard()


class Entry(Struct, array_like=True, frozen=True, gc=False):
    """What a snapshot knows of one path. lua/contents.lua reads the fields by position."""

    blob_id: str  # empty if the file is skipped
    language: str  # empty for plain text, which has no shard
    version: str  # the extractor's version, with `+N` added if a parse that crashed was tried again
    size: int
    skipped: str  # why the file is skipped, or empty
    stamp: str  # the file is unchanged while it has this stamp; empty if that cannot be told

    @classmethod
    def of_content(cls, content_id: str, size: int) -> "Entry":
        version, language, blob_id = content_id.rsplit(":", 2)
        return cls(blob_id, language, version, size, "", "")

    @property
    def content_id(self) -> str:
        """Entries with the same id have the same blob and the same shard."""
        return f"{self.version}:{self.language}:{self.blob_id}"


def extractor_of(version: str) -> str:
    return version.partition("+")[0]


def blob_key(blob_id: str) -> str:
    return f"{PREFIX}blob:{blob_id}"


def shard_key(content_id: str) -> str:
    return f"{PREFIX}shard:{content_id}"


def chunks(items: Iterable[T], size: int = KEYS_AT_ONCE) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def save_blobs(redis: Redis, compressed: Mapping[str, bytes]) -> None:
    if compressed:
        require_room(redis, sum(map(len, compressed.values())))
        redis.mset({blob_key(blob_id): data for blob_id, data in compressed.items()})


def read_blobs(redis: Redis, blob_ids: Iterable[str]) -> list[bytes | None]:
    """The blobs, still compressed. A missing one is `None`."""
    blobs: list[Any] = [blob for chunk in chunks(map(blob_key, blob_ids)) for blob in redis.mget(chunk)]
    return blobs


def shards_for_lua(shards: Mapping[str, Shard]) -> dict[str, dict[str, Any]]:
    return {
        shard_key(content_id): {
            name: lua_bytes(value) if isinstance(value, bytes) else value for name, value in asdict(shard).items()
        }
        for content_id, shard in shards.items()
    }


def save_shards(redis: Redis, shards: Mapping[str, Shard]) -> None:
    """Stores shards by content id. Those that no snapshot refers to are collected after the grace period."""
    atomically(redis, "save_shards", shards_for_lua(shards))


def read_shards(redis: Redis, content_ids: Sequence[str]) -> list[Shard | None]:
    return [
        None if symbols is None else Shard(int(symbols), problem.decode(), *parts)
        for chunk in chunks(map(shard_key, content_ids))
        for symbols, problem, *parts in atomically(redis, "read_shards", chunk, Shard.__struct_fields__)
    ]
