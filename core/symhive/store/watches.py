"""How servers talk to a host's watcher, which watches the repositories that have `Repo.watched` set.

The goal is that a question sees a file that was saved just before it. So the server first "flushes" the watcher, which
then passes on all pending file events. A server on the watcher's machine sends a line of repository ids over a unix
socket. For each, the reply is the last ticket that the watch took, or a dash if events are still pending. Only in that
case, or from another machine, does the server publish a `Flush`. The answer to that travels on the `NEWS` channel, so
it arrives after the announcement of every index request that the flush caused.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from redis import Redis
from redis.exceptions import OutOfMemoryError

from symhive.base.settings import Settings
from symhive.store.connection import NEWS, PREFIX, short_socket
from symhive.store.transport import NotServingError

BEAT_SECONDS = 5


class Flush(Struct, frozen=True):
    repo_ids: tuple[str, ...]  # empty to learn only whether the watcher answers
    token: str

    @property
    def heard_topic(self) -> str:
        """The topic on which the watcher says that it is alive, but has work to do first."""
        return f"flush-heard:{self.token}"

    @property
    def done_topic(self) -> str:
        return f"flush-done:{self.token}"


def _key(host: str) -> str:
    """The key of the watcher's heartbeat, which is also the name of the channel for flushes."""
    return f"{PREFIX}watcher:{host}"


def socket_path(settings: Settings) -> Path:
    return short_socket(settings.data_folder / "watcher.socket")


def has_watcher(redis: Redis, host: str) -> bool:
    return bool(redis.exists(_key(host)))


def send(redis: Redis, host: str, flush: Flush) -> bool:
    """False if no watcher listens."""
    return bool(redis.publish(_key(host), msgspec.json.encode(flush)))


def answer(redis: Redis, topic: str) -> None:
    redis.publish(NEWS, topic)


def news_for(redis: Redis, host: str) -> Iterator[Flush | str | None]:
    """Yields each flush and the id of each repository that changes, and `None` whenever listening begins.

    It ends when another Redis has taken over, since the subscription to the old one would just go silent.
    """
    next_beat = float("inf")
    with redis.pubsub() as subscription:
        subscription.subscribe(_key(host), NEWS)
        while True:
            if time.monotonic() >= next_beat:
                if not _beat(redis, host):
                    return
                next_beat = time.monotonic() + BEAT_SECONDS
            if not (message := subscription.get_message(timeout=BEAT_SECONDS)):
                continue
            is_news = message["channel"] == NEWS.encode()
            if message["type"] == "subscribe":
                if is_news:
                    next_beat = 0
                    yield None
            elif not is_news and message["data"]:
                yield msgspec.json.decode(message["data"], type=Flush)
            elif message["data"].startswith(b"repo:"):
                yield message["data"].removeprefix(b"repo:").decode()


def _beat(redis: Redis, host: str) -> bool:
    """Renews the heartbeat. Returns False if this Redis has no subscriber for the host, as after a failover."""
    with suppress(NotServingError, OutOfMemoryError):  # a server that refuses writes still carries flushes
        redis.set(_key(host), 1, ex=3 * BEAT_SECONDS)
    return bool(redis.publish(_key(host), b""))
