"""A few threads that take turns at many recurring chores."""

import threading
import time
from collections.abc import Callable

Chore = Callable[[], float | None]  # returns the seconds until its next turn, or `None` to wait for `wake`


class Schedule:
    """A chore never runs on two threads at once, and one that is woken goes before those that are merely due."""

    def __init__(self, threads: int) -> None:
        self._changed = threading.Condition()
        self._due: dict[Chore, float] = {}
        self._running: set[Chore] = set()
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, chore: Chore, seconds: float = 0) -> None:
        self._set_due(chore, time.monotonic() + seconds)

    def wake(self, chore: Chore) -> None:
        self._set_due(chore, 0)

    def _set_due(self, chore: Chore, due: float) -> None:
        with self._changed:
            if due < self._due.get(chore, float("inf")):
                self._due.pop(chore, None)  # moves it last, so ties go to the chore that was due first
                self._due[chore] = due
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            chore = self._next()
            seconds = chore()
            with self._changed:
                self._running.remove(chore)
                if seconds is not None:
                    self.add(chore, seconds)

    def _next(self) -> Chore:
        with self._changed:
            while True:
                waiting = (each for each in self._due if each not in self._running)
                chore = min(waiting, key=self._due.__getitem__, default=None)
                seconds = self._due[chore] - time.monotonic() if chore else None
                if chore and seconds is not None and seconds <= 0:
                    del self._due[chore]
                    self._running.add(chore)
                    return chore
                self._changed.wait(seconds)
