"""Collecting the blobs and shards that nothing has referred to for a grace period.

The goal is to free memory without a lock, and never to delete what a run is about to use. One pass marks unreferenced
keys as doomed, and a later pass deletes them. A run that needs a key removes the mark and stages its reference in one
atomic step. So a key that was doomed before a pass read the references, and still is, is garbage.
"""

from collections.abc import Iterable
from contextlib import suppress

from redis import Redis

from symhive.base.errors import InvalidError
from symhive.store import copies, repos, snapshots
from symhive.store.connection import PREFIX, atomically
from symhive.store.contents import Entry, blob_key, chunks, shard_key
from symhive.store.rewriting import revise_past

_DOOMED = f"{PREFIX}doomed"


def take_turn(redis: Redis, seconds: float) -> bool:
    """True for one caller in each period, whatever the number of hosts."""
    return bool(redis.set(f"{PREFIX}collected", 1, nx=True, px=max(1, int(seconds * 1000))))


def collect(redis: Redis, grace_seconds: float) -> int:
    """Returns how many keys it deleted."""
    seconds, microseconds = redis.time()
    cutoff = seconds + microseconds / 1e6 - grace_seconds
    for repo in repos.every(redis):
        _forget_ignored(redis, repo)
    referenced = _referenced(redis)
    doomed = {key.decode() for key, _ in redis.zscan_iter(_DOOMED, count=1000)}
    for keys in chunks(doomed & referenced):
        redis.zrem(_DOOMED, *keys)
    swept = sum(atomically(redis, "sweep", keys, cutoff) for keys in chunks(doomed - referenced))
    stored = (key.decode() for pattern in (blob_key("*"), shard_key("*")) for key in redis.scan_iter(pattern, 2000))
    for keys in chunks(key for key in stored if key not in referenced):
        atomically(redis, "doom", keys)
    return swept


def collect_now(redis: Redis) -> None:
    """Deletes all garbage without a grace period. The first pass marks it, and the second deletes it."""
    collect(redis, 0)
    collect(redis, 0)


def _forget_ignored(redis: Redis, repo: repos.Repo) -> None:
    """Drops the past versions of files that are now ignored, so that they are collected."""
    if repo.ignore_file or repo.extra_ignore_patterns:
        with suppress(InvalidError):  # its index run reports a bad rule
            is_excluded = repo.ignore_rules().excludes
            revise_past(redis, repo.id, lambda path, entry: None if is_excluded(path) else entry)


def spare(redis: Redis, entries: Iterable[Entry]) -> None:
    """Takes the mark off contents that something is about to refer to. Call it before looking whether they exist."""
    for keys in chunks(_keys_of(entries)):
        redis.zrem(_DOOMED, *keys)


def _referenced(redis: Redis) -> set[str]:
    in_snapshots = (entry for repo_id in repos.ids(redis) for entry in snapshots.every_entry(redis, repo_id))
    return _keys_of(in_snapshots) | _keys_of(entry for copy in copies.every(redis) for entry in copy.entries())


def _keys_of(entries: Iterable[Entry]) -> set[str]:
    return {key for entry in entries for key in (blob_key(entry.blob_id), shard_key(entry.content_id))}
