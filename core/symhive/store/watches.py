"""Watches. `Repo.watched` is the record; the watcher of the folder's host acts on it."""

import time
from collections.abc import Iterator

from msgspec import Struct
from redis import Redis

from symhive.store import repos
from symhive.store.connection import NEWS, PREFIX

BEAT_SECONDS = 5


class Watch(Struct, frozen=True):
    repo: str
    path: str
    host: str
    state: str  # "watching", or what is the matter


def _key(host: str) -> str:
    return f"{PREFIX}watcher:{host}"


def has_watcher(redis: Redis, host: str) -> bool:
    return bool(redis.exists(_key(host)))


def every(redis: Redis) -> list[Watch]:
    watched = sorted((repo for repo in repos.every(redis) if repo.watched), key=lambda repo: repo.name)
    running = {host: has_watcher(redis, host) for host in {repo.source.host for repo in watched}}
    return [
        Watch(
            repo.name,
            repo.source.root,
            repo.source.host,
            (repo.watch_note or "starting") if running[repo.source.host] else "no watcher is running",
        )
        for repo in watched
    ]


def changed_repos(redis: Redis, host: str) -> Iterator[list[str]]:
    """The ids of all repositories, then of each one that changes. Meanwhile `host` has a watcher."""
    next_beat = 0.0
    with redis.pubsub() as subscription:
        subscription.subscribe(NEWS)
        while True:
            if time.monotonic() >= next_beat:
                redis.set(_key(host), 1, ex=3 * BEAT_SECONDS)
                next_beat = time.monotonic() + BEAT_SECONDS
            message = subscription.get_message(timeout=BEAT_SECONDS)
            if message and message["type"] == "subscribe":
                yield repos.ids(redis)
            elif message and message["data"].startswith(b"repo:"):
                yield [message["data"].removeprefix(b"repo:").decode()]
