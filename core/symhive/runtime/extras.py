"""Further server processes, which answer heavy questions on other cores.

The goal is to use every core when there is work for it, and to pay nothing otherwise. So the first server alone listens
on the port. It checks keys, counts calls, and answers every lookup and every tool that writes. It passes a question on
only if that tool is usually costly and it is busy with another such question. An agent on its own therefore always
meets the same warm caches, however it connects. An extra process starts once questions have been crowding each other
for a while, and ends when it has had none for a while.

The invariant is that an extra process holds nothing that matters. It only reads, and it reads the repository's record
anew for each question, so it never answers from an older index than the first server would. If it ends, its questions
are answered by the first server.
"""

import asyncio
import logging
import socket
import subprocess
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from itertools import count
from typing import Any

from symhive.base import deadline
from symhive.base.access import Caller
from symhive.base.deadline import Question
from symhive.base.limits import MB
from symhive.runtime.eviction import Evictor
from symhive.runtime.wire import Ask, Cancel, Load, Progress, Status, Wire, WireReply

COSTLY_CPU_SECONDS = 0.005  # passing a question on takes about a tenth of this
CROWDED_CPU_SECONDS = 1  # of questions that found every process busy; about what it takes to start one
CALM_SECONDS = 5  # without such a question, after which the count starts over
IDLE_SECONDS = 60
SILENT_SECONDS = 20  # a process that sends no status for this long is stuck
RETRY_SECONDS = 60  # after one could not start, or did not fit
ROOM_BYTES = 256 * MB  # that must be free within the limit before one starts

log = logging.getLogger(__name__)


class Extra:
    def __init__(self, process: "subprocess.Popen[bytes]", wire: Wire) -> None:
        self.process = process
        self.status: Status | None = None  # until it is ready
        self.heard_at = self.asked_at = time.monotonic()
        self.answered = 0
        self.has_ended = False
        self.waiting: dict[int, asyncio.Queue[Progress | WireReply | None]] = {}
        self._wire = wire
        self._loading: set[str] = set()
        self._numbers = count()

    def has_loaded(self, repo_id: str) -> bool:
        """If not, it begins to, and no question waits for that."""
        if self.status and repo_id not in self.status.repo_ids and repo_id not in self._loading:
            self._loading.add(repo_id)
            self._wire.send(Load(repo_id))
        return not self.has_ended and self.status is not None and repo_id in self.status.repo_ids

    async def ask(
        self,
        caller: Caller,
        tool: str,
        arguments: dict[str, Any],
        repo_id: str,
        listener: Callable[[Any], Awaitable[None]] | None,
    ) -> WireReply | None:
        """`None` if the process has ended."""
        number, self.asked_at = next(self._numbers), time.monotonic()
        messages = self.waiting[number] = asyncio.Queue()
        self._wire.send(Ask(number, caller, tool, arguments, repo_id, listener is not None))
        try:
            while isinstance(message := await messages.get(), Progress):
                assert listener
                await listener(message.update)
        except BaseException:
            self._wire.send(Cancel(number))
            raise
        finally:
            del self.waiting[number]
        self.answered += message is not None
        return message

    async def listen(self) -> None:
        """Until the process ends."""
        try:
            async for message in self._wire.messages():
                self.heard_at = time.monotonic()
                if isinstance(message, Status):
                    self.status = message
                    self._loading.clear()
                elif messages := self.waiting.get(message.number):
                    messages.put_nowait(message)
        finally:
            self.has_ended = True
            self._wire.close()
            self.process.kill()
            for messages in self.waiting.values():
                messages.put_nowait(None)


class Extras:
    def __init__(self, evictor: Evictor, spawn: Callable[[Coroutine[Any, Any, object]], None]) -> None:
        self.running: list[Extra] = []
        self.most = 0
        self._command: Sequence[str] = ()
        self._evictor, self._spawn = evictor, spawn
        self._is_starting = False
        self._crowding = self._crowded_at = self._retry_at = 0.0

    def allow(self, most: int, command: Sequence[str]) -> None:
        """`command` runs one, with its end of the wire as its standard input."""
        self.most, self._command = most, command

    @property
    def used(self) -> int:
        """In bytes, all of them together."""
        return sum(each.status.used_bytes for each in self.running if each.status)

    def is_wanted_for(self, question: Question) -> bool:
        return self.most > 0 and _is_costly(question) and _others_at_home(question) > 0

    def choose(self, question: Question, repo_id: str) -> Extra | None:
        """The least busy process that has the repository, if it is less busy than this one."""
        at_home = _others_at_home(question)
        if at_home and all(each.waiting for each in self.running):
            self._note_crowding(question)
        for extra in sorted(self.running, key=lambda each: len(each.waiting)):
            if len(extra.waiting) < at_home and extra.has_loaded(repo_id):
                return extra
        return None

    def _note_crowding(self, question: Question) -> None:
        now = time.monotonic()
        if now - self._crowded_at > CALM_SECONDS:
            self._crowding = 0
        self._crowding, self._crowded_at = self._crowding + question.usual_cpu_seconds, now
        is_allowed = len(self.running) < self.most and not self._is_starting and now > self._retry_at
        if self._crowding > CROWDED_CPU_SECONDS and is_allowed and self._room() > ROOM_BYTES:
            self._crowding, self._is_starting = 0, True
            self._spawn(self._run_one())

    def _room(self) -> int:
        return self._evictor.limit - self._evictor.used - self.used

    async def _run_one(self) -> None:
        try:
            extra = await self._start()
        finally:
            self._is_starting = False
        self.running.append(extra)
        listening = asyncio.create_task(extra.listen())
        try:
            while not listening.done() and self._is_worth_keeping(extra):
                await asyncio.wait([listening], timeout=1)
        finally:
            self.running.remove(extra)
            listening.cancel()
        code = await asyncio.to_thread(extra.process.wait)
        if extra.status is None:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            log.warning("An extra server process did not start.", extra={"status": code})

    async def _start(self) -> Extra:
        ours, theirs = socket.socketpair()
        with theirs:
            process = await asyncio.to_thread(lambda: subprocess.Popen(self._command, stdin=theirs.fileno()))
        return Extra(process, await Wire.over(ours))

    def _is_worth_keeping(self, extra: Extra) -> bool:
        """When memory is short, the first server keeps its views and the newest extra process goes."""
        now = time.monotonic()
        if extra is self.running[-1] and self._room() < 0:
            self._retry_at = now + RETRY_SECONDS
            return False
        return now - extra.heard_at < SILENT_SECONDS and (bool(extra.waiting) or now - extra.asked_at < IDLE_SECONDS)


def _is_costly(question: Question) -> bool:
    return max(question.usual_cpu_seconds, question.cpu_seconds) > COSTLY_CPU_SECONDS


def _others_at_home(question: Question) -> int:
    """The costly questions that this process is working on."""
    return sum(each is not question and not each.waits and _is_costly(each) for each in deadline.under_way())
