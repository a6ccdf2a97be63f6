"""Upkeep that no task can do for itself: reaping, collecting garbage, and getting out of a full Redis."""

from functools import cache

from redis import Redis

from symhive.base.settings import FromEnvironment, Settings
from symhive.model.registry import extractor_version
from symhive.store import garbage, indexing, repos, runs, tasks
from symhive.store.connection import StoreFullError, connect, memory, this_host
from symhive_workers import chores, clones
from symhive_workers.editing import journal

REAP_SECONDS = 1
PRESSURE_SECONDS = 3
TIGHT_MEMORY_SHARE = 0.8  # above this, garbage is deleted without a grace period


class GarbageSettings(FromEnvironment, frozen=True):
    gc_grace_seconds: float = 3600


def keep_house(settings: Settings) -> None:
    journal.recover(settings)
    redis, grace = connect(settings), GarbageSettings.load().gc_grace_seconds
    # `cache` remembers only a call that returned, so this is tried until it has succeeded once.
    chores.start(cache(lambda: _reindex_outdated(redis, settings)), REAP_SECONDS)
    chores.start(lambda: _collect(redis, settings, grace), grace / 2, at_once=False)
    chores.start(_Relief(redis), PRESSURE_SECONDS, at_once=False)
    chores.repeat(lambda: _reap(redis), REAP_SECONDS, at_once=False)


def _reindex_outdated(redis: Redis, settings: Settings) -> None:
    """An upgrade changes the extractor's version, and so the key of every shard."""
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
