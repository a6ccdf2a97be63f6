"""The folders that have been indexed, and the project of each. They stay known after `remove_repo`."""

from typing import Any

import msgspec
from msgspec import Struct, structs
from redis import Redis

from symhive.base.identity import Identity
from symhive.store.connection import PREFIX
from symhive.store.repos import Source

_FOLDERS = f"{PREFIX}folders"


class KnownFolder(Struct, frozen=True):
    source: Source
    identity: Identity
    project: str  # the id under which its memories are kept
    is_displaced: bool = False  # another folder now has its path; this one may have moved

    @property
    def field(self) -> str:
        return f"{self.source.repo_id}:{self.project}" if self.is_displaced else self.source.repo_id


_decoder = msgspec.msgpack.Decoder(KnownFolder)


def get(redis: Redis, repo_id: str) -> KnownFolder | None:
    packed: Any = redis.hget(_FOLDERS, repo_id)
    return _decoder.decode(packed) if packed else None


def on_host(redis: Redis, host: str) -> list[KnownFolder]:
    packed: Any = redis.hvals(_FOLDERS)
    return [each for each in map(_decoder.decode, packed) if each.source.host == host]


def save(redis: Redis, folder: KnownFolder, moved_from: KnownFolder | None, displaced: KnownFolder | None) -> None:
    pipeline = redis.pipeline()
    if moved_from:
        pipeline.hdel(_FOLDERS, moved_from.field)
    for each in (folder, *([structs.replace(displaced, is_displaced=True)] if displaced else ())):
        pipeline.hset(_FOLDERS, each.field, msgspec.msgpack.encode(each))
    pipeline.execute()


def forget(redis: Redis, folder: KnownFolder) -> None:
    redis.hdel(_FOLDERS, folder.field)
