"""The pull requests that wait for a review, and the comment that each has got.

A waiting pull request has a count of the times that it was asked for. A server locks it, reviews it, and takes it off
the list only if that count has not grown meanwhile. So a push during a review leads to another one, two servers never
write the same comment, and the work of a server that dies is taken up when its lock expires.
"""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis import Redis
from redis.lock import Lock

from symhive.store.connection import NEWS, PREFIX

TOPIC = "pull"
LOCK_SECONDS = 30
COMMENT_SECONDS = 2 * 365 * 86_400  # for which a comment is remembered after its last update

_WAITING = f"{PREFIX}asked:reviews"
_TRIES = f"{PREFIX}asked:review-tries"


class Asked(NamedTuple):
    repo_id: str
    number: int

    def __str__(self) -> str:
        return f"{self.repo_id}:{self.number}"


class Posted(Struct, frozen=True):
    id: int = 0
    text: str = ""  # of a new comment until its host has answered, so that it is found if the answer is lost


def ask_review(redis: Redis, asked: Asked) -> None:
    redis.hincrby(_WAITING, str(asked))
    redis.publish(NEWS, f"{TOPIC}:{asked}")


def waiting(redis: Redis) -> list[Asked]:
    fields: Any = redis.hkeys(_WAITING)
    return [Asked(repo_id.decode(), int(number)) for repo_id, number in (each.split(b":") for each in fields)]


def take(redis: Redis, asked: Asked) -> Lock | None:
    """`None` if another server has it."""
    lock = Lock(redis, f"{PREFIX}asked:review:{asked}", LOCK_SECONDS, blocking=False, thread_local=False)
    return lock if lock.acquire() else None


def begin(redis: Redis, asked: Asked) -> tuple[bytes | None, int]:
    """How often it was asked for, or `None` if it no longer waits; and how many tries have begun without ending."""
    count: Any = redis.hget(_WAITING, str(asked))
    return count, count and redis.hincrby(_TRIES, str(asked))


def end(redis: Redis, asked: Asked, count: bytes | None) -> None:
    def attempt(pipeline: Any) -> None:
        is_done = pipeline.hget(_WAITING, str(asked)) == count
        pipeline.multi()
        pipeline.hdel(_TRIES, str(asked))
        if is_done:
            pipeline.hdel(_WAITING, str(asked))

    redis.transaction(attempt, _WAITING)


def posted(redis: Redis, pull: str) -> Posted:
    """`pull` names it in a way that outlasts a rename of its repository."""
    return msgspec.json.decode(redis.get(f"{PREFIX}comment:{pull}") or b"{}", type=Posted)


def note_posted(redis: Redis, pull: str, comment: Posted) -> None:
    redis.set(f"{PREFIX}comment:{pull}", msgspec.json.encode(comment), ex=COMMENT_SECONDS)
