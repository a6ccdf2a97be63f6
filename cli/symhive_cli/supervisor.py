"""Keeps a set of forked children running, and sees to it that none outlives this process."""

import ctypes
import gc
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from symhive.base.errors import SymhiveError
from symhive.store.connection import OutageError, plain_errors

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
STOP_SECONDS = 0.8  # for each of the two stages of stopping
MAX_FAILURES_A_MINUTE = 10
REFUSED = 78  # a child's exit code after a `SymhiveError`, which a restart would only repeat
INTERRUPTED = 75  # a child's exit code after an outage of the store, which it is restarted to outlast
_PR_SET_PDEATHSIG = 1

# Leads the children's process group. Its input ends when the supervisor does, even by `kill -9`.
_GUARD = "trap '' TERM; read _; kill -s TERM -- -$$; sleep 1; kill -s KILL -- -$$"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Child:
    name: str
    run: Callable[[], object]
    restart: bool = True
    stops_last: bool = False
    on_exit: Callable[[int], None] = lambda pid: None
    before_restart: Callable[[int], object] = lambda exit_code: None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def name_process(role: str) -> None:
    """For `top`, on Linux."""
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"symhive-{role}")


def _flush_output() -> None:
    with suppress(OSError):  # it may go to a file on a full disk
        sys.stdout.flush()


class Supervisor:
    def __init__(self) -> None:
        self._children: dict[int, Child] = {}
        self._failures: list[float] = []
        self._pid = os.getpid()

    def __enter__(self) -> Self:
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        for each in STOP_SIGNALS:
            if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN:  # as under `nohup`
                signal.signal(each, lambda *_: sys.exit(0))
        return self

    def __exit__(self, *_: object) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        self._stop([pid for pid, child in self._children.items() if not child.stops_last])
        self._stop(list(self._children))
        os.killpg(self._guard.pid, signal.SIGKILL)
        self._guard.wait()

    def start(self, child: Child, delay: float = 0) -> None:
        gc.freeze()  # or a child's collector would write to, and so copy, every page that it shares
        _flush_output()
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        pid = os.fork()
        if not pid:
            os._exit(self._become(child, delay))
        self._children[pid] = child
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def supervise(self) -> None:
        """Restart children as they die, until a signal ends this process."""
        while True:
            pid, status = os.wait()
            child, code = self._children.pop(pid, None), os.waitstatus_to_exitcode(status)
            if child and child.restart:
                self._restart(child, code)
                child.on_exit(pid)

    def has_ended(self, child: Child) -> bool:
        """For a child that is not supervised yet. One that has ended is forgotten."""
        [pid] = (pid for pid, each in self._children.items() if each is child)
        return bool(os.waitpid(pid, os.WNOHANG)[0] and self._children.pop(pid))

    def _restart(self, child: Child, code: int) -> None:
        """One that a signal killed always comes back. One that keeps failing by itself ends the service."""
        if code == REFUSED:
            sys.exit(1)
        child.before_restart(code)
        if code > 0 and code != INTERRUPTED:
            self._failures.append(time.monotonic())
            if sum(time.monotonic() - each < 60 for each in self._failures) >= MAX_FAILURES_A_MINUTE:
                raise SymhiveError(f"The {child.name} process keeps failing. The lines above say why.")
        log.warning("restarting a process", extra={"role": child.name, "status": code})
        self.start(child, delay=0.5 if code > 0 else 0)

    def _become(self, child: Child, delay: float) -> int:
        try:
            os.setpgid(0, self._guard.pid)
            assert self._guard.stdin
            self._guard.stdin.close()
            for each in STOP_SIGNALS:
                signal.signal(each, signal.SIG_DFL)
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it may write to the terminal from its own group
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
            if sys.platform == "linux":  # in case the guard is killed too
                ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
            if os.getppid() != self._pid:
                return 0
            name_process(child.name)
            time.sleep(delay)
            with plain_errors():
                child.run()
            _flush_output()
        except OutageError as error:
            if not delay:  # said once, and not at each further try
                log.warning("%s", error, extra={"role": child.name})
            return INTERRUPTED
        except SymhiveError as error:
            with suppress(OSError):
                print(f"symhive: {error}", file=sys.stderr)
            return REFUSED
        except SystemExit:
            return 1
        except BaseException:
            log.exception("a process failed", extra={"role": child.name})
            return 1
        return 0

    def _stop(self, pids: list[int]) -> None:
        deadline = time.monotonic() + STOP_SECONDS
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        for pid in pids:
            with suppress(ChildProcessError):
                while not os.waitpid(pid, os.WNOHANG)[0]:
                    if time.monotonic() > deadline:
                        os.kill(pid, signal.SIGKILL)
                    time.sleep(0.005)
            self._children.pop(pid).on_exit(pid)
