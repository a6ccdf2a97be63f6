"""Gives each tool call its deadline, and learns which tools are heavy."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Annotated

from msgspec import Meta

from symhive.base import deadline
from symhive.base.deadline import OverdueError, Question
from symhive.base.settings import FromEnvironment

HEAVY_AT_ONCE = 32  # more wait without a thread, so that there are always threads for lookups
REMEMBERED_CALLS = 8  # of each tool
LOADING_CPU_SECONDS = 3  # a first call that costs more than this did more than load a repository
RECHECK_SECONDS = 1  # while a question waits for a job


class TimeSettings(FromEnvironment, frozen=True):
    # With its grace, this stays below the minute after which MCP clients give up.
    answer_seconds: Annotated[float, Meta(gt=0)] = 45


class Timekeeper:
    def __init__(self) -> None:
        self.seconds = TimeSettings.load().answer_seconds
        self._costs: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=REMEMBERED_CALLS))
        self._heavy_places = asyncio.Semaphore(HEAVY_AT_ONCE)

    def last_cpu_seconds(self, tool: str) -> float:
        return self._costs[tool][-1]

    def _usual_cpu_seconds(self, tool: str) -> float:
        """The mean of the last calls, without the dearest, which may only have loaded a repository."""
        costs = sorted(self._costs[tool])[:-1] or [each for each in self._costs[tool] if each > LOADING_CPU_SECONDS]
        return sum(costs) / len(costs) if costs else 0

    @asynccontextmanager
    async def timing(self, tool: str, only_reads: bool) -> AsyncIterator[Question]:
        """Raises `OverdueError` when the time and the grace are up, whatever the work is doing.

        A tool that writes is never interrupted from outside, and fails only at a checkpoint of its own.
        """
        if outer := deadline.current():  # one tool has called another
            yield outer
            return
        question = Question(self.seconds, may_be_partial=only_reads, usual_cpu_seconds=self._usual_cpu_seconds(tool))
        with deadline.asking(question):
            try:
                async with (
                    _interrupted_when_overdue(question) if only_reads else nullcontext(),
                    self._heavy_places if question.is_heavy and only_reads else nullcontext(),
                ):
                    yield question
            finally:
                self._costs[tool].append(question.cpu_seconds)


@asynccontextmanager
async def _interrupted_when_overdue(question: Question) -> AsyncIterator[None]:
    next_check: asyncio.TimerHandle

    def check() -> None:
        nonlocal next_check
        left = RECHECK_SECONDS if question.waits else question.fails_at - time.monotonic()
        if left > 0:
            next_check = asyncio.get_running_loop().call_later(left, check)
        else:
            timeout.reschedule(0)

    next_check = asyncio.get_running_loop().call_later(question.seconds, check)
    try:
        async with asyncio.timeout(None) as timeout:
            yield
    except TimeoutError:
        if not timeout.expired():
            raise
        question.has_timed_out = True
        raise OverdueError from None
    finally:
        next_check.cancel()
