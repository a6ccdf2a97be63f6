"""Rebuilding an embedded store whose files are damaged.

Whatever can still be read is replayed into a scratch server. With some writes missing, its index cannot be
trusted, so only the records go on to a new store, as a backup and a restore would take them. The damaged
files are only read, and are moved aside once the new store is complete.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from redis import Redis

from symhive.base.errors import ConflictError, NotFoundError
from symhive.base.settings import Settings
from symhive.store import records
from symhive.store.connection import connect, plain_errors
from symhive_cli import append_log, embedded
from symhive_cli.supervisor import Supervisor

REPLAYED_AT_ONCE = 500
_FRAMING = frozenset({b"MULTI", b"EXEC", b"SELECT"})  # damage may have taken either end of a transaction


class Outcome(NamedTuple):
    records: int
    repositories: int
    unreadable_bytes: int
    lost_base: bool
    copy: Path


def repair(settings: Settings) -> Outcome:
    if settings.redis_url:
        raise ConflictError("Only the embedded store can be repaired. For your own server, use its redis-check-aof.")
    damaged = append_log.folder_of(settings)
    if not damaged.is_dir():
        raise NotFoundError(f"{settings.data_folder} holds no store. Set SYMHIVE_HOME.")
    embedded.lock_data_folder(settings)
    with plain_errors(), tempfile.TemporaryDirectory(prefix="repair-", dir=damaged.parent) as scratch:
        replayed, new = (Settings(home=f"{scratch}/{name}") for name in ("replayed", "new"))
        has_base = _take_base(damaged, replayed)
        with _running(replayed) as redis:
            unreadable = sum(_replay(path, redis) for path in append_log.parts(damaged, "incr"))
            saved = records.salvage(redis)
        shutil.rmtree(replayed.data_folder)
        with _running(new) as redis:
            repos = records.restore(redis, saved)
        copy = damaged.rename(damaged.with_name(f"damaged-{time.time_ns() // 10**6}"))
        append_log.folder_of(new).rename(damaged)
    return Outcome(len(saved.records), len(repos), unreadable, not has_base, copy)


@contextmanager
def _running(settings: Settings) -> Iterator[Redis]:
    append_log.folder_of(settings).mkdir(parents=True, exist_ok=True)
    with Supervisor() as supervisor, connect(settings) as redis:
        embedded.start(supervisor, settings)
        yield redis


def _take_base(damaged: Path, replayed: Settings) -> bool:
    """Copies the base file, and returns False if Redis cannot load it.

    It has one checksum, so no part is usable then.
    """
    folder = append_log.folder_of(replayed)
    for base in append_log.parts(damaged, "base")[-1:]:
        folder.mkdir(parents=True)
        shutil.copy(base, folder)
        (folder / append_log.MANIFEST).write_text(f"file {base.name} seq 1 type b\n")
        with suppress(embedded.NotStartedError), _running(replayed):
            return True
        shutil.rmtree(folder)
    return False


def _replay(path: Path, redis: Redis) -> int:
    """Returns how many bytes belong to no whole command."""
    pipeline: Any = redis.pipeline(transaction=False)
    pipeline.response_callbacks = {}
    with append_log.mapped(path) as data:
        unreadable = len(data)
        for start, end, words in append_log.commands(data):
            unreadable -= end - start
            if words[0].upper() not in _FRAMING:
                pipeline.execute_command(words[0].decode(), *words[1:])
            if len(pipeline) >= REPLAYED_AT_ONCE:
                pipeline.execute(raise_on_error=False)  # a command may depend on one that was lost
    pipeline.execute(raise_on_error=False)
    return unreadable
