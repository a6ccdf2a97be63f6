"""Waiting until a write would outlive the Redis process, and a failover."""

import time

from redis import Redis

from symhive.base.errors import UnavailableError
from symhive.store.connection import NEWS, DiskFullError, OutageError, can_write_its_file
from symhive.store.transport import is_failing_over

PATIENCE_SECONDS, POLL_SECONDS = 10, 0.005
REPLICA_MILLISECONDS = 1000


def wait_until_written(redis: Redis) -> None:
    """Returns once all earlier writes are in the append-only file, and on the replicas that answer in time.

    While the disk is busy with an fsync, Redis answers first and holds the write back for up to two seconds.
    It also accepts the first write that no longer fits on the disk.
    `WAITAOF` would cover both, but it waits up to a second for every write, and Redis 7.0 lacks it.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    first = now = redis.info("persistence", "replication")
    while now.get("aof_buffer_length"):
        if not can_write_its_file(now):
            raise DiskFullError
        if now["aof_current_size"] != first["aof_current_size"]:
            break  # Redis writes its whole buffer at once, so our writes are in the file
        if time.monotonic() > deadline:
            raise UnavailableError("Redis cannot write to its disk, so this may be lost. Check the disk.")
        time.sleep(POLL_SECONDS)
        now = redis.info("persistence")
    if replicas := first.get("connected_slaves"):
        # WAIT covers only its own connection's writes, so first send a dummy write, which follows all the others.
        pipeline = redis.pipeline(transaction=False)
        pipeline.publish(NEWS, "replicated")
        pipeline.wait(replicas, REPLICA_MILLISECONDS)
        pipeline.execute()
    if is_failing_over(redis):
        raise OutageError("Redis is failing over, so this may be lost. In a few seconds, check it or send it again.")
