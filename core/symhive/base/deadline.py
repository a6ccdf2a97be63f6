"""Lets long work stop when nobody waits for it any more, and step aside for quick questions.

Each tool call is a `Question`, kept in a context variable, which follows the call onto its threads. A loop that may
run long calls one of two functions in each round. Both cost about as much as an empty call, and do nothing outside a
question (in a worker, say):

    for file in files:                      for file in files:
        checkpoint()                            if time_is_up():
        index[file] = ...                           break  # and count in the answer what was left out
                                                rows += ...

Use `time_is_up` where the answer is useful without the rest, and `checkpoint` everywhere else. The invariant is that
nothing partial outlives its question: a result that was cut short is never cached, and code that calls either function
must leave shared state whole if it raises.

A test gives its code no time at all with `with asking(Question(0)): ...`.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from threading import Lock, get_ident
from typing import ParamSpec, TypeVar

from symhive.base import turns
from symhive.base.errors import SymhiveError

P = ParamSpec("P")
T = TypeVar("T")

GRACE_SECONDS = 8  # after its time is up, for a question to finish its step and word what it has
# A question counts as a lookup until it has computed for this long, or has been under way for this long.
LOOKUP_CPU_SECONDS, LOOKUP_SECONDS = 0.025, 0.25
LOCK_POLL_SECONDS = 0.25


class AbandonedError(BaseException):
    """The caller has left. Like a cancellation, it passes `except Exception`."""


class OverdueError(SymhiveError):
    """The time is up, and the work has nothing partial to give. The dispatcher words it."""

    code = "timeout"
    status = 504


class Question:
    def __init__(self, seconds: float, *, may_be_partial: bool = True, usual_cpu_seconds: float = 0) -> None:
        self.seconds = seconds
        self.may_be_partial = may_be_partial  # an edit must never be
        self.usual_cpu_seconds = usual_cpu_seconds  # of others like it
        self.is_heavy = usual_cpu_seconds > LOOKUP_CPU_SECONDS
        self.asked_at = self.next_look = time.monotonic()
        self.due_at = self.asked_at + seconds
        self.waits = 0  # for jobs, which the deadline does not cut short
        self.cpu_seconds = 0.0
        self.has_ended = False
        self.has_timed_out = False
        self.was_cut_short = False  # some loop was told that the time is up
        self._counted: dict[int, float] = {}  # for each of its threads, the CPU time up to which it is counted

    @property
    def fails_at(self) -> float:
        return math.inf if self.waits else self.due_at + GRACE_SECONDS

    def is_lookup(self, now: float) -> bool:
        return not (self.is_heavy or self.waits) and now - self.asked_at < LOOKUP_SECONDS

    def look(self) -> None:
        """What a checkpoint does once in each slice of time."""
        self._stop_if_unwanted()
        self._count_cpu()
        if self.is_heavy:
            turns.wait_for_turn()
            turns.let_pass(_has_lookups, sum(each.is_heavy and not each.waits for each in under_way()))
        self.next_look = time.monotonic() + turns.SLICE_SECONDS

    def run_counted(self, work: Callable[[], T]) -> T:
        self._counted[get_ident()] = time.thread_time()
        try:
            return work()
        finally:
            self._count_cpu()
            del self._counted[get_ident()]

    def _count_cpu(self) -> None:
        if (counted := self._counted.get(get_ident())) is not None:
            self._counted[get_ident()] = now = time.thread_time()
            self.cpu_seconds += now - counted
            self.is_heavy |= self.cpu_seconds > LOOKUP_CPU_SECONDS

    def _stop_if_unwanted(self) -> None:
        # Shared work outlives a timeout, or a question that needs a long build could never be answered.
        is_shared = _is_shared.get()
        if self.has_ended and not (is_shared and self.has_timed_out):
            raise AbandonedError
        if not is_shared and time.monotonic() > self.fails_at:
            raise OverdueError


_current: ContextVar[Question | None] = ContextVar("question", default=None)
_is_shared = ContextVar("is_shared", default=False)
_under_way: set[Question] = set()
_last_ended_at = 0.0


def current() -> Question | None:
    return _current.get()


def under_way() -> list[Question]:
    """In this process."""
    return list(_under_way)


def quiet_seconds() -> float:
    """Since this process last worked on a question."""
    return 0 if any(not each.waits for each in under_way()) else time.monotonic() - _last_ended_at


def _has_lookups() -> bool:
    now = time.monotonic()
    return any(each.is_lookup(now) for each in under_way())


class CountingThreads(ThreadPoolExecutor):
    """Counts each piece of work against the question that sent it, which is how heavy questions are known."""

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        work, question = partial(function, *args, **kwargs), current()
        return super().submit(question.run_counted, work) if question else super().submit(work)


@contextmanager
def asking(question: Question) -> Iterator[Question]:
    """Work inside the block belongs to `question`. What still runs on a thread afterwards stops."""
    global _last_ended_at
    token = _current.set(question)
    _under_way.add(question)
    try:
        yield question
    finally:
        question.has_ended, _last_ended_at = True, time.monotonic()
        _under_way.discard(question)
        _current.reset(token)


@contextmanager
def waiting_for_job() -> Iterator[None]:
    """The wait has limits of its own, or reports progress. The question's time starts anew after it."""
    question = current() or Question(0)
    question.waits += 1
    try:
        yield
    finally:
        question.due_at = time.monotonic() + question.seconds
        question.waits -= 1


@contextmanager
def shared_work(lock: Lock) -> Iterator[None]:
    """Holds `lock` to make something that other questions will use too, and that is therefore never cut short."""
    while not lock.acquire(timeout=LOCK_POLL_SECONDS):
        checkpoint()
    token = _is_shared.set(True)
    try:
        yield
    finally:
        _is_shared.reset(token)
        lock.release()


def checkpoint() -> None:
    """Raises if the caller has left or the question is long overdue. May pause, so that lookups go first."""
    question = _current.get()
    if question is not None and time.monotonic() >= question.next_look:
        question.look()


def time_is_up() -> bool:
    """A checkpoint that also tells a loop to stop and give what it has.

    Once it has returned True, the answer gets a note that it is incomplete. So ask only while there is work left.
    """
    question = _current.get()
    if question is None:
        return False
    if (now := time.monotonic()) >= question.next_look:
        question.look()
    if now < question.due_at or not question.may_be_partial or _is_shared.get():
        return False
    question.was_cut_short = True
    return True


def was_cut_short() -> bool:
    """Whether some loop of this question has stopped early, so that what rests on it is partial."""
    question = _current.get()
    return question is not None and question.was_cut_short


def in_time(items: Iterable[T]) -> Iterator[T]:
    """The items, until the time is up."""
    for item in items:
        if time_is_up():
            return
        yield item


def checked(items: Iterable[T]) -> Iterator[T]:
    """All the items, with a checkpoint before each."""
    for item in items:
        checkpoint()
        yield item
