"""Keeps URL repositories current by asking their hosts which commit each ref is at, and has owners listed again."""

import logging
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

from redis import Redis

from symhive.base.errors import SymhiveError
from symhive.base.settings import FromEnvironment, Settings
from symhive.store import indexing, owners, repos
from symhive.store.connection import connect, this_host
from symhive.store.repos import Repo
from symhive_workers import chores, clones
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.transfer import SilentHostError

AT_ONCE = 8
PAGES_A_ROUND = 5  # of one owner's listing, on average

log = logging.getLogger(__name__)


class PollSettings(FromEnvironment, frozen=True):
    poll_seconds: float = 300  # 0 for never


def start_polling(settings: Settings) -> None:
    if (seconds := PollSettings.load().poll_seconds) > 0:
        chores.start(partial(poll_once, connect(settings), settings), seconds)
        chores.start(partial(list_owners_due, connect(settings), settings, seconds), seconds)


def list_owners_due(redis: Redis, settings: Settings, seconds: float) -> None:
    """A large owner sits out some rounds, so that it does not use up its host's rate limit."""
    for owner in owners.every(redis):
        rounds_out = (owner.pages - 1) // PAGES_A_ROUND
        if owner.host == this_host(settings) and time.time() >= owner.tried_at + rounds_out * seconds:
            owners.ask_listing(redis, owner)


def poll_once(redis: Redis, settings: Settings) -> None:
    """Each git host has threads of its own, so that a slow one holds up no other."""
    by_host = defaultdict(list)
    for group in _by_url(redis, this_host(settings)):
        by_host[urlsplit(group[0].source.url).netloc].append(group)
    with ThreadPoolExecutor(len(by_host) or 1) as pool:
        list(pool.map(partial(_poll_host, redis, settings), by_host.values()))


def _poll_host(redis: Redis, settings: Settings, groups: list[list[Repo]]) -> None:
    silences: list[SilentHostError] = []

    def poll(group: list[Repo]) -> None:
        if len(silences) >= AT_ONCE:  # the host is down, and waiting for each URL could take hours
            return _mark_stale(redis, group, silences[0])
        try:
            return _refresh_moved(redis, settings, group)
        except SymhiveError as error:
            log.warning("poll failed", extra={"repo": group[0].name, "error": str(error)})
            if isinstance(error, SilentHostError):
                silences.append(error)
            return _mark_stale(redis, group, error)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(poll, groups))


def _by_url(redis: Redis, host: str) -> list[list[Repo]]:
    groups = defaultdict(list)
    for repo in repos.every(redis):
        if repo.source.url and repo.source.host == host and not (repo.pending or repo.is_pinned):
            groups[repo.source.url].append(repo)
    return list(groups.values())


def _mark_stale(redis: Redis, group: list[Repo], error: SymhiveError) -> None:
    """Records the error, so that answers warn that they may be out of date."""
    for repo in group:
        repos.update(redis, repo.id, error=str(error))


def _refresh_moved(redis: Redis, settings: Settings, group: list[Repo]) -> None:
    on_move = partial(repos.note_move, redis, group)
    token = Tokens(redis, settings).for_url(group[0].source.url)
    commits = clones.remote_commits([repo.source for repo in group], settings, token, on_move)
    for repo, commit in zip(group, commits, strict=True):
        if commit != repo.commit or repo.error:
            indexing.refresh(redis, repo.id, [indexing.EVERYTHING])
