"""Waiting until a write would outlive the Redis process."""

import time

from redis import Redis

from symhive.errors import UnavailableError

PATIENCE_SECONDS, POLL_SECONDS = 10, 0.005


def wait_until_written(redis: Redis) -> None:
    """Returns once all earlier writes are in the append-only file.

    While the disk is busy with an fsync, Redis answers first and holds the write back for up to two seconds.
    `WAITAOF` would cover that too, but it waits up to a second for every write, and Redis 7.0 lacks it.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    first = now = redis.info("persistence")
    # The buffer is written whole, so a file that has grown holds all that was waiting.
    while now.get("aof_buffer_length") and now["aof_current_size"] == first["aof_current_size"]:
        if time.monotonic() > deadline:
            raise UnavailableError("Redis cannot write to its disk, so this may be lost. Check the disk.")
        time.sleep(POLL_SECONDS)
        now = redis.info("persistence")
