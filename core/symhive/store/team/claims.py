"""Claims: leases on files, symbols and other names."""

import time
from typing import Any

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.errors import TooLargeError
from symhive.features.team.claims import overlap
from symhive.store.durable import wait_until_written
from symhive.store.repos import Repo
from symhive.store.team.members import Member, project_key

LEASE_SECONDS = 30 * 60
MAX_CLAIMS = 200  # of one key in one project


class Claim(Struct, frozen=True):
    target: str
    holder: Member
    number: int  # higher than that of any earlier claim. A renewal keeps it
    expires_at: float
    note: str = ""


_decoder = msgspec.msgpack.Decoder(Claim)


def current(redis: Redis, repo: Repo) -> list[Claim]:
    claims = _every(redis, project_key(redis, repo, "claims"))
    return sorted((each for each in claims if each.expires_at > time.time()), key=lambda each: each.target)


def take(redis: Redis, repo: Repo, holder: Member, target: str, note: str) -> Claim:
    """Takes or renews the claim. If another's is in the way, that one is returned instead."""
    key, counter = project_key(redis, repo, "claims"), project_key(redis, repo, "claim-number")

    def attempt(pipeline: Any) -> Any:
        now, claims = time.time(), _every(pipeline, key)
        live = [each for each in claims if each.expires_at > now]
        if others := [each for each in live if each.holder.id != holder.id and overlap(each.target, target)]:
            return others[0]
        own = next((each for each in live if each.target == target), None)
        if not own and sum(each.holder.key_id == holder.key_id for each in live) >= MAX_CLAIMS:
            raise TooLargeError(f"A key holds {MAX_CLAIMS} claims at most. Release some, or claim a folder.")
        last = int(pipeline.get(counter) or 0)
        # The clock is a floor, so that numbers also rise after an older backup has been restored.
        number = own.number if own else max(last + 1, int(now))
        claim = Claim(target, holder, number, now + LEASE_SECONDS, note or (own.note if own else ""))
        pipeline.multi()
        for each in claims:
            if each.expires_at <= now:
                pipeline.hdel(key, each.target)
        pipeline.hset(key, target, msgspec.msgpack.encode(claim))
        pipeline.expire(key, LEASE_SECONDS)
        pipeline.set(counter, max(last, number))
        return claim

    claim: Any = redis.transaction(attempt, key, counter, value_from_callable=True)
    wait_until_written(redis)
    assert isinstance(claim, Claim)
    return claim


def release(redis: Redis, repo: Repo, claims: list[Claim]) -> None:
    """Only those that are still the same lease."""
    key = project_key(redis, repo, "claims")

    def attempt(pipeline: Any) -> None:
        held = {(each.target, each.number) for each in _every(pipeline, key)}
        pipeline.multi()
        for each in claims:
            if (each.target, each.number) in held:
                pipeline.hdel(key, each.target)

    redis.transaction(attempt, key)


def _every(redis: Redis, key: str) -> list[Claim]:
    values: Any = redis.hvals(key)
    return list(map(_decoder.decode, values))
