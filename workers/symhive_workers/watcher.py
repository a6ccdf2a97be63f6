"""The watcher: file events in, dirty paths out. It reads no file's content and holds no worker."""

import logging
import os
import threading
import time
from contextlib import suppress

from redis import Redis, RedisError
from watchfiles._rust_notify import RustNotify

from symhive.errors import SymhiveError
from symhive.languages.registry import extractor_version
from symhive.settings import FromEnvironment, Settings
from symhive.store import indexing, repos, snapshots, watches
from symhive.store.connection import connect, this_host
from symhive.store.indexing import EVERYTHING
from symhive.store.repos import Repo
from symhive_workers.folder import Folder
from symhive_workers.listing import IGNORE_FILE

# The notifier polls its own buffer: often while someone works in the folder, and less often afterwards.
ACTIVE_STEP_MS, QUIET_STEP_MS, ACTIVE_SECONDS = 8, 40, 20
DEBOUNCE_MS = 100
FLOOD_EVENTS = 1000  # events may have been dropped, which the notifier does not report
POLL_SECONDS = 2  # without events
RECONCILE_SHARE = 0.003  # of a core, which stretches the interval for a huge folder

log = logging.getLogger(__name__)


class WatchSettings(FromEnvironment, frozen=True):
    reconcile_seconds: float = 30


def watch_all(settings: Settings) -> None:
    redis, host = connect(settings), this_host(settings)
    running: dict[str, FolderWatch] = {}
    while True:
        with suppress(RedisError):
            for repo_ids in watches.changed_repos(redis, host):
                found = {repo.id: repo for repo in repos.get_many(redis, repo_ids)}
                for repo_id in repo_ids:
                    _adjust(running, redis, repo_id, found.get(repo_id), host)
        time.sleep(0.1)


def _adjust(
    running: dict[str, "FolderWatch"], redis: Redis, repo_id: str, repo: Repo | None, host: str
) -> None:
    # Watching begins with a reconciliation, so it can wait for the first snapshot and leave it the cores.
    wanted = repo if repo and repo.watched and repo.generation and repo.source.host == host else None
    if repo_id in running and _options(wanted) != _options(running[repo_id].repo):
        running.pop(repo_id).stopped.set()
    if wanted and repo_id not in running:
        running[repo_id] = FolderWatch(redis, wanted)
        running[repo_id].start()


def _options(repo: Repo | None) -> object:
    return repo and (repo.created_at, repo.extra_ignore_patterns, repo.follow_symlinks)


class FolderWatch(threading.Thread):
    """Each folder that holds source is watched by itself, so ignored trees cost nothing."""

    def __init__(self, redis: Redis, repo: Repo) -> None:
        super().__init__(daemon=True)
        self.repo, self.stopped = repo, threading.Event()
        self._redis, self._root = redis, repo.source.root
        self._interval = WatchSettings.load().reconcile_seconds
        self._notifier: RustNotify | None = None
        self._folders: set[str] = set()
        self._files: set[str] = set()
        self._ignored: set[str] = set()
        self._note = ""
        self._reconcile_at = self._active_until = 0.0

    def run(self) -> None:
        while not self.stopped.is_set():
            try:
                if time.monotonic() >= self._reconcile_at:
                    self._reconcile()
                self._handle(self._next_events())
            except RedisError:
                self._start_over(0.2)
            except SymhiveError as error:
                with suppress(RedisError):
                    if self._report(str(error)):
                        self._request({EVERYTHING})  # fails alike, which marks the snapshot as stale
                self._start_over(POLL_SECONDS)
            except Exception as error:  # the notifier gives up on a name that is not UTF-8, for one
                log.warning("Watching %s starts over: %s", self._root, error)
                self._start_over(0.2)
        self._close()

    def _start_over(self, seconds: float) -> None:
        self._close()
        self._reconcile_at = 0
        self.stopped.wait(seconds)

    def _close(self) -> None:
        if self._notifier:
            self._notifier.close()
        self._notifier, self._folders = None, set()

    def _next_events(self) -> set[str]:
        now = time.monotonic()
        active = now < self._active_until
        seconds = max(
            0.001, (min(self._active_until, self._reconcile_at) if active else self._reconcile_at) - now
        )
        if not self._notifier:
            self.stopped.wait(seconds)
            return set()
        step = ACTIVE_STEP_MS if active else QUIET_STEP_MS
        events = self._notifier.watch(DEBOUNCE_MS, step, int(seconds * 1000) + 1, self.stopped)
        return set() if isinstance(events, str) else {path[len(self._root) + 1 :] for _, path in events}

    def _handle(self, paths: set[str]) -> None:
        paths = {path for path in paths - self._ignored if path.rpartition("/")[2] != ".git"}
        if not paths:
            return
        self._active_until = time.monotonic() + ACTIVE_SECONDS
        # A folder has an event of its own only when it comes, goes or is replaced.
        reshaped = len(paths) > FLOOD_EVENTS or paths & self._folders or any(map(_is_ignore_file, paths))
        if reshaped or not self._classify(paths - self._files):
            self._request({EVERYTHING})
            self._start_over(0)
        else:
            self._request(paths & self._files)

    def _classify(self, unknown: set[str]) -> bool:
        """Learn which of these are source. False if one is a folder that must be watched."""
        if new := {path for path in unknown if os.path.lexists(f"{self._root}/{path}")}:
            found = Folder(self.repo, only=new)
            self._files |= found.files.keys()
            self._ignored |= new - found.files.keys()
            return not found.folders & new
        return True

    def _request(self, paths: set[str]) -> None:
        if paths:
            indexing.refresh(self._redis, self.repo.id, paths)

    def _reconcile(self) -> None:
        """Watch first and compare afterwards, so that no change falls between the two."""
        folder = self._list()
        if folder.folders != self._folders:
            self._subscribe(folder.folders)
            folder = self._list()
        started = time.thread_time()
        self._files, self._ignored = set(folder.files), set()
        old, version = snapshots.entries(self._redis, self.repo.id), extractor_version()
        changed = {
            path for path, found in folder.files.items() if not found.is_same_as(old.get(path), version)
        }
        changed |= old.keys() - folder.files.keys()
        failed = (current := repos.get(self._redis, self.repo.id)) and current.error
        if changed or failed:
            self._request({EVERYTHING})
        cost = self._listing_cost + time.thread_time() - started
        pause = (
            max(self._interval, cost / RECONCILE_SHARE) if self._notifier else max(POLL_SECONDS, cost * 10)
        )
        self._reconcile_at = time.monotonic() + (pause if folder.folders == self._folders else 0)

    def _list(self) -> Folder:
        started = time.thread_time()
        folder = Folder(self.repo)
        self._listing_cost = time.thread_time() - started
        return folder

    def _subscribe(self, folders: set[str]) -> None:
        self._close()
        self._folders = folders
        self._active_until = time.monotonic() + ACTIVE_SECONDS
        paths = [f"{self._root}/{each}".rstrip("/") for each in folders]
        try:
            self._notifier = RustNotify(paths, False, False, 0, False, True)
            self._report("watching")
        except FileNotFoundError:
            self._folders = set()
        except (OSError, RuntimeError) as error:
            self._report(
                f"polling, as the system refuses more watches ({error}); raise fs.inotify.max_user_*"
            )

    def _report(self, note: str) -> bool:
        if note == self._note:
            return False
        repos.update(self._redis, self.repo.id, watch_note=note)
        self._note = note
        return True


def _is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] in (".gitignore", IGNORE_FILE)
