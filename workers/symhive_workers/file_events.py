"""The system's file events for all watched folders, from one source, so that a folder costs no thread or descriptor."""

import errno
import os
import select
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from inotify_simple import INotify, flags
from watchfiles._rust_notify import RustNotify

ROOT = ""  # the path reported when the root itself changed, or when events were lost


class Listener(Protocol):
    root: str

    def hear(self, paths: set[str]) -> None: ...


Heard = dict[Listener, set[str]]  # paths relative to the listener's root


class FileEvents(Protocol):
    """Folders are relative to the listener's root, and end in `/`."""

    def expect(self, listener: Listener) -> None:
        """Announces that `add` will soon be called for this listener, so that several can be set up together."""

    def add(self, listener: Listener, folders: Iterable[str]) -> None:
        """Raises `OSError` if the system refuses, with what the user can do about it."""

    def drop(self, listener: Listener, folders: Iterable[str]) -> None: ...

    def wait(self) -> None:
        """Blocks until `take` may have something to return."""

    def catch_up(self) -> None:
        """After this, `take` returns every change that was made before the call."""

    def take(self) -> Heard: ...


def system_events(scratch: Path) -> FileEvents:
    return FolderEvents() if sys.platform == "linux" else TreeEvents(scratch)


class FolderEvents:
    """Linux's inotify, which watches each folder by itself. It queues an event before the write returns."""

    _MASK = (
        flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE | flags.MOVED_FROM
        | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
    )  # fmt: skip

    def __init__(self) -> None:
        self._inotify: INotify = None
        self._is_open = threading.Event()
        self._lock = threading.Lock()
        self._descriptors: dict[tuple[Listener, str], int] = {}
        # Nested roots, and a folder under its old and new names, share a descriptor.
        self._users: defaultdict[int, set[tuple[Listener, str]]] = defaultdict(set)

    def expect(self, listener: Listener) -> None:
        pass

    def add(self, listener: Listener, folders: Iterable[str]) -> None:
        # Parents are watched first, so that an event reports a missing folder when it comes back.
        for folder in sorted(folders):
            with self._lock:
                try:
                    descriptor = self._opened().add_watch(f"{listener.root}/{folder}", self._MASK)
                except OSError as error:
                    if error.errno == errno.ENOSPC:
                        raise OSError("no inotify watch is left; raise fs.inotify.max_user_watches") from None
                    if folder and error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
                        continue
                    raise
                self._descriptors[listener, folder] = descriptor
                self._users[descriptor].add((listener, folder))

    def drop(self, listener: Listener, folders: Iterable[str]) -> None:
        for folder in folders:
            with self._lock:
                if (descriptor := self._descriptors.pop((listener, folder), None)) is None:
                    continue
                self._users[descriptor].discard((listener, folder))
                if not self._users[descriptor]:
                    del self._users[descriptor]
                    with suppress(OSError):  # a deleted folder takes its watch with it
                        self._inotify.rm_watch(descriptor)

    def wait(self) -> None:
        self._is_open.wait()
        poller = select.poll()
        poller.register(self._inotify, select.POLLIN)
        poller.poll()

    def catch_up(self) -> None:
        pass

    def take(self) -> Heard:
        heard: Heard = {}
        with self._lock:
            for event in self._inotify.read(timeout=0) if self._inotify else ():
                if event.mask & flags.Q_OVERFLOW:
                    for listener, _ in self._descriptors:
                        heard.setdefault(listener, set()).add(ROOT)
                for listener, folder in self._users.get(event.wd, ()):
                    heard.setdefault(listener, set()).add((folder + event.name).removesuffix("/"))
        return heard

    def _opened(self) -> INotify:
        if self._inotify is None:
            try:
                self._inotify = INotify()
            except OSError as error:
                advice = "raise fs.inotify.max_user_instances, or the limit on open files"
                raise OSError(f"inotify could not start ({error.strerror}); {advice}") from None
            self._is_open.set()
        return self._inotify


class TreeEvents:
    """macOS's FSEvents, which watches whole trees and reports a little late, but in order.

    To catch up, this creates a marker file and waits for that file's event. A running notifier cannot be given another
    tree, so a new one replaces it. Both run until the old one has caught up, so that no event is lost.
    """

    _ACTIVE_STEP_MS, _QUIET_STEP_MS, _ACTIVE_MS = 2, 20, 2000  # the notifier polls its own buffer
    _MARKER_SECONDS = 1

    def __init__(self, scratch: Path) -> None:
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._scratch = scratch.resolve()
        self._listeners: dict[str, set[Listener]] = {}  # by root
        self._roots: set[str] = set()  # the roots that the running notifier watches
        self._stop_running = threading.Event()
        self._turn = threading.RLock()  # for replacing the notifier or catching up with it
        self._news = threading.Condition()
        self._heard: Heard = {}
        self._markers = 0
        self._markers_heard: set[tuple[threading.Event, str]] = set()  # a notifier is known by its stop event

    def expect(self, listener: Listener) -> None:
        with self._news:
            self._listeners.setdefault(listener.root, set()).add(listener)

    def add(self, listener: Listener, folders: Iterable[str]) -> None:
        self.expect(listener)
        with self._turn:
            if listener.root in self._roots:
                return
            with self._news:
                roots = {listener.root, *filter(os.path.isdir, self._listeners)}
            try:
                notifier = RustNotify([*roots, str(self._scratch)], False, False, 0, True, True)
            except RuntimeError as error:
                raise OSError(str(error)) from None
            stop = threading.Event()
            threading.Thread(target=self._listen, args=(notifier, stop), daemon=True).start()
            self.catch_up()
            self._stop_running.set()
            self._roots, self._stop_running = roots, stop

    def drop(self, listener: Listener, folders: Iterable[str]) -> None:
        with self._news:
            if ROOT in folders and (others := self._listeners.pop(listener.root, set()) - {listener}):
                self._listeners[listener.root] = others

    def wait(self) -> None:
        with self._news:
            self._news.wait_for(lambda: self._heard)

    def catch_up(self) -> None:
        with self._turn, self._news:
            if not self._roots:
                return
            self._markers += 1
            marker = self._scratch / f"{os.getpid()}-{self._markers}"
            awaited = (self._stop_running, str(marker))
            with suppress(OSError):
                marker.touch()
                self._news.wait_for(lambda: awaited in self._markers_heard, self._MARKER_SECONDS)
                marker.unlink()
            if awaited not in self._markers_heard:
                self._lose_track()
            self._markers_heard.clear()

    def take(self) -> Heard:
        with self._news:
            heard, self._heard = self._heard, {}
        return heard

    def _listen(self, notifier: RustNotify, stop: threading.Event) -> None:
        step, timeout = self._ACTIVE_STEP_MS, self._ACTIVE_MS
        try:
            while (events := notifier.watch(step, step, timeout, stop)) != "stop":
                if isinstance(events, str):
                    step, timeout = self._QUIET_STEP_MS, 0
                    continue
                step, timeout = self._ACTIVE_STEP_MS, self._ACTIVE_MS
                with self._news:
                    for _, path in events:
                        self._hear(path, stop)
                    self._news.notify_all()
        except Exception:  # for example, the notifier fails on a name that is not UTF-8
            with self._news:
                self._roots = set()
                self._lose_track()
        finally:
            notifier.close()

    def _hear(self, path: str, stop: threading.Event) -> None:
        if path.startswith(f"{self._scratch}/"):
            self._markers_heard.add((stop, path))
            return
        root = path
        while root:
            for listener in self._listeners.get(root, ()):
                self._heard.setdefault(listener, set()).add(path[len(root) + 1 :])
            root = root.rpartition("/")[0]

    def _lose_track(self) -> None:
        self._heard = {listener: {ROOT} for listeners in self._listeners.values() for listener in listeners}
        self._news.notify_all()
