"""The watcher: file events in, dirty paths out. It reads no file's content and holds no worker."""

import logging
import os
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from redis import Redis, RedisError

from symhive.errors import SymhiveError
from symhive.languages.registry import extractor_version
from symhive.settings import FromEnvironment, Settings
from symhive.store import indexing, repos, snapshots, watches
from symhive.store.connection import connect, this_host
from symhive.store.indexing import EVERYTHING
from symhive.store.repos import Repo
from symhive_workers.file_events import WATCHES_TREES, Subscription
from symhive_workers.folder import Folder, within
from symhive_workers.listing import IGNORE_FILE, Found, differences
from symhive_workers.poller import start_polling

WATCHING = "watching"
FLOOD_EVENTS = 1000  # the system may have dropped some, which the notifier does not report
POLL_SECONDS = 1  # where there are no events to go by
RETRY_SECONDS = 0.2
MAX_REUSES = 9  # of one listing, since ignore rules also lie outside the folder
RECONCILE_SHARE, POLL_SHARE = 0.005, 0.1  # of a core; these stretch the intervals for a huge folder

log = logging.getLogger(__name__)


class WatchSettings(FromEnvironment, frozen=True):
    reconcile_seconds: float = 30


def watch_all(settings: Settings) -> None:
    redis, host = connect(settings), this_host(settings)
    running: dict[str, FolderWatch] = {}
    start_polling(settings)

    def adjust(repo_id: str, repo: Repo | None) -> None:
        wanted = repo if repo and repo.watched and repo.source.host == host else None
        if repo_id in running and _options(wanted) != _options(running[repo_id].repo):
            running.pop(repo_id).stop()
        if wanted and repo_id not in running:
            running[repo_id] = FolderWatch(redis, settings, wanted)
            running[repo_id].start()
        if wanted and wanted.indexed_at:
            running[repo_id].has_snapshot.set()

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
    """Each folder that could hold source is watched by itself, so ignored trees cost nothing.

    A comparison with the disk counts only if every folder was watched before it, so that no change falls
    between. Until there is one, the repository has no `watch_note`, which makes questions wait or say `stale`.
    """

    def __init__(self, redis: Redis, settings: Settings, repo: Repo) -> None:
        super().__init__(daemon=True)
        self.repo, self.has_snapshot, self._stopped = repo, threading.Event(), threading.Event()
        if repo.indexed_at:
            self.has_snapshot.set()
        self._redis, self._settings, self._root = redis, settings, repo.source.root
        self._interval = WatchSettings.load().reconcile_seconds
        self._events: SimpleQueue[set[str] | Exception] = SimpleQueue()
        # A subscription cannot grow, so a second one holds the trees that were added since the first began.
        self._subscriptions: list[Subscription] = []
        self._added: set[str] = set()
        self._folders: set[str] = set()  # watched, as `Folder` spells them
        self._listed: Folder | None = None
        self._reuses = 0
        self._files: set[str] = set()
        self._ignored: set[str] = set()
        self._note, self._refusal = repo.watch_note, ""
        self._reconcile_at = 0.0

    def stop(self) -> None:
        self._stopped.set()
        self.has_snapshot.set()  # so that nothing waits for it
        self._events.put(set())

    def run(self) -> None:
        self._start_over(0)  # what an earlier watch reported no longer holds
        while not self._stopped.is_set():
            try:
                self._step()
            except RedisError:
                self._start_over(RETRY_SECONDS)
            except Exception as error:
                log.warning("Watching %s starts over: %s", self._root, error)
                self._start_over(RETRY_SECONDS)
        self._start_over(0)

    def _step(self) -> None:
        started = time.thread_time()
        try:
            if time.monotonic() >= self._reconcile_at:
                self._reconcile()
            self._take_in(self._next_events())
        except SymhiveError as error:
            if str(error) != self._note:
                self._request({EVERYTHING})  # fails alike, which marks the snapshot as stale
            self._report(str(error))
            self._start_over(max(POLL_SECONDS, (time.thread_time() - started) / POLL_SHARE))

    def _start_over(self, seconds: float) -> None:
        if self._note == WATCHING:
            with suppress(RedisError):
                self._report("")
        while self._subscriptions:
            self._subscriptions.pop().close()
        self._folders, self._added, self._reconcile_at = set(), set(), 0
        self._stopped.wait(seconds)

    def _hear(self, paths: set[str]) -> None:
        """On a subscription's thread, so that a save never waits for a listing."""
        saved = {path for path in paths if path in self._files and not _is_ignore_file(path)}
        self._request(saved)
        self._events.put({path for path in paths if path not in saved or Path(self._root, path).is_dir()})

    def _next_events(self) -> set[str]:
        paths: set[str] = set()
        with suppress(Empty):
            events = self._events.get(timeout=max(0, self._reconcile_at - time.monotonic()))
            while not isinstance(events, Exception):
                paths |= events
                events = self._events.get_nowait()
            raise events
        return paths

    def _take_in(self, paths: set[str]) -> None:
        paths = {
            path
            for path in paths - self._ignored
            if path[: path.rfind("/") + 1] in self._folders and path.rpartition("/")[2] != ".git"
        }
        folders = {path for path in paths if Path(self._root, path).is_dir()}
        # A watched folder has an event of its own only when it goes, or is replaced.
        gone = {path for path in paths if not path or f"{path}/" in self._folders}
        if "" in gone or gone & folders or len(paths) > FLOOD_EVENTS or any(map(_is_ignore_file, paths)):
            self._request({EVERYTHING})
            self._start_over(0)
            return
        if gone:
            self._folders -= within(self._folders, gone)
            self._compare(gone)
        new = {path for path in paths - self._files - folders if os.path.lexists(f"{self._root}/{path}")}
        found = Folder(self.repo, self._settings).list_some(new).keys() if new else set()
        self._files.update(found)
        self._request((paths & self._files) | found)
        self._ignored |= new - self._files
        if folders:
            self._extend(folders)

    def _extend(self, paths: set[str]) -> None:
        """Watch new folders without listing the rest of the tree."""
        self._added |= paths
        while not (wanted := self._compare(self._added).source_folders(self._added)) <= self._folders:
            self._folders |= wanted
            if self._subscriptions and not WATCHES_TREES:
                if len(self._subscriptions) > 1:
                    self._subscriptions.pop().close()
                if not self._subscribe(wanted):
                    self._start_over(0)
                    return
        self._added = {path for path in self._added if f"{path}/" in wanted}

    def _compare(self, paths: set[str]) -> Folder:
        """Have indexed whatever differs at or below `paths`."""
        folder = Folder(self.repo, self._settings)
        files, known = folder.list_some(paths), within(self._files, paths)
        old = snapshots.entries_of(self._redis, self.repo.id, known)
        self._files = (self._files - known) | files.keys()
        self._request(differences(old, files, extractor_version())[0].keys() | (known - files.keys()))
        return folder

    def _reconcile(self) -> None:
        started = time.thread_time()
        is_starting, folder = not self._folders, self._listing()
        self._files, self._ignored = set(folder.files), set()
        if is_starting:
            self._watch(folder.source_folders())
            self.has_snapshot.wait()
            if not self._folders or folder.may_have_changed(self._folders):
                return
        differs = self._request_differences(folder.files)
        may_be_reshaped = not is_starting and (differs or self._note != WATCHING)
        if may_be_reshaped and (folders := folder.source_folders()) != self._folders:
            self._watch(folders)
            return
        self._report(WATCHING if self._subscriptions else self._refusal)
        cost = time.thread_time() - started
        least, share = (self._interval, RECONCILE_SHARE) if self._subscriptions else (POLL_SECONDS, POLL_SHARE)
        self._reconcile_at = time.monotonic() + max(least, cost / share)

    def _listing(self) -> Folder:
        """Listing costs several times as much as checking that the last one holds."""
        last, self._reuses = self._listed, self._reuses + 1
        is_reusable = self._folders and self._reuses <= MAX_REUSES
        if last and is_reusable and not (last.may_have_changed(self._folders) or last.rules_may_have_changed()):
            return last
        folder = Folder(self.repo, self._settings)
        folder.list_all()
        self._listed, self._reuses = folder, 0
        return folder

    def _watch(self, folders: set[str]) -> None:
        self._start_over(0)
        self._folders = folders
        self._subscribe(folders)

    def _request_differences(self, files: Mapping[str, Found]) -> bool:
        changed, removed = differences(snapshots.entries(self._redis, self.repo.id), files, extractor_version())
        repo = repos.get(self._redis, self.repo.id)
        whole = removed or (repo and repo.error) or any(found.skipped for found in changed.values())
        self._request({EVERYTHING} if whole else set(changed))
        return bool(changed or removed)

    def _subscribe(self, folders: set[str]) -> bool:
        try:
            self._subscriptions.append(Subscription(self._root, folders, self._hear, self._events.put))
        except (OSError, RuntimeError) as error:
            self._refusal = f"polling, since the system refused to watch ({error}); raise the inotify limits"
            if not all(Path(self._root, each).is_dir() for each in folders):
                self._folders = set()  # one has just gone, so the next try may well work
            return False
        return True

    def _request(self, paths: set[str]) -> None:
        if paths and self.has_snapshot.wait() and not self._stopped.is_set():
            indexing.refresh(self._redis, self.repo.id, paths)

    def _report(self, note: str) -> None:
        if note != self._note and not self._stopped.is_set():
            repos.update(self._redis, self.repo.id, watch_note=note)
            self._note = note


def _is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] in (".gitignore", IGNORE_FILE)
