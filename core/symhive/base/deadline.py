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

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from symhive.base.errors import SymhiveError

T = TypeVar("T")

LOOK_SECONDS = 0.002  # how often a checkpoint does more than read the clock
GRACE_SECONDS = 10  # after its time is up, for a question to finish its step and word what it has


class AbandonedError(BaseException):
    """The caller has left. Like a cancellation, it passes `except Exception`."""


class OverdueError(SymhiveError):
    """The time is up, and the work has nothing partial to give."""

    code = "timeout"
    status = 504


class Question:
    def __init__(self, seconds: float) -> None:
        now = time.monotonic()
        self.seconds = seconds
        self.due_at = now + seconds
        self.next_look = now
        self.is_abandoned = False
        self.was_cut_short = False  # some loop was told that the time is up

    def look(self, now: float) -> None:
        if self.is_abandoned:
            raise AbandonedError
        if now > self.due_at + GRACE_SECONDS:
            raise OverdueError(f"There was no answer within {self.seconds:g} s.")
        self.next_look = now + LOOK_SECONDS


_current: ContextVar[Question | None] = ContextVar("question", default=None)


@contextmanager
def asking(question: Question) -> Iterator[Question]:
    """Work inside the block belongs to `question`. What still runs on a thread afterwards stops."""
    token = _current.set(question)
    try:
        yield question
    finally:
        question.is_abandoned = True
        _current.reset(token)


def checkpoint() -> None:
    """Raises if the caller has left or the question is long overdue. May pause, so that lookups go first."""
    question = _current.get()
    if question is not None and (now := time.monotonic()) >= question.next_look:
        question.look(now)


def time_is_up() -> bool:
    """A checkpoint that also tells a loop to stop and give what it has.

    Once it has returned True, the answer gets a note that it is incomplete. So ask only while there is work left.
    """
    question = _current.get()
    if question is None:
        return False
    if (now := time.monotonic()) >= question.next_look:
        question.look(now)
    if now < question.due_at:
        return False
    question.was_cut_short = True
    return True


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
