"""Reaching Redis. A broken connection fails the command in flight and is made anew for the next one."""

import errno
import hashlib
import os
import socket
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import redis
import redis.asyncio
from redis import Redis, ResponseError
from redis.exceptions import NoPermissionError, NoScriptError, OutOfMemoryError
from redis.sentinel import MasterNotFoundError

from symhive.base.errors import ConflictError, UnavailableError
from symhive.base.settings import FromEnvironment, Settings
from symhive.store import transport
from symhive.store.transport import NotServingError

PREFIX = "symhive:"
NEWS = f"{PREFIX}news"
FORMAT = 2  # `migrations.py` brings older stores up to it
FORMAT_KEY = f"{PREFIX}format"
MAX_SOCKET_PATH = 100
MEMORY_SHARE_FOR_INDEXING = 0.9  # the rest is kept for queues and records
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
DISCONNECTED = (redis.ConnectionError, redis.TimeoutError, NotServingError)  # temporary, so wait and try again
ACL_ADVICE = "Give it these rights: ~symhive:* ~rq:* &symhive:* +@all -@dangerous +info"
CLUSTER_REFUSAL = "symhive cannot use Redis in cluster mode. Give SYMHIVE_REDIS_URL a single server, or Sentinels."

_READING_FUNCTIONS = frozenset({"read_shards"})  # the Lua functions that must work while Redis refuses writes
_UNREACHABLE = "Redis cannot be reached. Check that `symhive up` is running, or the server at SYMHIVE_REDIS_URL."
_NO_PRIMARY = "Redis is a read-only replica now. Wait for its failover, or give SYMHIVE_REDIS_URL the primary."
_NOT_SERVING = {
    "BUSY": "Redis is busy with a long script. Try again shortly.",
    "NOREPLICAS": "Redis refuses writes while it has too few replicas. Bring one back.",
}


class OutageError(UnavailableError):
    """The store is unavailable for now. Every process must survive this error and try again."""


class DiskFullError(OutageError):
    code = "disk_full"
    status = 507

    def __init__(self) -> None:
        super().__init__(
            "The disk that holds symhive's data is full or failing, so nothing can be saved; reading goes on. "
            "Free some space there, and unfinished work resumes by itself."
        )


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
    return transport.client(**_place(settings))


def connect_async(settings: Settings) -> redis.asyncio.Redis:
    return transport.async_client(**_place(settings))


def _place(settings: Settings) -> dict[str, str]:
    if settings.redis_url:
        return {"url": settings.redis_url}
    return {"url": "unix://", "path": str(embedded_socket(settings))}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Redis's own failures into ones that a user can act on."""
    try:
        yield
    except redis.AuthenticationError:
        raise UnavailableError("Redis refused the password. Correct it in SYMHIVE_REDIS_URL.") from None
    except NotServingError as error:
        if error.reason == "MISCONF":
            raise DiskFullError from None
        raise OutageError(_NOT_SERVING.get(error.reason, _NO_PRIMARY)) from None
    except redis.BusyLoadingError:
        raise OutageError("Redis is loading its data. Try again shortly.") from None
    except MasterNotFoundError:
        raise OutageError(
            "No Sentinel names a working primary. Wait for the failover, or check the Sentinels and the name in "
            "SYMHIVE_REDIS_URL."
        ) from None
    except DISCONNECTED:
        raise OutageError(_UNREACHABLE) from None
    except OutOfMemoryError:
        raise StoreFullError from None
    except NoPermissionError as error:
        refusal = str(error).rpartition("caused error: ")[2]  # a pipeline's error first quotes the data
        raise ConflictError(f"Redis refused a command ({refusal}). {ACL_ADVICE}") from None
    except ResponseError as error:
        if str(error) == "SELECT is not allowed in cluster mode":
            raise ConflictError(CLUSTER_REFUSAL) from None
        if str(error) == "DB index is out of range":  # also Valkey's answer in cluster mode
            raise ConflictError(
                "Redis has no database of the number in SYMHIVE_REDIS_URL, or is in cluster mode, which symhive "
                "cannot use. Name a database of a single server."
            ) from None
        raise
    except OSError as error:
        if error.errno in NO_ROOM:
            raise DiskFullError from None
        raise


def can_write_its_file(info: Mapping[str, Any]) -> bool:
    """Reads the result of `INFO persistence`. Redis refuses all writes while it cannot write its append-only file."""
    return bool(info.get("aof_last_write_status", "ok") == "ok")


def require_disk(redis: Redis) -> None:
    if not can_write_its_file(redis.info("persistence")):
        raise DiskFullError


def check_format(redis: Redis) -> int:
    """Returns the store's format, which may be an older one. Refuses a newer one."""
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
def _script(flag: str) -> tuple[str, str]:
    names = ("jobs", "batches", "contents", "names", "runs", "tasks")
    parts = [files(__package__) / "lua" / f"{name}.lua" for name in names]
    head = f"#!lua flags={flag}\nlocal PREFIX, NEWS, api = '{PREFIX}', '{NEWS}', {{}}"
    tail = "return api[ARGV[1]](unpack(cmsgpack.unpack(ARGV[2])))"
    source = "\n".join([head, *(part.read_text() for part in parts), tail])
    return source, hashlib.sha1(source.encode()).hexdigest()


def atomically(redis: Redis, function: str, *arguments: object) -> Any:
    """Runs `api.FUNCTION` of the scripts in lua/. Wrap bytes in `lua_bytes`, since Redis's msgpack lacks that type."""
    # Writers must be able to record a failure and free memory when Redis is full; `require_room` guards growth.
    source, digest = _script("no-writes" if function in _READING_FUNCTIONS else "allow-oom")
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
