"""Bringing a store that an older symhive wrote up to today's format.

An upgrade first raises the store's format and notes the old one, in one transaction. From then on an older
symhive refuses the store, so it never meets half-changed data. The note goes only after the last step, so
whoever starts after a kill runs the steps again. Each step must therefore be harmless on data that it has
already changed, wholly or in part. The note is a record, so a backup of a half-upgraded store carries it.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from redis import Redis, RedisError

from symhive.store import repos, scrubbing
from symhive.store.connection import FORMAT, FORMAT_KEY, PREFIX, check_format

LOCK_SECONDS = 5.0  # how long a killed upgrade holds up the next start
_UPGRADING_FROM = f"{PREFIX}upgrading-from"
_LOCK = f"{PREFIX}upgrade-lock"

log = logging.getLogger(__name__)


class Migration(NamedTuple):
    format: int  # the first format whose stores do not need it
    run: Callable[[Redis], None]


# In the order in which they run. To change what is stored, raise `FORMAT` once a release and add a step.
STEPS = [Migration(2, repos.note_sites), Migration(2, scrubbing.scrub)]


def upgrade(redis: Redis) -> None:
    """Returns once the store has today's format, whichever process did the work. Refuses a newer store."""
    if check_format(redis) == FORMAT and not redis.exists(_UPGRADING_FROM):
        return
    with _locked(redis):
        if (found := check_format(redis)) < FORMAT:
            pipeline = redis.pipeline()
            pipeline.set(_UPGRADING_FROM, found, nx=True)
            pipeline.set(FORMAT_KEY, FORMAT)
            pipeline.execute()
        if oldest := redis.get(_UPGRADING_FROM):
            log.info("Upgrading the store from format %d to %d", int(oldest), FORMAT)
            for step in STEPS:
                if step.format > int(oldest):
                    step.run(redis)
            redis.delete(_UPGRADING_FROM)


def note_older_records(pipeline: Redis, their_format: int) -> None:
    """Marks restored records as needing an upgrade. Call it in the transaction that writes them, then `upgrade`."""
    if their_format < FORMAT:
        pipeline.set(_UPGRADING_FROM, their_format, nx=True)


@contextmanager
def _locked(redis: Redis) -> Iterator[None]:
    """The lock expires soon after its holder dies, so a thread renews it while the steps run."""
    finished = threading.Event()
    lock = redis.lock(_LOCK, timeout=LOCK_SECONDS, sleep=0.05, thread_local=False, raise_on_release_error=False)

    def renew() -> None:
        while not finished.wait(LOCK_SECONDS / 4):
            with suppress(RedisError):
                lock.reacquire()

    with lock:
        renewing = threading.Thread(target=renew, daemon=True)
        renewing.start()
        try:
            yield
        finally:
            finished.set()
            renewing.join()
