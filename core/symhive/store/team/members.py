"""Who made a record, and which agents have been active."""

import hashlib
import time
from typing import Any

import msgspec
from msgspec import Struct, structs
from redis import Redis

from symhive.base.access import Caller, Key
from symhive.store import memories
from symhive.store.connection import PREFIX
from symhive.store.repos import Repo

KEPT_SECONDS = 86_400  # for which an agent can still be sent a message


class Member(Struct, frozen=True):
    """A key and one of its agents. It is always taken from the request, and never from an argument."""

    key_id: str
    key_name: str
    agent: str
    repo: str  # in which it acted
    keys_from: float

    @classmethod
    def of(cls, caller: Caller, repo: Repo) -> "Member":
        return cls(caller.key.id, caller.key.name, caller.agent, repo.name, repo.keys_from)

    @property
    def id(self) -> str:
        """Two keys may have one name, and a client chooses its agent's. Nobody can choose this."""
        return hashlib.sha256(f"{self.key_id}/{self.agent}".encode()).hexdigest()[:8]

    @property
    def label(self) -> str:
        return f"{' '.join(self.key_name.split())} ({self.id})"

    def is_visible_to(self, key: Key) -> bool:
        return key.id == self.key_id or key.covers(self.repo, self.keys_from)


class Presence(Struct, frozen=True):
    member: Member
    seen_at: float
    copy_id: str = ""
    goal: str = ""


_decoder = msgspec.msgpack.Decoder(Presence)


def project_key(redis: Redis, repo: Repo, part: str) -> str:
    """A repository's refs and worktrees are one project."""
    return f"{PREFIX}team:{memories.project_of(redis, repo)}:{part}"


def has_records(redis: Redis, repo: Repo) -> bool:
    """Whether the project has agents of the last day, claims, messages or tasks."""
    start = project_key(redis, repo, "")
    return bool(redis.exists(*(start + part for part in ("agents", "claims", "messages", "tasks"))))


def note_presence(redis: Redis, repo: Repo, presence: Presence) -> None:
    """A goal stays until another is given."""
    key, member_id = project_key(redis, repo, "agents"), presence.member.id
    packed: Any = redis.hget(key, member_id)
    goal = presence.goal or (_decoder.decode(packed).goal if packed else "")
    pipeline = redis.pipeline()
    pipeline.hset(key, member_id, msgspec.msgpack.encode(structs.replace(presence, goal=goal)))
    pipeline.expire(key, KEPT_SECONDS)
    pipeline.execute()
    if not packed:
        _forget_old(redis, key)


def present(redis: Redis, repo: Repo, seconds: float = KEPT_SECONDS) -> list[Presence]:
    """The one seen last comes first."""
    found = [each for each in _every(redis, project_key(redis, repo, "agents")) if each.seen_at > time.time() - seconds]
    return sorted(found, key=lambda each: -each.seen_at)


def _every(redis: Redis, key: str) -> list[Presence]:
    values: Any = redis.hvals(key)
    return list(map(_decoder.decode, values))


def _forget_old(redis: Redis, key: str) -> None:
    if old := [each.member.id for each in _every(redis, key) if each.seen_at < time.time() - KEPT_SECONDS]:
        redis.hdel(key, *old)
