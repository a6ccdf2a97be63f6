"""Counts of tool calls. All servers add to the same counters, so scraping any of them shows the whole team."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from redis import Redis

from symhive.store.connection import PREFIX

_KEY = f"{PREFIX}usage"


class Series(NamedTuple):
    tool: str
    measure: str  # `outcome`, `bucket` or `seconds`
    label: str = ""  # the outcome, or the bucket's upper bound


def add(redis: Redis, amounts: Mapping[Series, float]) -> None:
    pipeline = redis.pipeline()
    for series, amount in amounts.items():
        pipeline.hincrbyfloat(_KEY, " ".join(series), amount)
    pipeline.execute()


def totals(redis: Redis) -> dict[Series, float]:
    stored: Any = redis.hgetall(_KEY)
    return {Series(*name.decode().split(" ")): float(amount) for name, amount in stored.items()}
