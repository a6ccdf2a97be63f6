"""Which processes `up`, `worker` and `watcher` run. Slow imports happen in the children that need them."""

import math
import os
import socket
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial

from msgspec.structs import replace
from redis import BusyLoadingError, Redis, RedisError
from redis.sentinel import MasterNotFoundError

from symhive.base import heap
from symhive.base.errors import ConflictError, NotFoundError, UnavailableError
from symhive.base.git import require_git
from symhive.base.settings import Settings
from symhive.store import migrations, preflight, tasks, watches
from symhive.store.connection import DISCONNECTED, check_format, connect, plain_errors
from symhive.store.indexing import ADMITTED_AT_ONCE
from symhive.store.transport import NotServingError
from symhive_cli import background, embedded
from symhive_cli.logs import start_logging
from symhive_cli.supervisor import Child, Supervisor, usable_cores

REDIS_START_SECONDS, FAILOVER_SECONDS = 3, 10
INDEXER_NICENESS = 10


def run_all(address: Mapping[str, object], targets: Sequence[str], parse_workers: int | None) -> None:
    start_logging()
    require_git()
    settings, listener = _listen(address)
    counts = _usual_counts()
    if parse_workers is not None:
        counts["parse"] = parse_workers
    if settings.redis_url:
        _await_redis(settings, check_format)
    else:
        embedded.lock_data_folder(settings)
    # A client that started the service reports why it ended only until it is announced, so the store opens first.
    announce = cache(partial(_announce, settings))
    with _clearing_watcher_socket(settings), Supervisor() as supervisor:
        if not settings.redis_url:
            embedded.start(supervisor, settings, if_slow=announce)
        announce()
        _await_redis(settings)
        # These get going while this process compiles queries, so the first questions do not wait for them.
        supervisor.start(Child("server", partial(_serve, settings, listener, "api", "gateway")))
        supervisor.start(Child("watcher", partial(_watch, settings)))
        supervisor.start(Child("indexer", partial(_index, settings)))
        supervisor.start(Child("welcome", partial(_welcome, settings, targets), restart=False))
        _start_workers(supervisor, settings, counts)
        supervisor.supervise()


def run_server(address: Mapping[str, object], *parts: str) -> None:
    start_logging()
    settings, listener = _listen(address)
    _await_redis(settings)
    with Supervisor() as supervisor:
        supervisor.start(Child("server", partial(_serve, settings, listener, *parts)))
        supervisor.start(Child("indexer", partial(_index, settings)))
        supervisor.supervise()


def run_workers(kinds: Sequence[tasks.Kind], count: int | None) -> None:
    start_logging()
    usual = _usual_counts()
    if "index" in kinds:  # a host that lists folders also keeps the clones
        kinds = [*kinds, "network"]
    counts = {kind: count or usual[kind] for kind in kinds or usual}
    if counts.keys() != {"parse"}:
        require_git()
    settings = Settings.load()
    _await_redis(settings)
    with Supervisor() as supervisor:
        _start_workers(supervisor, settings, counts)
        print("Workers:", ", ".join(f"{count} {kind}" for kind, count in counts.items()), flush=True)
        supervisor.supervise()


def run_watcher() -> None:
    start_logging()
    require_git()
    settings = Settings.load()
    _await_redis(settings)
    with _clearing_watcher_socket(settings), Supervisor() as supervisor:
        supervisor.start(Child("watcher", partial(_watch, settings)))
        print("Watching the indexed folders", flush=True)
        supervisor.supervise()


@contextmanager
def reached_store(*, create: bool) -> Iterator[Redis]:
    """The store, for a command that works whether or not the service runs."""
    settings = Settings.load()
    if not (create or settings.redis_url or (settings.data_folder / "redis").is_dir()):
        raise NotFoundError(f"{settings.data_folder} holds no store. Set SYMHIVE_HOME or SYMHIVE_REDIS_URL.")
    with ExitStack() as stack, plain_errors():
        if not settings.redis_url and not embedded.is_running(settings):
            embedded.lock_data_folder(settings)
            embedded.start(stack.enter_context(Supervisor()), settings)
        _await_redis(settings, check_format)  # a backup made before an upgrade must not be the upgrade
        yield connect(settings)


@contextmanager
def _clearing_watcher_socket(settings: Settings) -> Iterator[None]:
    """A signal ends the watcher at once, and the socket that it leaves would break a plain copy of the data folder."""
    try:
        yield
    finally:
        with suppress(OSError, ConflictError):
            watches.socket_path(settings).unlink()


def _announce(settings: Settings) -> None:
    try:
        background.announce(settings)
    except OSError as error:
        raise UnavailableError(
            f"{settings.data_folder} cannot be written ({error.strerror}). Make room there, or set SYMHIVE_HOME."
        ) from None


def _usual_counts() -> dict[tasks.Kind, int]:
    cores = usable_cores()
    return {"parse": cores, "index": ADMITTED_AT_ONCE + 1, "interactive": 2, "network": ADMITTED_AT_ONCE + 1}


def _listen(address: Mapping[str, object]) -> tuple[Settings, socket.socket]:
    """`address` holds the options such as `host` and `port`, which beat the environment."""
    settings = replace(Settings.load(), **{name: value for name, value in address.items() if value is not None})
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        reason = str(error).partition(" (while")[0].rpartition("] ")[2]
        raise ConflictError(
            f"Cannot listen on {settings.host}:{settings.port} ({reason}). Choose another with --port."
        ) from None
    return replace(settings, port=listener.getsockname()[1]), listener


def _await_redis(settings: Settings, prepare: Callable[[Redis], object] = migrations.upgrade) -> None:
    """Waits briefly for a server that is starting, longer for a failover, and for as long as one loads or is busy."""
    started = time.monotonic()
    with connect(settings) as redis, plain_errors():
        while True:
            try:
                if settings.redis_url:
                    preflight.check_server(redis)
                prepare(redis)
                return
            except DISCONNECTED as error:
                if time.monotonic() - started > _patience(error):
                    raise
            time.sleep(0.02)


def _patience(error: RedisError) -> float:
    """In seconds."""
    reason = error.reason if isinstance(error, NotServingError) else ""
    if isinstance(error, BusyLoadingError) or reason == "BUSY":
        return math.inf
    lacks_primary = isinstance(error, MasterNotFoundError) or reason not in ("", "MISCONF")
    return FAILOVER_SECONDS if lacks_primary else REDIS_START_SECONDS


def _start_workers(supervisor: Supervisor, settings: Settings, counts: Mapping[tasks.Kind, int]) -> None:
    # Loaded once, here, and shared by every forked worker.
    from symhive.extract.shards import preload
    from symhive.model.registry import extractor_version
    from symhive_workers.janitor import keep_house
    from symhive_workers.registry import all_tasks
    from symhive_workers.worker import Worker, worker_name

    def bury(pid: int) -> None:
        with suppress(RedisError), connect(settings) as redis:
            tasks.bury(redis, worker_name(pid))

    def work(kind: tasks.Kind) -> None:
        Worker(settings, kind).serve()

    def start(*kinds: tasks.Kind) -> None:
        heap.trim()
        for kind in kinds:
            for _ in range(counts.get(kind, 0)):
                supervisor.start(Child(kind, partial(work, kind), on_exit=bury))

    all_tasks()
    extractor_version()
    start("index", "network")  # they can list and upload a first repository while the queries are compiled
    if settings.preload:
        preload("at_launch")
    start("parse", "interactive")
    supervisor.start(Child("janitor", partial(keep_house, settings)))


def _serve(settings: Settings, listener: socket.socket, *parts: str) -> None:
    from symhive_cli.server import serve

    serve(settings, parts, listener)


def _index(settings: Settings) -> None:
    os.nice(INDEXER_NICENESS)
    from symhive_workers.indexer import keep_indexed

    keep_indexed(settings)


def _watch(settings: Settings) -> None:
    from symhive_workers.watcher import watch_all

    watch_all(settings)


def _welcome(settings: Settings, targets: Sequence[str]) -> None:
    from symhive_cli.welcome import welcome

    welcome(settings, targets)
