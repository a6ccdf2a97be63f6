"""Each key's working states, by name."""

from typing import Any

import msgspec
from redis import Redis

from symhive.base.errors import TooLargeError
from symhive.base.limits import MB
from symhive.features.memories.working_state import Texts, WorkingState
from symhive.store.connection import PREFIX, texts
from symhive.store.durable import wait_until_written

MAX_BYTES, MAX_STATES = MB, 1000


def _key(key_id: str) -> str:
    return f"{PREFIX}working:{key_id}"


def names(redis: Redis, key_id: str) -> list[str]:
    return sorted(texts(redis.hkeys(_key(key_id))))


def every(redis: Redis, key_id: str) -> list[WorkingState]:
    """The one saved last comes first."""
    values: Any = redis.hvals(_key(key_id))
    states = [msgspec.msgpack.decode(each, type=WorkingState) for each in values]
    return sorted(states, key=lambda each: (-each.saved_at, each.name))


def keep_latest(redis: Redis, key_id: str, prefix: str, count: int) -> None:
    """Deletes the older ones among the states whose names start so."""
    if old := [each.name for each in every(redis, key_id) if each.name.startswith(prefix)][count:]:
        redis.hdel(_key(key_id), *old)


def get(redis: Redis, key_id: str, name: str) -> WorkingState | None:
    packed: Any = redis.hget(_key(key_id), name)
    return msgspec.msgpack.decode(packed, type=WorkingState) if packed else None


def save(redis: Redis, key_id: str, name: str, given: Texts, replace: bool) -> int:
    """Returns how many entries changed. A state that is replaced by nothing is deleted."""

    def attempt(pipeline: Any) -> Any:
        held = get(pipeline, key_id, name)
        state = held if held and not replace else WorkingState(key_id, name)
        changed, packed = state.write(given), msgspec.msgpack.encode(state)
        if len(packed) > MAX_BYTES:
            raise TooLargeError("A working state holds 1 MB. Save what still matters with replace=true.")
        if not held and pipeline.hlen(_key(key_id)) >= MAX_STATES:
            raise TooLargeError(f"A key has {MAX_STATES} states at most. replace=true alone deletes one.")
        pipeline.multi()
        if state.revision:
            pipeline.hset(_key(key_id), name, packed)
        else:
            pipeline.hdel(_key(key_id), name)
        return changed

    changed: Any = redis.transaction(attempt, _key(key_id), value_from_callable=True)
    wait_until_written(redis)
    return int(changed)
