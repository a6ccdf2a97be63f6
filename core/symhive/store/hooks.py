"""Counts of the outcomes of each key's agent hooks. They expire a week after the last one."""

import time
from collections.abc import Mapping
from typing import Any

from redis import Redis

from symhive.store.connection import PREFIX

KEPT_SECONDS = 7 * 86_400
LAST = "last"  # the field that holds the time of the latest report


def _key(key_id: str) -> str:
    return f"{PREFIX}hooks:{key_id}"


def add(redis: Redis, key_id: str, counts: Mapping[str, int]) -> None:
    pipeline = redis.pipeline()
    for outcome, count in counts.items():
        pipeline.hincrby(_key(key_id), outcome, count)
    pipeline.hset(_key(key_id), LAST, str(int(time.time())))
    pipeline.expire(_key(key_id), KEPT_SECONDS)
    pipeline.execute()


def totals(redis: Redis, key_id: str) -> dict[str, int]:
    stored: Any = redis.hgetall(_key(key_id))
    return {name.decode(): int(count) for name, count in stored.items()}
