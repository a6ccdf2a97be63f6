"""Keeps URL repositories current by asking their hosts which commit each ref is at."""

import logging
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from redis import Redis, RedisError

from symhive.errors import SymhiveError
from symhive.settings import FromEnvironment, Settings
from symhive.store import indexing, repos
from symhive.store.connection import connect, this_host
from symhive.store.repos import Repo
from symhive_workers import clones

AT_ONCE = 8

log = logging.getLogger(__name__)


class PollSettings(FromEnvironment, frozen=True):
    poll_seconds: float = 300  # 0 for never


def start_polling(settings: Settings) -> None:
    if (seconds := PollSettings.load().poll_seconds) > 0:
        threading.Thread(target=_poll_all, args=(settings, seconds), daemon=True).start()


def _poll_all(settings: Settings, seconds: float) -> None:
    redis = connect(settings)
    while True:
        try:
            with ThreadPoolExecutor(AT_ONCE) as pool:
                list(pool.map(partial(_poll, redis, settings), _by_url(redis, this_host(settings))))
        except RedisError as error:
            log.warning("a round of polling failed: %s", error)
        except Exception:
            log.exception("a round of polling failed")
        time.sleep(seconds)


def _by_url(redis: Redis, host: str) -> list[list[Repo]]:
    groups = defaultdict(list)
    for repo in repos.every(redis):
        if repo.source.url and repo.source.host == host and not (repo.pending or repo.is_pinned):
            groups[repo.source.url].append(repo)
    return list(groups.values())


def _poll(redis: Redis, settings: Settings, group: list[Repo]) -> None:
    try:
        commits = clones.remote_commits([repo.source for repo in group], settings)
    except SymhiveError as error:
        log.warning("poll failed", extra={"repo": group[0].name, "error": str(error)})
        for repo in group:  # answers then say that they may be old
            repos.update(redis, repo.id, error=str(error))
        return
    for repo, commit in zip(group, commits, strict=True):
        if commit != repo.commit or repo.error:
            indexing.refresh(redis, repo.id, [indexing.EVERYTHING])
