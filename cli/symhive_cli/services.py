"""Which processes `up`, `worker` and `watcher` run. Slow imports happen in the children that need them."""

import os
import socket
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

import msgspec
from redis import BusyLoadingError, RedisError

from symhive.errors import ConflictError
from symhive.settings import Settings
from symhive.store import tasks
from symhive.store.connection import DISCONNECTED, check_format, connect, plain_errors
from symhive.store.indexing import ADMITTED_AT_ONCE
from symhive_cli import embedded
from symhive_cli.supervisor import Child, Supervisor

REDIS_START_SECONDS = 3


def worker_counts(parse_workers: int | None = None) -> dict[tasks.Kind, int]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return {
        "parse": cores if parse_workers is None else parse_workers,
        "index": ADMITTED_AT_ONCE + 1,
        "interactive": 2,
    }


def run_all(settings: Settings, targets: Sequence[str], parse_workers: int | None) -> None:
    listener = _listen(settings)
    settings = msgspec.structs.replace(settings, port=listener.getsockname()[1])
    if settings.redis_url:
        _await_redis(settings)
    else:
        embedded.lock_data_folder(settings)
    with Supervisor() as supervisor:
        if not settings.redis_url:
            supervisor.start(
                Child("Redis server", partial(embedded.become_server, settings), stops_last=True)
            )
        supervisor.start(Child("server", partial(_serve, settings, listener)))
        _start_workers(supervisor, settings, worker_counts(parse_workers))
        supervisor.start(Child("watcher", partial(_watch, settings)))
        supervisor.start(Child("welcome", partial(_welcome, settings, targets), restart=False))
        supervisor.supervise()


def run_workers(settings: Settings, counts: Mapping[tasks.Kind, int]) -> None:
    with Supervisor() as supervisor:
        _start_workers(supervisor, settings, counts)
        print("Workers:", ", ".join(f"{count} {kind}" for kind, count in counts.items()), flush=True)
        supervisor.supervise()


def run_watcher(settings: Settings) -> None:
    _await_redis(settings)
    with Supervisor() as supervisor:
        supervisor.start(Child("watcher", partial(_watch, settings)))
        print("Watching the indexed folders", flush=True)
        supervisor.supervise()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "bad address"
        raise ConflictError(
            f"Cannot listen on {settings.host}:{settings.port} ({reason}). Choose another port with --port."
        ) from None


def _await_redis(settings: Settings) -> None:
    """Waits briefly for a server that is starting, and as long as it takes for one that is loading."""
    deadline = time.monotonic() + REDIS_START_SECONDS
    with connect(settings) as redis, plain_errors():
        while True:
            try:
                return check_format(redis)
            except BusyLoadingError:
                deadline = time.monotonic() + REDIS_START_SECONDS
            except DISCONNECTED:
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.01)


def _start_workers(supervisor: Supervisor, settings: Settings, counts: Mapping[tasks.Kind, int]) -> None:
    # Imported once, here, and shared by every forked worker.
    from symhive_workers.janitor import keep_house
    from symhive_workers.registry import all_tasks
    from symhive_workers.worker import Worker, worker_name

    def bury(pid: int) -> None:
        with suppress(RedisError), connect(settings) as redis:
            tasks.bury(redis, worker_name(pid))
            tasks.reap(redis)

    def work(kind: tasks.Kind) -> None:
        Worker(settings, kind).serve()

    all_tasks()
    _await_redis(settings)
    for kind, count in counts.items():
        for _ in range(count):
            supervisor.start(Child(f"{kind} worker", partial(work, kind), on_exit=bury))
    supervisor.start(Child("janitor", partial(keep_house, settings)))


def _serve(settings: Settings, listener: socket.socket) -> None:
    from symhive_cli.server import serve

    _await_redis(settings)
    serve(settings, ("api", "gateway"), listener)


def _watch(settings: Settings) -> None:
    from symhive_workers.watcher import watch_all

    watch_all(settings)


def _welcome(settings: Settings, targets: Sequence[str]) -> None:
    from symhive_cli.welcome import welcome

    welcome(settings, targets)
