"""Following one folder: which events matter, and when to compare the folder with its snapshot."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from redis import Redis, RedisError

from symhive.base.errors import SymhiveError
from symhive.base.ignore_rules import IGNORE_FILE
from symhive.base.settings import FromEnvironment, Settings
from symhive.base.text import printable
from symhive.model.registry import extractor_version
from symhive.store import indexing, repos, snapshots
from symhive.store.indexing import EVERYTHING
from symhive.store.repos import POLLING, WATCHING, Repo
from symhive_workers.file_events import ROOT, FileEvents
from symhive_workers.folder import Folder, within
from symhive_workers.listing import Found, differences
from symhive_workers.schedule import Schedule

FLOOD_EVENTS = 1000  # beyond this, listing the whole folder is the cheaper way
POLL_SECONDS = 1  # when the system gives no file events
RETRY_SECONDS, MAX_RETRY_SECONDS = 0.2, 60
STORE_RETRY_SECONDS = 3
LOG_SECONDS = 3600  # the least time between two log messages about one folder
MAX_REUSES = 9  # a listing is redone after this, since ignore rules outside the folder may change
MAX_FLUSHES = 1000  # the most that wait; the askers of older ones have given up
# The share of a core that rescanning may use, so a huge folder is rescanned less often. All polled folders divide one
# share between them.
RECONCILE_SHARE, POLL_SHARE = 0.005, 0.1
ALL_RECONCILES_SHARE = 0.02  # which stretches the intervals where there are hundreds of folders

log = logging.getLogger(__name__)


class WatchSettings(FromEnvironment, frozen=True):
    reconcile_seconds: float = 30


@dataclass(frozen=True)
class Shared:
    """What all the watches of a host use together."""

    redis: Redis
    settings: Settings
    events: FileEvents
    schedule: Schedule
    reconcile_seconds: float
    started: set["FolderWatch"] = field(default_factory=set)
    polled: set["FolderWatch"] = field(default_factory=set)


class FolderWatch:
    """Each folder that could hold source is watched by itself, so ignored trees cost nothing.

    The watch is *level* when indexing has been requested for every change that it has heard of, and no change
    can have gone unheard. The second holds only after a comparison with the disk that began when every folder
    was already watched. A question waits for its flush, which is answered once the watch is level.

    The public methods are quick, and any thread may call them. Slow work is done in turns on the schedule.
    """

    def __init__(self, shared: Shared, repo: Repo) -> None:
        self.repo, self.root = repo, repo.source.root
        self._shared, self._redis = shared, shared.redis
        self._has_snapshot = bool(repo.indexed_at)
        self._is_stopped = False
        self._lock = threading.Lock()  # guards the next four fields
        self._heard: set[str] = set()
        self._is_taking_in = False
        self._flushes: deque[Callable[[], None]] = deque(maxlen=MAX_FLUSHES)
        self._ticket = 0
        self._is_compared = False  # whether the disk was compared with the snapshot since the watches were set
        self._folders: set[str] = set()  # the watched folders, spelled as `Folder` spells them
        self._shaped_by: Folder | None = None  # the last listing known to have the same folders
        self._listed: Folder | None = None
        self._reuses = 0
        self._files: set[str] = set()
        self._ignored: set[str] = set()
        self._note, self._refusal, self._failure = repo.watch_note, "", ""
        self._reconcile_at = self._watch_again_at = self._log_at = 0.0
        self._retry_seconds = RETRY_SECONDS
        shared.events.expect(self)

    def start(self) -> None:
        self._shared.started.add(self)
        self._shared.schedule.add(self._take_turn)

    def stop(self) -> None:
        self._is_stopped = True
        self._shared.started.discard(self)
        self._wake()

    def snapshot_exists(self) -> None:
        if not self._has_snapshot:
            self._has_snapshot = True
            self._wake()

    def hear(self, paths: set[str]) -> None:
        """Takes in changed paths. Known files are sent for indexing at once, so a save never waits for a listing."""
        saved = set()
        if self._is_compared:
            paths = {path for path in paths if self._matters(path)}
            saved = {path for path in paths if path in self._files and not _needs_listing(path)}
            saved = {path for path in saved if not self._is_folder(path)}
        try:
            self._request(saved)
        except (RedisError, SymhiveError):
            paths = {ROOT}
        if paths - saved:
            with self._lock:
                self._heard |= paths - saved
            self._wake()

    def level_ticket(self) -> int | None:
        """The ticket of the last request, if the watch is level."""
        with self._lock:
            is_level = self._is_compared and not (self._heard or self._is_taking_in or self._refusal)
            return self._ticket if is_level else None

    def flush(self, done: Callable[[], None]) -> None:
        """Calls `done` once every change heard so far is sent for indexing, or `Repo.watch_note` says why not."""
        with self._lock:
            self._flushes.append(done)
        self._wake()

    def _wake(self) -> None:
        self._shared.schedule.wake(self._take_turn)

    def _take_turn(self) -> float | None:
        with self._lock:
            heard, self._heard, self._is_taking_in = self._heard, set(), bool(self._heard)
            flushes = [self._flushes.popleft() for _ in range(len(self._flushes))]
        started = time.thread_time()
        try:
            self._work(heard, is_asked=bool(flushes))
        except RedisError:
            self._start_over(STORE_RETRY_SECONDS)  # a new connection, or a question, ends the wait
        except SymhiveError as error:
            self._fail(str(error), max(POLL_SECONDS, (time.thread_time() - started) / POLL_SHARE))
        except Exception as error:
            if time.monotonic() >= self._log_at:
                self._log_at = time.monotonic() + LOG_SECONDS
                log.warning("Watching %s failed: %s", self.root, error)
            self._fail(f"Watching failed: {error}", self._retry_seconds)
            self._retry_seconds = min(2 * self._retry_seconds, MAX_RETRY_SECONDS)
        with self._lock:
            self._is_taking_in = False
            if not (self._is_compared or self._failure or self._is_stopped):
                self._flushes.extend(flushes)
                flushes = []
        for done in flushes:
            done()
        is_idle = self._is_stopped or (self._folders and not self._has_snapshot)
        return None if is_idle else self._reconcile_at - time.monotonic()

    def _work(self, heard: set[str], is_asked: bool) -> None:
        if self._is_stopped:
            self._start_over()
            self._shared.events.drop(self, {ROOT})
            self._shared.polled.discard(self)
            return
        if self._is_compared:
            self._take_in(heard)
            self._is_taking_in = False
        elif any(not path or f"{path}/" in self._folders for path in heard):
            self._start_over()  # a watched folder may have been replaced; the comparison finds the rest
        if self._folders and not self._has_snapshot:
            return
        is_wanted_now = is_asked and not self._failure and (self._refusal or not self._is_compared)
        if is_wanted_now or time.monotonic() >= self._reconcile_at:
            self._reconcile()

    def _start_over(self, seconds: float = 0) -> None:
        self._is_compared = False
        self._shared.events.drop(self, self._folders)
        self._folders, self._reconcile_at = set(), time.monotonic() + seconds

    def _fail(self, reason: str, seconds: float) -> None:
        self._start_over(seconds)
        self._failure = ""
        with suppress(RedisError):
            if reason != self._note:
                self._request({EVERYTHING})  # if the folder is at fault, this run fails too, and answers say so
            self._report(reason)
            self._failure = reason

    def _matters(self, path: str) -> bool:
        above, slash, name = path.rpartition("/")
        is_ignored = path in self._ignored and not self._is_folder(path)
        return above + slash in self._folders and name != ".git" and not is_ignored if path else True

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(f"{self.root}/{path}")  # noqa: PTH112 (`Path.is_dir` raises if it is unreadable)

    def _take_in(self, paths: set[str]) -> None:
        paths = set(filter(self._matters, paths))
        folders = set(filter(self._is_folder, paths))
        # A watched folder has an event of its own only when it goes, or is replaced.
        gone = {path for path in paths if not path or f"{path}/" in self._folders}
        if ROOT in gone or gone & folders or len(paths) > FLOOD_EVENTS or any(map(_needs_listing, paths)):
            self._start_over()
            return
        if gone:
            unwatched = within(self._folders, gone)
            self._shared.events.drop(self, unwatched)
            self._folders -= unwatched
            self._compare(gone)
        new = self._existing(paths - self._files - folders)
        found = Folder(self.repo, self._shared.settings).list_some(new).keys() if new else set()
        self._files.update(found)
        self._request((paths & self._files) | found)
        self._ignored |= self._existing(new - self._files)
        # New folders are watched and then compared again, without listing the rest of the tree.
        while folders and (unwatched := self._compare(folders).source_folders(folders) - self._folders):
            if not self._watch(unwatched):
                self._start_over()
                return

    def _existing(self, paths: set[str]) -> set[str]:
        return {path for path in paths if os.path.lexists(f"{self.root}/{path}")}

    def _compare(self, paths: set[str]) -> Folder:
        """Requests indexing of whatever differs from the snapshot at or below `paths`."""
        folder = Folder(self.repo, self._shared.settings)
        files, known = folder.list_some(paths), within(self._files, paths)
        old = snapshots.entries_of(self._redis, self.repo.id, known)
        self._files = (self._files - known) | files.keys()
        self._request(differences(old, files, extractor_version())[0].keys() | (known - files.keys()))
        return folder

    def _reconcile(self) -> None:
        started = time.thread_time()
        if not self._folders and self._note == WATCHING:
            self._report("")
        folder = self._listing()
        self._files, self._ignored, self._failure = set(folder.files), set(), ""
        if not self._folders:
            return self._watch_anew(folder, folder.source_folders())
        differs = self._request_differences(folder.files)
        may_be_reshaped = folder is not self._shaped_by and (differs or not self._is_compared or self._refusal)
        folders = folder.source_folders() if may_be_reshaped else self._folders
        if folders != self._folders or (self._refusal and time.monotonic() >= self._watch_again_at):
            return self._watch_anew(folder, folders)
        self._shaped_by = folder
        self._report(self._refusal or WATCHING)
        self._is_compared, self._retry_seconds = True, RETRY_SECONDS
        cost = time.thread_time() - started
        if self._refusal:
            rest = max(POLL_SECONDS, cost * len(self._shared.polled) / POLL_SHARE)
        else:
            share = min(RECONCILE_SHARE, ALL_RECONCILES_SHARE / max(len(self._shared.started), 1))
            rest = max(self._shared.reconcile_seconds, cost / share)
        self._reconcile_at = time.monotonic() + rest
        return None

    def _listing(self) -> Folder:
        """Reuses the last listing if nothing has changed, since checking that is several times cheaper than listing."""
        last, self._reuses = self._listed, self._reuses + 1
        is_reusable = self._folders and self._reuses <= MAX_REUSES
        if last and is_reusable and not (last.may_have_changed(self._folders) or last.rules_may_have_changed()):
            return last
        folder = Folder(self.repo, self._shared.settings)
        folder.list_all()
        self._listed, self._reuses = folder, 0
        return folder

    def _watch_anew(self, listing: Folder, folders: set[str]) -> None:
        """Sets up all watches again. The next turn compares, since only a comparison begun after this one counts."""
        self._start_over()
        self._shaped_by, self._refusal = listing, ""
        self._shared.polled.discard(self)
        self._watch(folders)

    def _watch(self, folders: set[str]) -> bool:
        self._folders |= folders
        try:
            self._shared.events.add(self, folders)
        except OSError as error:
            self._shared.events.drop(self, self._folders)  # frees the watches for smaller folders
            self._shared.polled.add(self)
            self._refusal = f"{POLLING}, since the system refused to watch: {error}"
            self._watch_again_at = time.monotonic() + max(self._shared.reconcile_seconds, MAX_RETRY_SECONDS)
            return False
        return True

    def _request_differences(self, files: Mapping[str, Found]) -> bool:
        changed, removed = differences(snapshots.entries(self._redis, self.repo.id), files, extractor_version())
        repo = repos.get(self._redis, self.repo.id)
        whole = removed or (repo and repo.error) or any(found.skipped for found in changed.values())
        self._request({EVERYTHING} if whole else set(changed))
        return bool(changed or removed)

    def _request(self, paths: set[str]) -> None:
        if paths and self._has_snapshot and not self._is_stopped:
            ticket = indexing.refresh(self._redis, self.repo.id, paths)
            with self._lock:
                self._ticket = max(self._ticket, ticket)

    def _report(self, note: str) -> None:
        if note != self._note and not self._is_stopped:
            repos.update(self._redis, self.repo.id, watch_note=note)
            self._note = note


def _needs_listing(path: str) -> bool:
    """An ignore file affects other files, and a name that is not UTF-8 cannot be requested by itself."""
    return path.rpartition("/")[2] in (".gitignore", IGNORE_FILE) or printable(path) != path
