"""Upkeep that no task can do for itself: reaping, collecting garbage, and getting out of a full Redis."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from redis import Redis, RedisError
from redis.exceptions import OutOfMemoryError

from symhive.base.settings import FromEnvironment, Settings
from symhive.model.registry import extractor_version
from symhive.store import garbage, indexing, repos, runs, tasks
from symhive.store.connection import DISCONNECTED, StoreFullError, connect, memory, this_host
from symhive_workers import clones
from symhive_workers.editing import journal

REAP_SECONDS = 1
PRESSURE_SECONDS = 3
TIGHT_MEMORY_SHARE = 0.8  # above this, garbage is deleted without a grace period

log = logging.getLogger(__name__)


class GarbageSettings(FromEnvironment, frozen=True):
    gc_grace_seconds: float = 3600


def keep_house(settings: Settings) -> None:
    journal.recover(settings)
    redis, grace = connect(settings), GarbageSettings.load().gc_grace_seconds
    _reindex_outdated(redis, settings)
    chores = {lambda: _collect(redis, settings, grace): grace / 2, _Relief(redis): PRESSURE_SECONDS}
    for chore, seconds in chores.items():
        threading.Thread(target=_repeat, args=(chore, seconds), daemon=True).start()
    _repeat(lambda: _reap(redis), REAP_SECONDS)


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        time.sleep(seconds)
        try:
            with suppress(*DISCONNECTED, OutOfMemoryError):
                chore()
        except (OSError, RedisError) as error:
            log.warning("Upkeep failed, and will be tried again: %s", error)


def _reindex_outdated(redis: Redis, settings: Settings) -> None:
    """An upgrade changes the extractor's version, and so the key of every shard."""
    with suppress(*DISCONNECTED, OutOfMemoryError):
        for repo in repos.every(redis):
            if repo.generation and repo.extractor != extractor_version() and repo.source.host == this_host(settings):
                indexing.refresh(redis, repo.id, [indexing.EVERYTHING], bulk=True)


def _reap(redis: Redis) -> None:
    if tasks.reap(redis):
        runs.restart_stalled(redis)


def _collect(redis: Redis, settings: Settings, grace: float) -> None:
    if garbage.take_turn(redis, grace / 4):
        garbage.collect(redis, grace)
    clones.remove_unused(redis, settings)


class _Relief:
    """Collects garbage at once when memory is tight, and again only after memory use or the repositories change."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._collected_for: object = None

    def __call__(self) -> None:
        redis = self._redis
        used, limit = memory(redis)
        if not limit or used < limit * TIGHT_MEMORY_SHARE:
            self._collected_for = None
            return
        state = (len(repos.ids(redis)), used * 100 // limit)
        if state != self._collected_for:
            self._collected_for = state
            garbage.collect_now(redis)
            used, limit = memory(redis)
        if 0 < limit <= used:  # Redis is so full that workers cannot even dequeue
            for repo_id in runs.busy_repos(redis):
                runs.fail(redis, repo_id, StoreFullError())
