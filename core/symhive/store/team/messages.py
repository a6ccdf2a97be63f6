"""Messages between agents, and which of them each agent has read. They are kept for a day."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct, structs
from redis import Redis, RedisError

from symhive.base.errors import TooLargeError
from symhive.store.connection import NEWS, texts
from symhive.store.durable import wait_until_written
from symhive.store.repos import Repo
from symhive.store.team.members import Member, project_key

KEPT_SECONDS = 86_400
MAX_MESSAGES = 2000  # in one project
TOPIC = "messages"


class Message(Struct, frozen=True):
    sender: Member
    text: str
    sent_at: float
    channel: str = ""  # or else it is for one key,
    to_key: str = ""
    to_agent: str = ""  # and perhaps for only one of its agents, by that member's id
    id: str = ""

    def is_for(self, member: Member) -> bool:
        is_addressed = bool(self.channel) or (self.to_key == member.key_id and self.to_agent in ("", member.id))
        return is_addressed and self.sender.id != member.id


_decoder = msgspec.msgpack.Decoder(Message)


def send(redis: Redis, repo: Repo, message: Message) -> None:
    key = project_key(redis, repo, "messages")
    redis.xtrim(key, minid=_oldest_id(), approximate=False)
    if redis.xlen(key) >= MAX_MESSAGES:
        raise TooLargeError(f"{repo.name} has had {MAX_MESSAGES:,} messages within a day. Send this one later.")
    pipeline = redis.pipeline()
    pipeline.xadd(key, {"message": msgspec.msgpack.encode(message)})
    pipeline.expire(key, KEPT_SECONDS)
    pipeline.publish(NEWS, TOPIC)
    pipeline.execute()
    wait_until_written(redis)


def of_the_day(redis: Redis, repo: Repo) -> list[Message]:
    """Oldest first, whoever they are for."""
    return _since(redis, project_key(redis, repo, "messages"), _oldest_id())


def inbox(redis: Redis, repo: Repo, member: Member) -> tuple[list[Message], set[str]]:
    """Its messages, oldest first, and the ids of those that it has read."""
    read = set(texts(redis.smembers(project_key(redis, repo, f"read:{member.id}"))))
    return [each for each in of_the_day(redis, repo) if each.is_for(member)], read


def mark_read(redis: Redis, repo: Repo, member: Member, message_ids: Collection[str]) -> None:
    if message_ids:
        key, pipeline = project_key(redis, repo, f"read:{member.id}"), redis.pipeline()
        pipeline.sadd(key, *message_ids)
        pipeline.expire(key, KEPT_SECONDS)
        pipeline.execute()


def take_unmentioned(redis: Redis, repo: Repo, member: Member) -> list[Message]:
    """Its unread messages that have come since this was last asked."""
    key = project_key(redis, repo, f"mentioned:{member.id}")
    last: Any = redis.get(key)
    found = _since(redis, project_key(redis, repo, "messages"), f"({last.decode()}" if last else _oldest_id())
    if not found:
        return []
    with suppress(RedisError):  # while Redis refuses writes, they are mentioned again
        redis.set(key, found[-1].id, ex=KEPT_SECONDS)
    read = set(texts(redis.smembers(project_key(redis, repo, f"read:{member.id}"))))
    return [each for each in found if each.is_for(member) and each.id not in read]


def _since(redis: Redis, key: str, first: str) -> list[Message]:
    entries: Any = redis.xrange(key, first)
    return [structs.replace(_decoder.decode(fields[b"message"]), id=at.decode()) for at, fields in entries]


def _oldest_id() -> str:
    return str(int((time.time() - KEPT_SECONDS) * 1000))
