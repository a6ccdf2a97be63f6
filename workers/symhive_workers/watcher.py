"""The watcher: file events in, dirty paths out. It reads no file's content and holds no worker."""

import logging
import socketserver
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

from redis import RedisError

from symhive.base.settings import Settings
from symhive.store import repos, watches
from symhive.store.connection import connect, this_host
from symhive.store.repos import Repo
from symhive.store.watches import Flush
from symhive_workers.file_events import ROOT, FileEvents, Heard, system_events
from symhive_workers.folder_watch import RETRY_SECONDS, FolderWatch, Shared, WatchSettings
from symhive_workers.poller import start_polling
from symhive_workers.schedule import Schedule
from symhive_workers.upkeep import Upkeep

THREADS = 4  # for listings, so that a huge folder does not hold up the others
QUIET_SECONDS, MAX_GATHER_SECONDS = 0.005, 0.1  # a save is several events, and is best indexed after the last
SWITCH_SECONDS = 0.0005  # how long a listing may hold the GIL while a flush waits

log = logging.getLogger(__name__)


def watch_all(settings: Settings) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    watcher = Watcher(settings, system_events(settings.data_folder / "markers"))
    start_polling(settings)
    Upkeep(connect(settings), this_host(settings)).start()
    try:
        _serve_locally(watches.socket_path(settings), watcher.level_tickets)
    except OSError as error:
        log.warning("Questions will reach the watcher through Redis, which is slower: %s", error)
    while True:
        with suppress(RedisError):
            watcher.follow_store()
        time.sleep(RETRY_SECONDS)


class Watcher:
    """All the watches of this host. `store/watches.py` says how a question flushes them."""

    def __init__(self, settings: Settings, events: FileEvents) -> None:
        self._redis, self._host, self._events = connect(settings), this_host(settings), events
        self._shared = Shared(self._redis, settings, events, Schedule(THREADS), WatchSettings.load().reconcile_seconds)
        self._watches: dict[str, FolderWatch] = {}
        self._gathered: Heard = {}
        self._delivering = threading.Lock()  # held while events are in neither the system's queue nor a watch's
        threading.Thread(target=self._keep_delivering, daemon=True).start()

    def follow_store(self) -> None:
        """Handles flushes and changes to repositories, until the connection breaks."""
        for news in watches.news_for(self._redis, self._host):
            if isinstance(news, Flush):
                self._flush(news)
            elif news:
                self._adjust([news])
            else:
                for watch in self._watches.values():
                    watch.hear({ROOT})  # a Redis that crashed may have lost the last requests
                self._adjust(self._watches.keys() | repos.ids(self._redis))

    def level_tickets(self, repo_ids: Collection[str]) -> list[int | None]:
        self._deliver_all()
        return [watch.level_ticket() if watch else None for watch in map(self._watches.get, repo_ids)]

    def _flush(self, flush: Flush) -> None:
        self._deliver_all()
        busy = [watch for watch in map(self._watches.get, flush.repo_ids) if watch and watch.level_ticket() is None]
        flushed = count(1)

        def done() -> None:
            if next(flushed) == len(busy):
                self._answer(flush.done_topic)

        self._answer(flush.heard_topic if busy else flush.done_topic)
        for watch in busy:
            watch.flush(done)

    def _answer(self, topic: str) -> None:
        with suppress(RedisError):
            watches.answer(self._redis, topic)

    def _adjust(self, repo_ids: Collection[str]) -> None:
        found = repos.get_many(self._redis, repo_ids)
        wanted = {repo.id: repo for repo in found if repo.watched and repo.source.host == self._host}
        for repo_id in repo_ids:
            if repo_id in self._watches and _options(wanted.get(repo_id)) != _options(self._watches[repo_id].repo):
                self._watches.pop(repo_id).stop()
        new = {each: FolderWatch(self._shared, repo) for each, repo in wanted.items() if each not in self._watches}
        self._watches.update(new)
        for watch in new.values():
            watch.start()
        for repo in wanted.values():
            if repo.indexed_at:
                self._watches[repo.id].snapshot_exists()

    def _keep_delivering(self) -> None:
        while True:
            self._events.wait()
            deadline = time.monotonic() + MAX_GATHER_SECONDS
            while time.monotonic() < deadline:
                with self._delivering:
                    if not self._gather():
                        break
                time.sleep(QUIET_SECONDS)
            self._deliver()

    def _deliver_all(self) -> None:
        self._events.catch_up()
        self._deliver()

    def _deliver(self) -> None:
        with self._delivering:
            self._gather()
            while self._gathered:
                listener, paths = self._gathered.popitem()
                listener.hear(paths)

    def _gather(self) -> bool:
        heard = self._events.take()
        for listener, paths in heard.items():
            self._gathered.setdefault(listener, set()).update(paths)
        return bool(heard)


def _options(repo: Repo | None) -> object:
    return repo and (repo.created_at, repo.extra_ignore_patterns, repo.follow_symlinks)


def _serve_locally(path: Path, level_tickets: Callable[[list[str]], list[int | None]]) -> None:
    """Each server process keeps one connection, and so one thread."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError):
                for line in self.rfile:
                    tickets = (b"-" if each is None else b"%d" % each for each in level_tickets(line.decode().split()))
                    self.connection.sendall(b" ".join(tickets) + b"\n")

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    server = socketserver.ThreadingUnixStreamServer(str(path), Handler)
    server.daemon_threads = True
    path.chmod(0o600)
    threading.Thread(target=server.serve_forever, args=(60,), daemon=True).start()
