"""The owners that are followed: organisations, groups, workspaces and users whose repositories are kept in step."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import Struct, structs
from redis import Redis

from symhive.base.access import matches
from symhive.base.hosts.host import Hosted
from symhive.store import tasks
from symhive.store.connection import PREFIX, texts
from symhive.store.repos import Source

RETRY_SECONDS = 3600  # between tries at a repository whose first index fails
ASKED_SECONDS = 600  # after which a listing that was queued and never began is taken for lost

_OWNERS = f"{PREFIX}owners"
_LEFT_OUT = f"{_OWNERS}:left-out"


class Wish(Struct, frozen=True):
    """Which of an owner's repositories one request was for. Keys with other patterns have other wishes."""

    scope: tuple[str, ...]
    forks: bool = True
    archived: bool = True
    batch: str = ""  # the job that first asked; cancelling it withdraws the wish

    def takes(self, repo: Hosted) -> bool:
        is_of_kind = (self.forks or not repo.fork) and (self.archived or not repo.archived)
        return is_of_kind and any(matches(pattern, repo.name) for pattern in self.scope)


class Owner(Struct, frozen=True):
    site: str  # the URL of its git host
    name: str
    host: str  # whose workers list it
    wishes: tuple[Wish, ...] = ()
    listed_at: float = 0  # when a listing last succeeded
    tried_at: float = 0
    not_before: float = 0  # when the host's rate limit allows the next listing
    pages: int = 1
    error: str = ""  # of the last listing

    @property
    def id(self) -> str:
        return hashlib.sha256(f"{self.site}/{self.name}".lower().encode()).hexdigest()[:16]

    def wants(self, repo: Hosted) -> bool:
        return any(wish.takes(repo) for wish in self.wishes)

    def holds(self, name: str) -> bool:
        return name.lower().startswith(f"{self.name.lower()}/")


def get(redis: Redis, owner_id: str) -> Owner | None:
    found = redis.hget(_OWNERS, owner_id)
    return msgspec.json.decode(found, type=Owner) if found else None


def every(redis: Redis) -> list[Owner]:
    found = (msgspec.json.decode(each, type=Owner) for each in texts(redis.hvals(_OWNERS)))
    return sorted(found, key=lambda each: (each.site, each.name.lower()))


def follow(redis: Redis, listed: Owner, wish: Wish) -> None:
    """Follows an owner that has just been listed. The wish replaces an earlier one for the same patterns."""

    def changed(held: Owner | None) -> Owner:
        wishes = {each.scope: each for each in (held.wishes if held else ())}
        wishes[wish.scope] = structs.replace(wish, batch=wishes.get(wish.scope, wish).batch)
        return structs.replace(listed, wishes=tuple(wishes.values()))

    _change(redis, listed.id, changed)


def update(redis: Redis, owner_id: str, **fields: Any) -> None:
    _change(redis, owner_id, lambda held: held and structs.replace(held, **fields))


def withdraw(redis: Redis, owner_id: str, batch: str) -> None:
    """Drops the wish of a batch, and the owner with its last wish."""

    def changed(held: Owner | None) -> Owner | None:
        left = tuple(each for each in (held.wishes if held else ()) if each.batch != batch)
        return structs.replace(held, wishes=left) if held and left else None

    _change(redis, owner_id, changed)


def unfollow(redis: Redis, owner_id: str) -> None:
    _change(redis, owner_id, lambda _: None)


def _change(redis: Redis, owner_id: str, changed: Callable[[Owner | None], Owner | None]) -> None:
    def attempt(pipeline: Any) -> None:
        owner = changed(get(pipeline, owner_id))
        pipeline.multi()
        if owner:
            pipeline.hset(_OWNERS, owner_id, msgspec.json.encode(owner))
        else:
            pipeline.hdel(_OWNERS, owner_id)
            pipeline.delete(_members_key(owner_id))

    redis.transaction(attempt, _OWNERS)


def members(redis: Redis, owner_id: str) -> dict[str, Hosted]:
    """The owner's repositories as they were last listed, wanted or not, by the ids that their host gives them."""
    found = (msgspec.json.decode(each, type=Hosted) for each in texts(redis.hvals(_members_key(owner_id))))
    return {each.id: each for each in found}


def add_members(redis: Redis, owner_id: str, listed: Iterable[Hosted]) -> None:
    """One that is known stays as it was, so that the next comparison still sees what has become of it."""
    pipeline = redis.pipeline(transaction=False)
    for each in listed:
        pipeline.hsetnx(_members_key(owner_id), each.id, msgspec.json.encode(each))
    pipeline.execute()


def set_member(redis: Redis, owner_id: str, member_id: str, listed: Hosted | None) -> None:
    if listed:
        redis.hset(_members_key(owner_id), member_id, msgspec.json.encode(listed))
    else:
        redis.hdel(_members_key(owner_id), member_id)


def _members_key(owner_id: str) -> str:
    return f"{_OWNERS}:members:{owner_id}"


def leave_out(redis: Redis, source: Source) -> None:
    """Notes that somebody removed the repository, so that no listing brings it back."""
    redis.sadd(_LEFT_OUT, source.repo_id)


def left_out(redis: Redis) -> set[str]:
    return set(texts(redis.smembers(_LEFT_OUT)))


def take_back(redis: Redis, repo_id: str) -> None:
    redis.srem(_LEFT_OUT, repo_id)


def may_retry(redis: Redis, repo_id: str) -> bool:
    return bool(redis.set(f"{PREFIX}asked:index:{repo_id}", "", nx=True, ex=RETRY_SECONDS))


def ask_listing(redis: Redis, owner: Owner) -> None:
    """Has a worker list the owner. Requests that arrive before it begins are merged."""
    if redis.set(_asked_key(owner.id), "", nx=True, ex=ASKED_SECONDS):
        tasks.enqueue(tasks.queue_for(redis, "network", owner.host), "follow_owner", {"owner_id": owner.id})


def begin_listing(redis: Redis, owner_id: str) -> None:
    redis.delete(_asked_key(owner_id))


def _asked_key(owner_id: str) -> str:
    return f"{PREFIX}asked:listing:{owner_id}"
