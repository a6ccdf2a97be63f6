"""Reaching Redis. A broken connection fails the command in flight and is made anew for the next one."""

import hashlib
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import redis
import redis.asyncio
from redis import Redis
from redis.exceptions import NoScriptError, OutOfMemoryError

from symhive.errors import ConflictError, InvalidError, UnavailableError
from symhive.settings import FromEnvironment, Settings

PREFIX = "symhive:"
NEWS = f"{PREFIX}news"
FORMAT = 2  # `migrations.py` brings older stores up to it
FORMAT_KEY = f"{PREFIX}format"
MAX_SOCKET_PATH = 100
MEMORY_SHARE_FOR_INDEXING = 0.9  # the rest is kept for queues and records
DISCONNECTED = (redis.ConnectionError, redis.TimeoutError)

_OPTIONS: dict[str, Any] = {"socket_timeout": 60, "socket_connect_timeout": 3, "protocol": 2}


class StoreFullError(UnavailableError):
    code = "store_full"
    status = 507

    def __init__(self) -> None:
        super().__init__(
            "Redis is out of memory; the last good indexes stay. Remove a repository, or raise "
            "SYMHIVE_REDIS_MEMORY_MB (maxmemory on your own server)."
        )


class _NodeSettings(FromEnvironment, frozen=True):
    node: str = ""


def this_host(settings: Settings) -> str:
    """Processes that see the same folders share this name. An embedded server has only one host."""
    return _NodeSettings.load().node or (socket.gethostname() if settings.redis_url else "local")


def embedded_socket(settings: Settings) -> Path:
    return short_socket(settings.data_folder / "redis" / "socket")


def short_socket(path: Path) -> Path:
    """`path`, or a private stand-in for it where it is too long for a socket."""
    if len(bytes(path)) <= MAX_SOCKET_PATH:
        return path
    private = Path(tempfile.gettempdir(), f"symhive-{os.getuid()}")
    private.mkdir(mode=0o700, exist_ok=True)
    if private.lstat().st_uid != os.getuid():
        raise ConflictError(f"{private} belongs to another user. Set SYMHIVE_HOME to a shorter path.")
    return private / hashlib.sha256(bytes(path)).hexdigest()[:16]


def connect(settings: Settings) -> Redis:
    client: Redis = _client(Redis, settings)
    return client


def connect_async(settings: Settings) -> redis.asyncio.Redis:
    client: redis.asyncio.Redis = _client(redis.asyncio.Redis, settings)
    return client


def _client(kind: Any, settings: Settings) -> Any:
    if not settings.redis_url:
        return kind.from_url("unix://", path=str(embedded_socket(settings)), **_OPTIONS)
    try:
        return kind.from_url(settings.redis_url, **_OPTIONS)
    except ValueError:
        raise InvalidError("SYMHIVE_REDIS_URL is malformed. Write it as redis://HOST:PORT/0.") from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Redis's own failures into ones that a user can act on."""
    try:
        yield
    except redis.AuthenticationError:
        raise UnavailableError("Redis refused the password. Correct it in SYMHIVE_REDIS_URL.") from None
    except DISCONNECTED:
        raise UnavailableError(
            "Redis cannot be reached. Check that `symhive up` is running, or the server at SYMHIVE_REDIS_URL."
        ) from None
    except OutOfMemoryError:
        raise StoreFullError from None


def check_format(redis: Redis) -> int:
    """Returns the store's format, which may be an older one. Refuses a newer one."""
    if int(str(redis.info("server")["redis_version"]).partition(".")[0]) < 7:
        raise ConflictError("The server at SYMHIVE_REDIS_URL is too old. Use Redis 7 or later, or Valkey.")
    found = int(redis.get(FORMAT_KEY) or redis.set(FORMAT_KEY, FORMAT, nx=True, get=True) or FORMAT)
    if found > FORMAT:
        raise ConflictError(f"This store has format {found}, from a newer symhive. Upgrade symhive.")
    return found


def memory(redis: Redis) -> tuple[int, int]:
    """Bytes used, and the limit or 0."""
    info = redis.info("memory")
    return info["used_memory"] - info.get("mem_not_counted_for_evict", 0), info.get("maxmemory", 0)


def require_room(redis: Redis, wanted: int = 0) -> None:
    used, limit = memory(redis)
    if limit and used + wanted > limit * MEMORY_SHARE_FOR_INDEXING:
        raise StoreFullError


@cache
def _script() -> tuple[str, str]:
    names = ("jobs", "batches", "contents", "runs", "tasks")
    parts = [files(__package__) / "lua" / f"{name}.lua" for name in names]
    # These must be able to record a failure and free memory when Redis is full; `require_room` guards growth.
    head = f"#!lua flags=allow-oom\nlocal PREFIX, NEWS, api = '{PREFIX}', '{NEWS}', {{}}"
    tail = "return api[ARGV[1]](unpack(cmsgpack.unpack(ARGV[2])))"
    source = "\n".join([head, *(part.read_text() for part in parts), tail])
    return source, hashlib.sha1(source.encode()).hexdigest()


def atomically(redis: Redis, function: str, *arguments: object) -> Any:
    """Call `api.FUNCTION` of the files in lua/. Redis's msgpack has no bytes type, so pass `lua_bytes`."""
    source, digest = _script()
    packed = msgspec.msgpack.encode(arguments)
    try:
        return redis.evalsha(digest, 0, function, packed)
    except NoScriptError:
        return redis.eval(source, 0, function, packed)


def lua_bytes(data: bytes) -> msgspec.Raw:
    return msgspec.Raw(b"\xdb" + len(data).to_bytes(4) + data)


def texts(reply: Any) -> list[str]:
    return [each.decode() for each in reply]


def encode_fields(fields: dict[str, Any]) -> dict[str, str]:
    """A record is a hash of JSON values, so that Lua and Python can each change one field."""
    return {name: msgspec.json.encode(value).decode() for name, value in fields.items()}


def decode_fields(fields: Any) -> dict[str, Any]:
    return {name.decode(): msgspec.json.decode(value) for name, value in fields.items()}
