"""Contents that fetch their blob and their shard from Redis when these are first needed.

The goal is that a server holds only the files that questions actually read. What is fetched is cached up to a limit. A
blob or shard never changes under its id, so the cache never has to be invalidated. If the collector has deleted one
meanwhile, reading it raises `NoLongerStoredError`, and never gives an empty file.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from threading import Lock
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from redis import Redis

from symhive.base.errors import UnavailableError
from symhive.base.limits import MB
from symhive.model.shard import Shard, Summary, summary_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.store.connection import atomically
from symhive.store.contents import NO_SHARD, Entry, chunks, read_blobs, read_shards, shard_key

T = TypeVar("T")

KEPT_BYTES = 28 * MB  # the cache size for compressed blobs, and again for shards
_BYTES_PER_ITEM = 200


class NoLongerStoredError(UnavailableError):
    pass


class _Kept(Generic[T]):
    """A cache of limited size that evicts its oldest entries first. Reading takes no lock."""

    def __init__(self, limit: int) -> None:
        self.items: dict[str, tuple[T, int]] = {}
        self._room = limit
        self._lock = Lock()

    def add(self, key: str, value: T, size: int) -> None:
        with self._lock:
            if key not in self.items:
                self.items[key] = value, size + _BYTES_PER_ITEM
                self._room -= size + _BYTES_PER_ITEM
            while self._room < 0 and len(self.items) > 1:
                self._room += self.items.pop(next(iter(self.items)))[1]


class Stock:
    """Makes contents and caches their blobs and shards. A process has one, so that its views share them."""

    def __init__(self, redis: Redis, kept_bytes: int = KEPT_BYTES) -> None:
        self._redis = redis
        self._contents: WeakValueDictionary[str, Content] = WeakValueDictionary()
        self._blobs: _Kept[bytes] = _Kept(kept_bytes)
        self._shards: _Kept[Shard] = _Kept(kept_bytes)

    def content(self, entry: Entry) -> Content:
        content = self._contents.get(content_id := entry.content_id)
        if content is None:
            language = sys.intern(entry.language)
            content = self._contents[content_id] = Content(content_id, entry.blob_id, language, entry.size, self)
        return content

    def files(self, entries: Mapping[str, Entry | None]) -> dict[str, File]:
        paths = map(sys.intern, entries)  # worktrees have the same paths, so they share the strings
        return {
            path: File(path, self.content(each)) for path, each in zip(paths, entries.values(), strict=True) if each
        }

    def blob(self, content: Content) -> bytes:
        held = self._blobs.items.get(content.blob_id)
        return held[0] if held else self.blobs([content])[0]

    def shard(self, content: Content) -> Shard:
        if not content.language:
            return NO_SHARD
        held = self._shards.items.get(content.id)
        return held[0] if held else self.shards([content])[0]

    def blobs(self, contents: Sequence[Content]) -> list[bytes]:
        found = {each.blob_id: held[0] for each in contents if (held := self._blobs.items.get(each.blob_id))}
        missing = list({each.blob_id: None for each in contents if each.blob_id not in found})
        for blob_id, blob in zip(missing, still_stored(read_blobs(self._redis, missing)), strict=True):
            self._blobs.add(blob_id, found.setdefault(blob_id, blob), len(blob))
        return [found[each.blob_id] for each in contents]

    def shards(self, contents: Sequence[Content]) -> list[Shard]:
        found = {each.id: held[0] for each in contents if (held := self._shards.items.get(each.id))}
        missing = list({each.id: None for each in contents if each.language and each.id not in found})
        for content_id, shard in zip(missing, still_stored(read_shards(self._redis, missing)), strict=True):
            size = len(shard.summary) + len(shard.outline) + len(shard.syntax)
            self._shards.add(content_id, found.setdefault(content_id, shard), size)
        return [found.get(each.id, NO_SHARD) for each in contents]

    def summaries(self, contents: Sequence[Content]) -> list[Summary]:
        """Fetches only the shards' summaries, since the rest of a shard is several times larger."""
        found: dict[Content, Summary] = {}
        for chunk in chunks(each for each in contents if each.language):
            replies = atomically(self._redis, "read_shards", [shard_key(each.id) for each in chunk], ["summary"])
            for content, packed in zip(chunk, still_stored(packed for (packed,) in replies), strict=True):
                found[content] = summary = summary_of(Shard(summary=packed))
                content.known_symbols = len(summary.defined)
        return [found.get(each) or Summary() for each in contents]


def still_stored(values: Iterable[T | None]) -> Iterable[T]:
    for value in values:
        if value is None:
            raise NoLongerStoredError("That version of the repository is no longer stored. Ask again.")
        yield value
