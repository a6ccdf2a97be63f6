"""Keys and join codes, under the hash of their secret."""

import hashlib
from typing import Any

import msgspec
from redis import Redis

from symhive.base.access import Key
from symhive.store.connection import NEWS, PREFIX, texts
from symhive.store.durable import wait_until_written

TOPIC = "key"
CODE_SECONDS = 24 * 3600  # how long a join code lasts
_KEYS = f"{PREFIX}keys"
_OPEN_CODES = f"{PREFIX}join:open"  # the hashes of the codes that may still be good
_decoder = msgspec.json.Decoder(Key)


def digest_of(secret: str) -> str:
    """A secret is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def save(redis: Redis, digest: str, key: Key) -> None:
    pipeline = redis.pipeline()
    pipeline.hset(_KEYS, digest, msgspec.json.encode(key))
    pipeline.publish(NEWS, f"{TOPIC}:{key.id}")
    pipeline.execute()
    wait_until_written(redis)


def get(redis: Redis, digest: str) -> Key | None:
    found = redis.hget(_KEYS, digest)
    return _decoder.decode(found) if found else None


def by_digest(redis: Redis) -> dict[str, Key]:
    stored: Any = redis.hgetall(_KEYS)
    return {digest.decode(): _decoder.decode(found) for digest, found in stored.items()}


def now(redis: Redis) -> float:
    """The time by Redis's clock. Keys' grant times are compared with repositories' times, so both must use it."""
    seconds, microseconds = redis.time()
    return seconds + microseconds / 1e6


def _code_key(digest: str) -> str:
    return f"{PREFIX}join:{digest}"


def save_code(redis: Redis, digest: str, grant: bytes, seconds: int = CODE_SECONDS) -> None:
    pipeline = redis.pipeline()
    pipeline.set(_code_key(digest), grant, ex=seconds)
    pipeline.sadd(_OPEN_CODES, digest)
    pipeline.expire(_OPEN_CODES, CODE_SECONDS)
    pipeline.execute()


def open_codes(redis: Redis) -> dict[str, tuple[bytes, float]]:
    """The grant and the expiry of each join code that is still good, by its hash."""
    digests, pipeline = texts(redis.smembers(_OPEN_CODES)), redis.pipeline()
    for digest in digests:
        pipeline.get(_code_key(digest))
        pipeline.pexpiretime(_code_key(digest))
    found = pipeline.execute()
    codes = zip(digests, found[::2], found[1::2], strict=True)
    return {digest: (grant, expires_ms / 1000) for digest, grant, expires_ms in codes if grant}


def take_code(redis: Redis, digest: str) -> tuple[bytes, float] | None:
    """Uses up a join code, and returns its grant and a time no later than its making. Only one caller can succeed."""
    pipeline = redis.pipeline()
    pipeline.pexpiretime(_code_key(digest))
    pipeline.getdel(_code_key(digest))
    pipeline.srem(_OPEN_CODES, digest)
    expires_ms, grant, _ = pipeline.execute()
    return (grant, expires_ms / 1000 - CODE_SECONDS) if grant else None
