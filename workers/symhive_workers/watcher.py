"""The watcher: file events in, dirty paths out. It reads no file's content and holds no worker."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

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
from symhive_workers.listing import IGNORE_FILE, differences
from symhive_workers.poller import start_polling

# The notifier polls its own buffer: often while someone works in the folder, and less often afterwards.
ACTIVE_STEP_MS, QUIET_STEP_MS, ACTIVE_SECONDS = 6, 40, 10
DEBOUNCE_MS = 100
WATCHES_TREES = sys.platform == "darwin"  # FSEvents takes a whole tree for the price of one folder
FLOOD_EVENTS = 1000  # the system may have dropped some, which the notifier does not report
POLL_SECONDS = 1  # where there are no events to go by
RETRY_SECONDS = 0.2
RECONCILE_SHARE, POLL_SHARE = 0.005, 0.1  # of a core; these stretch the intervals for a huge folder

log = logging.getLogger(__name__)


class WatchSettings(FromEnvironment, frozen=True):
    reconcile_seconds: float = 30


def watch_all(settings: Settings) -> None:
    redis, host = connect(settings), this_host(settings)
    running: dict[str, FolderWatch] = {}
    start_polling(settings)

    def adjust(repo_id: str, repo: Repo | None) -> None:
        # A watch begins by reconciling, so it can wait for the first snapshot and leave that the cores.
        wanted = repo if repo and repo.watched and repo.indexed_at and repo.source.host == host else None
        if repo_id in running and _options(wanted) != _options(running[repo_id].repo):
            running.pop(repo_id).stopped.set()
        if wanted and repo_id not in running:
            running[repo_id] = FolderWatch(redis, settings, wanted)
            running[repo_id].start()

    while True:
        with suppress(RedisError):
            for repo_ids in watches.changed_repos(redis, host):
                found = {repo.id: repo for repo in repos.get_many(redis, repo_ids)}
                for repo_id in repo_ids:
                    adjust(repo_id, found.get(repo_id))
        time.sleep(RETRY_SECONDS)


def _options(repo: Repo | None) -> object:
    return repo and (repo.created_at, repo.extra_ignore_patterns, repo.follow_symlinks)


class FolderWatch(threading.Thread):
    """Each folder that could hold source is watched by itself, so ignored trees cost nothing."""

    def __init__(self, redis: Redis, settings: Settings, repo: Repo) -> None:
        super().__init__(daemon=True)
        self.repo, self.stopped = repo, threading.Event()
        self._redis, self._settings, self._root = redis, settings, repo.source.root
        self._interval = WatchSettings.load().reconcile_seconds
        self._notifier: RustNotify | None = None
        self._folders: set[str] = set()  # watched, as `Folder` spells them
        self._files: set[str] = set()
        self._ignored: set[str] = set()
        self._note = ""
        self._reshaped = True  # folders may have come or gone
        self._reconcile_at = self._active_until = 0.0

    def run(self) -> None:
        while not self.stopped.is_set():
            try:
                self._step()
            except RedisError:
                self._start_over(RETRY_SECONDS)
            except Exception as error:  # the notifier gives up on a name that is not UTF-8, for one
                log.warning("Watching %s starts over: %s", self._root, error)
                self._start_over(RETRY_SECONDS)
        self._start_over(0)

    def _step(self) -> None:
        started = time.thread_time()
        try:
            if time.monotonic() >= self._reconcile_at:
                self._reconcile()
            self._handle(self._next_events())
        except SymhiveError as error:
            if str(error) != self._note:
                self._request({EVERYTHING})  # fails alike, which marks the snapshot as stale
            self._report(str(error))
            self._start_over(max(POLL_SECONDS, (time.thread_time() - started) / POLL_SHARE))

    def _start_over(self, seconds: float) -> None:
        if self._notifier:
            self._notifier.close()
        self._notifier, self._folders, self._reconcile_at = None, set(), 0
        self._reshaped = True
        self.stopped.wait(seconds)

    def _next_events(self) -> set[str]:
        now = time.monotonic()
        active = now < self._active_until
        seconds = max(0, min(self._reconcile_at, self._active_until if active else self._reconcile_at) - now)
        if not self._notifier:
            self.stopped.wait(seconds)
            return set()
        step = ACTIVE_STEP_MS if active else QUIET_STEP_MS
        events = self._notifier.watch(DEBOUNCE_MS, step, int(seconds * 1000) + 1, self.stopped)
        return set() if isinstance(events, str) else {path[len(self._root) + 1 :] for _, path in events}

    def _handle(self, paths: set[str]) -> None:
        paths = {
            path
            for path in paths - self._ignored
            if path[: path.rfind("/") + 1] in self._folders and path.rpartition("/")[2] != ".git"
        }
        if not paths:
            return
        self._active_until = time.monotonic() + ACTIVE_SECONDS
        # A watched folder has an event of its own only when it goes, or is replaced.
        gone = {f"{path}/".lstrip("/") for path in paths} & self._folders
        if gone or len(paths) > FLOOD_EVENTS or any(map(_is_ignore_file, paths)):
            self._request({EVERYTHING})
            self._start_over(0)
            return
        new = {path for path in paths - self._files if os.path.lexists(f"{self._root}/{path}")}
        found = Folder(self.repo, self._settings).list_some(new).keys() if new else set()
        self._request((paths & self._files) | (found - self._files))
        self._files.update(found)
        folders = {path for path in paths if Path(self._root, path).is_dir()}
        self._ignored |= new - self._files - folders
        if folders:
            self._reshaped, self._reconcile_at = True, 0

    def _request(self, paths: set[str]) -> None:
        if paths and not self.stopped.is_set():
            indexing.refresh(self._redis, self.repo.id, paths)

    def _reconcile(self) -> None:
        """A comparison counts only if every folder was watched before it, so that no change falls between."""
        started = time.thread_time()
        folder = Folder(self.repo, self._settings)
        files = folder.list_all()
        self._files, self._ignored = set(files), set()
        changed, removed = differences(
            snapshots.entries(self._redis, self.repo.id), files, extractor_version()
        )
        repo = repos.get(self._redis, self.repo.id)
        whole = removed or (repo and repo.error) or any(found.skipped for found in changed.values())
        self._request({EVERYTHING} if whole else set(changed))
        if (self._reshaped or changed or removed) and (folders := folder.source_folders()) != self._folders:
            self._subscribe(folders)
            return
        self._reshaped = False
        cost = time.thread_time() - started
        least, share = (self._interval, RECONCILE_SHARE) if self._notifier else (POLL_SECONDS, POLL_SHARE)
        self._reconcile_at = time.monotonic() + max(least, cost / share)

    def _subscribe(self, folders: set[str]) -> None:
        self._start_over(0)
        self._active_until = time.monotonic() + ACTIVE_SECONDS
        paths = [f"{self._root}/{each}".rstrip("/") for each in ([""] if WATCHES_TREES else folders)]
        try:
            self._notifier = RustNotify(
                paths,
                debug=False,
                force_polling=False,
                poll_delay_ms=0,
                recursive=WATCHES_TREES,
                ignore_permission_denied=True,
            )
            self._report("watching")
        except (OSError, RuntimeError) as error:
            if not all(map(os.path.isdir, paths)):
                return
            self._report(f"polling, since the system refused to watch ({error}); raise the inotify limits")
        self._folders = folders

    def _report(self, note: str) -> None:
        if note != self._note:
            repos.update(self._redis, self.repo.id, watch_note=note)
            self._note = note


def _is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] in (".gitignore", IGNORE_FILE)
