"""Checks at start that the user's own Redis is suitable, so that no job fails on it later."""

from collections.abc import Mapping
from typing import Any

from redis import Redis

from symhive.base.errors import ConflictError
from symhive.store import tasks
from symhive.store.connection import ACL_ADVICE, CLUSTER_REFUSAL, NEWS, PREFIX

# The commands that symhive, its scripts and RQ send, grouped by how many arguments a valid call needs after the key.
_ON_A_KEY = {
    0: "DEL EXISTS GET GETDEL HGETALL HKEYS HLEN HVALS LLEN MGET PERSIST PEXPIRETIME SCARD SMEMBERS TYPE WATCH XLEN "
    "ZCARD ZPOPMIN",
    1: "EXPIRE HDEL HEXISTS HGET HMGET LPUSH MSET PEXPIRE PEXPIREAT RPUSH SADD SET SISMEMBER SREM ZREM ZSCAN ZSCORE",
    2: "HINCRBY HINCRBYFLOAT HSET HSETNX LRANGE LREM LTRIM XRANGE XREVRANGE ZADD ZINCRBY ZRANGE ZREMRANGEBYSCORE",
    3: "XADD",
}
_OTHERS = (
    *("MULTI", "EXEC", "UNWATCH", "PING", "TIME", "SCAN 0", "WAIT 1 1", "EVALSHA 0 0", "SCRIPT LOAD 0"),
    *(f"SUBSCRIBE {NEWS}", f"PUBLISH {NEWS} 0", f"ZDIFF 1 {PREFIX}busy", "BLMOVE rq:a rq:b LEFT RIGHT 1"),
    "RENAME rq:a rq:b",
)
_REFUSED = """
local refused = {}
for _, line in ipairs(ARGV) do
  local words = {}
  for word in line:gmatch('%S+') do words[#words + 1] = word end
  if not redis.acl_check_cmd(unpack(words)) then refused[#refused + 1] = line end
end
return refused
"""
MAX_NAMED = 5
OLDEST_REDIS = 7


def samples() -> list[str]:
    """One use of each command that symhive needs."""
    return [
        *(f"{name} {PREFIX}a{' 1' * count}" for count, names in _ON_A_KEY.items() for name in names.split()),
        *_OTHERS,
    ]


def check_server(redis: Redis) -> None:
    info = redis.info("server")
    mode = info.get("server_mode") or info.get("redis_mode")
    if mode == "cluster":
        raise ConflictError(CLUSTER_REFUSAL)
    if mode == "sentinel":
        raise ConflictError("SYMHIVE_REDIS_URL names a Sentinel. Write it as redis+sentinel://HOST:PORT/NAME/0.")
    check_version(info)
    if refused := _refused_commands(redis):
        more = f" and {len(refused) - MAX_NAMED} more" if len(refused) > MAX_NAMED else ""
        raise ConflictError(f"The Redis user may not run {', '.join(refused[:MAX_NAMED])}{more}. {ACL_ADVICE}")
    if tasks.has_foreign_worker(redis, "parse"):
        raise ConflictError(
            "Another application has an RQ queue called parse in this database. "
            "Give symhive another database number in SYMHIVE_REDIS_URL."
        )


def check_version(info: Mapping[str, Any]) -> None:
    """Reads the result of `INFO server`."""
    version = str(info["redis_version"])
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        raise ConflictError(
            f"The server at SYMHIVE_REDIS_URL is too old ({version}). Use Redis {OLDEST_REDIS} or later, or Valkey."
        )


def _refused_commands(redis: Redis) -> list[str]:
    refused: Any = redis.eval(_REFUSED, 0, *samples())
    return [line.split()[0].decode() for line in refused]
