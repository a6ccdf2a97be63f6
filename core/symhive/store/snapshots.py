"""Reading a repository's snapshot: whole, as a delta, or as it was.

Only the current entries are stored in full. For each generation, a log holds the entries that it replaced. That tells a
reader which paths to read again, and what they were before. The log is trimmed and may be cleared, so it is used only
if it has every generation since the reader's. Otherwise `update_since` returns the whole snapshot.
"""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import msgspec
from redis import Redis

from symhive.base.errors import NotFoundError
from symhive.snapshot.content import Content
from symhive.store import repos
from symhive.store.contents import Entry
from symhive.store.stock import Stock

RECENT_SNAPSHOTS = 20

_entry_decoder = msgspec.msgpack.Decoder(Entry)


class SnapshotUpdate(NamedTuple):
    generation: int
    entries: dict[str, Entry | None]  # `None`: the path is not in the snapshot
    whole: bool  # True if these are all the files, and False for a delta
    skipped: dict[str, str]  # why some of the paths are left out


def _entry(packed: Any) -> Entry | None:
    return _entry_decoder.decode(packed) if packed else None


def _entries(fields: Mapping[Any, Any]) -> dict[str, Entry]:
    return {path.decode(): _entry_decoder.decode(packed) for path, packed in fields.items() if packed}


def entries(redis: Redis, repo_id: str) -> dict[str, Entry]:
    """All entries of the current snapshot, including those of skipped files."""
    return _entries(redis.hgetall(repos.key(repo_id, "files")))


def every_entry(redis: Redis, repo_id: str) -> list[Entry]:
    """The staged, current and past entries, all read at one instant."""
    pipeline = redis.pipeline()
    for part in ("staged", "files", "baseline"):
        pipeline.hvals(repos.key(repo_id, part))
    pipeline.xrange(repos.key(repo_id, "log"))
    *groups, log = pipeline.execute()
    groups += [fields.values() for _, fields in log]
    return [_entry_decoder.decode(packed) for group in groups for packed in group if packed]


def entries_of(redis: Redis, repo_id: str, paths: Collection[str]) -> dict[str, Entry]:
    found: list[Any] = redis.hmget(repos.key(repo_id, "files"), list(paths)) if paths else []
    return {path: _entry_decoder.decode(packed) for path, packed in zip(paths, found, strict=True) if packed}


def skipped(redis: Redis, repo_id: str) -> dict[str, str]:
    """The reason why each skipped path was left out."""
    return _notes(redis, repo_id, "skipped")


def problems(redis: Redis, repo_id: str) -> dict[str, str]:
    """What went wrong in parsing each path that had a problem."""
    return _notes(redis, repo_id, "problems")


def _notes(redis: Redis, repo_id: str, part: str) -> dict[str, str]:
    notes: Any = redis.hgetall(repos.key(repo_id, part))
    return {path.decode(): note.decode() for path, note in sorted(notes.items())}


def _replaced_since(redis: Redis, repo_id: str, generation: int) -> tuple[int, dict[str, Entry | None] | None]:
    """The current generation, and the entries that changed paths had at `generation`, or `None` if the log lacks
    them.
    """
    pipeline = redis.pipeline()
    pipeline.hget(repos.key(repo_id), "generation")
    pipeline.xrange(repos.key(repo_id, "log"), f"{generation + 1}-0")
    current, log = pipeline.execute()
    if generation + len(log) != int(current or 0):
        return int(current or 0), None
    replaced = {path.decode(): _entry(packed) for _, fields in reversed(log) for path, packed in fields.items()}
    return int(current or 0), replaced


def update_since(redis: Redis, repo_id: str, generation: int) -> SnapshotUpdate:
    """What takes a reader from `generation` (0 for nothing yet) to the current one."""
    while generation:
        current, replaced = _replaced_since(redis, repo_id, generation)
        if replaced is None:
            break
        found = entries_of(redis, repo_id, replaced)
        if int(redis.hget(repos.key(repo_id), "generation") or 0) == current:
            return SnapshotUpdate(
                current, {path: _stored(found.get(path)) for path in replaced}, False, _reasons(found)
            )
    pipeline = redis.pipeline()
    pipeline.hget(repos.key(repo_id), "generation")
    pipeline.hgetall(repos.key(repo_id, "files"))
    current, fields = pipeline.execute()
    found = _entries(fields)
    return SnapshotUpdate(
        int(current or 0), {path: each for path, each in found.items() if each.blob_id}, True, _reasons(found)
    )


def _reasons(found: Mapping[str, Entry]) -> dict[str, str]:
    return {path: entry.skipped for path, entry in found.items() if entry.skipped}


def changed_bytes(redis: Redis, repo_id: str, generation: int) -> float:
    """The size of the files that have changed since `generation`. Infinite where the log does not go back so far."""
    _, replaced = _replaced_since(redis, repo_id, generation)
    return math.inf if replaced is None else sum(each.size for each in entries_of(redis, repo_id, replaced).values())


def _stored(entry: Entry | None) -> Entry | None:
    return entry if entry and entry.blob_id else None


def entries_before(redis: Redis, repo_id: str, generation: int | None = None) -> dict[str, Entry | None]:
    """The entry that each changed path had at `generation`, or at the last index job if that is `None`.

    Paths that the current ignore rules exclude are left out.
    """
    entries = _entries_before(redis, repo_id, generation)
    if not entries or not (repo := repos.get(redis, repo_id)):
        return {}
    is_excluded = repo.ignore_rules().excludes
    return {path: entry for path, entry in entries.items() if not is_excluded(path)}


def entries_before_last_change(redis: Redis, repo_id: str, paths: Collection[str]) -> dict[str, Entry | None]:
    """Only for the paths that one of the last few snapshots changed.

    A save can empty or remove a file before it writes it, so such a version counts only if there is no other.
    """
    log: Any = redis.xrevrange(repos.key(repo_id, "log"), count=RECENT_SNAPSHOTS)
    now, found = entries_of(redis, repo_id, paths), {}
    for path in paths:
        current = now[path].blob_id if path in now else ""
        if past := [_stored(_entry(fields[path.encode()])) for _, fields in log if path.encode() in fields]:
            found[path] = next((each for each in past if each and each.size and each.blob_id != current), None)
    return found


def _entries_before(redis: Redis, repo_id: str, generation: int | None) -> dict[str, Entry | None]:
    if generation is None:
        baseline: Any = redis.hgetall(repos.key(repo_id, "baseline"))
        return {path.decode(): _stored(_entry(packed)) for path, packed in baseline.items()}
    current, replaced = _replaced_since(redis, repo_id, generation)
    if replaced is None:
        oldest = current - redis.xlen(repos.key(repo_id, "log"))
        raise NotFoundError(f"Generation {generation} is not kept. Name one from {oldest} to {current}.")
    return {path: _stored(entry) for path, entry in replaced.items()}


def load_contents(redis: Redis, wanted: Mapping[str, Entry | None]) -> dict[str, Content | None]:
    """Loads contents fully into memory, so that they stay readable after the collector deletes their version."""
    stock = Stock(redis, kept_bytes=0)
    stored = list({stock.content(entry): None for entry in wanted.values() if entry})
    parts = zip(stored, stock.blobs(stored), stock.shards(stored), strict=True)
    held = {each.id: Content.held(each.blob_id, each.language, each.size, blob, shard) for each, blob, shard in parts}
    return {path: held[entry.content_id] if entry else None for path, entry in wanted.items()}
