"""Rewrites a repository's stored entries, past ones included. This is only for content that must be forgotten."""

from collections.abc import Callable
from typing import Any

import msgspec
from redis import Redis

from symhive.store import repos
from symhive.store.contents import Entry

Revise = Callable[[str, Entry], Entry | None]  # maps a path and its entry to the new entry, or `None` for no file

_entry_decoder = msgspec.msgpack.Decoder(Entry)


def revised(fields: Any, revise: Revise) -> dict[bytes, bytes]:
    """Applies `revise` to packed entries by path, and returns those that change. An empty value means no file."""
    changes = {}
    for path, packed in fields.items():
        if packed and (new := revise(path.decode(), old := _entry_decoder.decode(packed))) != old:
            changes[path] = msgspec.msgpack.encode(new) if new else b""
    return changes


def revise_past(redis: Redis, repo_id: str, revise: Revise) -> None:
    """Rewrites the delta log and the baseline in one step. It starts over if a snapshot is published meanwhile."""
    log_key, baseline_key = repos.key(repo_id, "log"), repos.key(repo_id, "baseline")

    def rewrite(pipeline: Any) -> None:
        log = [(position, fields, revised(fields, revise)) for position, fields in pipeline.xrange(log_key)]
        baseline = revised(pipeline.hgetall(baseline_key), revise)
        pipeline.multi()
        if baseline:
            pipeline.hset(baseline_key, mapping=baseline)
        if any(changes for _, _, changes in log):  # a stream's entries cannot be changed in place
            pipeline.delete(log_key)
            for position, fields, changes in log:
                pipeline.xadd(log_key, fields | changes, position)

    redis.transaction(rewrite, log_key, baseline_key)
