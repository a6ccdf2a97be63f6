"""Making Redis clients: for a socket, a URL or a set of Sentinels.

A server can be reachable and still unable to serve: it has become a replica, runs a long script, or cannot
write its file. Such a reply is raised as `NotServingError`, and the connection is dropped. The next command
then looks the address up again, or asks the Sentinels, and so finds whichever server has taken over.
"""

import math
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import redis.asyncio
from redis import Redis, RedisError, ResponseError
from redis.connection import parse_url
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from symhive.base.errors import InvalidError

SENTINEL_PORT = 26379
SENTINEL_TIMEOUT_SECONDS = 1
RECHECK_SECONDS = 0.5  # how long a process may go on using a primary that the Sentinels have replaced
RECHECK_TIME_SHARE = 0.05  # the largest share of time spent asking, in case a Sentinel is slow

_OPTIONS: dict[str, Any] = {"socket_timeout": 60, "socket_connect_timeout": 3, "protocol": 2, "max_connections": 1024}
_NOT_SERVING = frozenset({"READONLY", "MASTERDOWN", "UNBLOCKED", "NOREPLICAS", "BUSY", "MISCONF"})
_ABORTED_FOR = re.compile(r"because of: (\w+)")  # how Redis words the refusal of a transaction


class NotServingError(RedisError):
    """Redis is reachable but cannot serve.

    This is not a `ConnectionError`, since redis-py repeats a transaction after one of those, at once and for ever.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(f"Redis answered {reason}")
        self.reason = reason  # one of `_NOT_SERVING`


def _checked(reply: Any) -> Any:
    if isinstance(reply, ResponseError):
        aborted = _ABORTED_FOR.search(str(reply)) if reply.status_code == "EXECABORT" else None
        if (reason := aborted[1] if aborted else reply.status_code) in _NOT_SERVING:
            raise NotServingError(reason)
    return reply


class _Parser(redis.connection.DefaultParser):  # type: ignore[misc, valid-type]
    def read_response(self, *args: Any, **kwargs: Any) -> Any:
        return _checked(super().read_response(*args, **kwargs))


class _AsyncParser(redis.asyncio.connection.DefaultParser):  # type: ignore[misc, valid-type]
    async def read_response(self, *args: Any, **kwargs: Any) -> Any:
        return _checked(await super().read_response(*args, **kwargs))


class _FollowingPool(SentinelConnectionPool):
    """After a planned failover the old primary accepts writes for some seconds more, and then discards them.

    redis-py asks the Sentinels only when a connection breaks, so this pool asks regularly.
    """

    _recheck_at = 0.0
    _switched_at = -math.inf

    def get_connection(self, *args: Any, **kwargs: Any) -> Any:
        if (started := time.monotonic()) >= self._recheck_at:
            self._recheck_at = started + RECHECK_SECONDS
            with suppress(MasterNotFoundError):
                self._follow()
            self._recheck_at += (time.monotonic() - started) / RECHECK_TIME_SHARE
        return super().get_connection(*args, **kwargs)

    def _follow(self) -> None:
        before = self.master_address
        # Where the address has changed, this also closes the connections to the old one.
        if before not in (self.get_master_address(), None):  # type: ignore[no-untyped-call]
            self._switched_at = time.monotonic()

    def may_have_used_old_primary(self) -> bool:
        """Whether a write of a moment ago could have gone to a primary that is being replaced."""
        with suppress(RedisError):  # if all Sentinels are down, no failover can be under way
            self._follow()  # also moves a Sentinel that answers to the front of the list
            state = self.sentinel_manager.sentinels[0].sentinel_master(self.service_name)
            if "failover_in_progress" in state["flags"] or (state["ip"], state["port"]) != self.master_address:
                return True
        return time.monotonic() - self._switched_at < RECHECK_SECONDS


def is_failing_over(redis: Redis) -> bool:
    """Whether a failover is under way or has just happened. This is always False without Sentinels."""
    return isinstance(pool := redis.connection_pool, _FollowingPool) and pool.may_have_used_old_primary()


def client(url: str, **options: Any) -> Redis:
    made: Redis = _make(Redis, Sentinel, _FollowingPool, url, {**options, "parser_class": _Parser})
    return made


def async_client(url: str, **options: Any) -> redis.asyncio.Redis:
    kinds = redis.asyncio.Redis, redis.asyncio.Sentinel, redis.asyncio.SentinelConnectionPool
    made: redis.asyncio.Redis = _make(*kinds, url, {**options, "parser_class": _AsyncParser})
    return made


def _make(client_class: Any, sentinel_class: Any, pool_class: Any, url: str, options: dict[str, Any]) -> Any:
    try:
        if not url.startswith(("redis+sentinel://", "rediss+sentinel://")):
            return client_class.from_url(url, **_OPTIONS, **options)
        addresses, name, for_sentinels, for_primary = _read_sentinel_url(url)
    except ValueError:
        raise InvalidError(
            "SYMHIVE_REDIS_URL is malformed. Write it as redis://HOST:PORT/0, "
            "or as redis+sentinel://HOST:PORT,HOST:PORT/NAME/0."
        ) from None
    sentinels = sentinel_class(addresses, sentinel_kwargs=for_sentinels)
    return sentinels.master_for(name, connection_pool_class=pool_class, **(_OPTIONS | options | for_primary))


def _read_sentinel_url(url: str) -> tuple[list[tuple[str, int]], str, dict[str, Any], dict[str, Any]]:
    """The Sentinels' addresses, the primary's name, and the connection options for them and for it."""
    # Split by hand, since `urlsplit` refuses a list of IPv6 addresses.
    scheme, _, rest = url.partition("+sentinel://")
    location, _, query = rest.partition("?")
    authority, _, path = location.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    name, _, database = path.partition("/")
    places = [urlsplit(f"//{each}") for each in hosts.split(",")]
    addresses = [(each.hostname or "", each.port or SENTINEL_PORT) for each in places]
    if not (name and all(host for host, _ in addresses)):
        raise ValueError
    for_primary = parse_url(f"redis://{credentials}@?db={database}&{query}")  # type: ignore[no-untyped-call]
    for_primary["ssl"] = scheme == "rediss"
    for_sentinels = {
        **_OPTIONS,
        **dict.fromkeys(("socket_timeout", "socket_connect_timeout"), SENTINEL_TIMEOUT_SECONDS),
        **{option: value for option, value in for_primary.items() if option.startswith("ssl")},
        **{option: for_primary.pop(f"sentinel_{option}", None) for option in ("username", "password")},
    }
    return addresses, unquote(name), for_sentinels, for_primary
