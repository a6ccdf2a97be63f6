"""A worker's parser child. Grammars segfault and queries cannot be interrupted, so they run only here.

The goal is that one bad file costs only its own result. The child writes the number of the call that it is in to shared
memory. So when it crashes or runs out of time, the parent knows which input to blame, and sends the others to a new
child.
"""

import gc
import mmap
import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from symhive.base import heap
from symhive.base.errors import InvalidError, SymhiveError
from symhive.base.settings import FromEnvironment

T = TypeVar("T")

IDLE_SECONDS = 1
MAX_KILLS = 3  # an outside kill is blamed on an input only after it was hit this often


class ParserSettings(FromEnvironment, frozen=True):
    parse_seconds: float = 20  # of CPU time, so that a busy machine fails no file


@dataclass(frozen=True)
class Crash:
    reason: str
    error: SymhiveError | None = None  # if the function raised one


class Parser:
    """The functions must be module-level ones; they, their arguments and their results are pickled."""

    def __init__(self) -> None:
        self._seconds = ParserSettings.load().parse_seconds
        self._position = memoryview(mmap.mmap(-1, 8)).cast("q")  # shared with the child: the call that it is in
        self._child: tuple[int, Connection] | None = None

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Raises the function's `SymhiveError`, or one for a crash or the deadline."""
        [result] = self.map(function, [arguments])
        if isinstance(result, Crash):
            raise result.error or InvalidError(f"This input cannot be parsed: {result.reason}.")
        return result

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T | Crash]:
        """One result for each tuple of arguments. Each call has its own deadline, and fails alone."""
        crashes: dict[int, Crash] = {}
        kills: Counter[int] = Counter()
        while True:
            remaining = [index for index in range(len(calls)) if index not in crashes]
            try:
                results = self._exchange(function, [calls[index] for index in remaining])
            except (EOFError, OSError):
                cause = self._bury()
                culprit = remaining[self._position[0]]
                kills[culprit] += 1
                if cause not in (signal.SIGKILL, signal.SIGTERM) or kills[culprit] == MAX_KILLS:
                    crashes[culprit] = Crash(self._describe(cause))
            else:
                outcomes = dict(zip(remaining, results, strict=True)) | crashes
                return [outcomes[index] for index in range(len(calls))]

    def _describe(self, cause: int) -> str:
        if cause == signal.SIGPROF:
            return f"the parser took over {self._seconds:g} s"
        return "the parser ran out of memory" if cause == signal.SIGKILL else "the parser crashed"

    def _exchange(self, function: Callable[..., Any], calls: list[tuple[Any, ...]]) -> list[Any]:
        if not calls:
            return []
        _, pipe = self._child = self._child or self._fork()
        self._position[0] = 0
        pipe.send((function, calls))
        results: list[Any] = pipe.recv()
        return results

    def _fork(self) -> tuple[int, Connection]:
        ours, theirs = multiprocessing.Pipe()
        if pid := os.fork():
            theirs.close()
            return pid, ours
        try:
            ours.close()
            self._serve(theirs)
        finally:
            os._exit(0)

    def _bury(self) -> int:
        """Reaps the dead child, and returns the signal that ended it."""
        assert self._child
        (pid, pipe), self._child = self._child, None
        pipe.close()
        return -os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _serve(self, pipe: Connection) -> None:
        gc.disable()  # extraction makes many objects and few cycles, so collect once a batch
        with suppress(EOFError, OSError):
            while True:
                function, calls = pipe.recv()
                results = []
                for self._position[0], arguments in enumerate(calls):
                    # Nothing handles SIGPROF, so it ends the process even inside C code.
                    signal.setitimer(signal.ITIMER_PROF, self._seconds)
                    results.append(_outcome(function, arguments))
                signal.setitimer(signal.ITIMER_PROF, 0)
                pipe.send(results)
                gc.collect()
                if not pipe.poll(IDLE_SECONDS):
                    heap.trim()


def _outcome(function: Callable[..., T], arguments: tuple[Any, ...]) -> T | Crash:
    try:
        return function(*arguments)
    except SymhiveError as error:
        return Crash(str(error), error)
    except BaseException as error:  # Rust libraries panic with a `BaseException`
        return Crash(f"the parser failed with {type(error).__name__}: {str(error)[:200]}")
