"""Each key's agent hooks: counts of their outcomes, and what each conversation has changed. All expire in a week."""

import hashlib
import time
from collections.abc import Collection, Mapping
from typing import Any

from redis import Redis

from symhive.store.connection import PREFIX, texts

KEPT_SECONDS = 7 * 86_400
LAST = "last"  # the field that holds the time of the latest report


def _key(key_id: str) -> str:
    return f"{PREFIX}hooks:{key_id}"


def short_id(session: str) -> str:
    return hashlib.sha256(session.encode()).hexdigest()[:10]


def _session_key(key_id: str, session: str, part: str) -> str:
    return f"{_key(key_id)}:{short_id(session)}:{part}"


def add(redis: Redis, key_id: str, counts: Mapping[str, int], session: str) -> bool:
    """Returns whether the conversation was promised an offer, which is then no longer owed."""
    pipeline = redis.pipeline()
    for outcome, count in counts.items():
        pipeline.hincrby(_key(key_id), outcome, count)
    pipeline.hset(_key(key_id), LAST, str(int(time.time())))
    pipeline.expire(_key(key_id), KEPT_SECONDS)
    pipeline.delete(_session_key(key_id, session, "offer"))
    return bool(pipeline.execute()[-1])


def promise_offer(redis: Redis, key_id: str, session: str) -> None:
    redis.set(_session_key(key_id, session, "offer"), 1, ex=KEPT_SECONDS)


def note_changes(redis: Redis, key_id: str, session: str, changed: Collection[str]) -> None:
    if changed:
        key = _session_key(key_id, session, "changed")
        pipeline = redis.pipeline()
        pipeline.sadd(key, *changed)
        pipeline.expire(key, KEPT_SECONDS)
        pipeline.execute()


def changed_in(redis: Redis, key_id: str, session: str) -> list[str]:
    return sorted(texts(redis.smembers(_session_key(key_id, session, "changed"))))


def totals(redis: Redis, key_id: str) -> dict[str, int]:
    stored: Any = redis.hgetall(_key(key_id))
    return {name.decode(): int(count) for name, count in stored.items()}
