"""Shares one interpreter between questions, so that a lookup stays quick beside heavy work.

Python runs one thread at a time. A lookup gives the interpreter up dozens of times, for each `stat` and each read from
Redis, and must then win it back from every busy thread. So heavy threads step aside by themselves, between two slices
of their work: they pause while a lookup is under way, and they take turns, so that few of them compete at once.

The invariant is that a thread only ever sleeps here, and for a bounded time. It waits for no other thread. So it may
hold any lock meanwhile without a deadlock, and no stream of lookups can starve it.
"""

import time
from collections.abc import Callable

SWITCH_SECONDS = 0.0005  # how long a thread waits for the interpreter before it demands it; Python's own is 5 ms
SLICE_SECONDS = 0.004
LANES = 2  # heavy threads that run at once. One would leave the core idle whenever that thread waits for Redis
PAUSE_SECONDS = 4 * SLICE_SECONDS  # for each heavy question, so that together they keep about a quarter of the time
MAX_PAUSE_SECONDS = 0.1
NAP_SECONDS = 0.002
IDLE_SHARE = 0.25  # If the process uses less CPU than this share of a nap, the lookup is waiting for something else.

_booked_until = 0.0


def wait_for_turn() -> None:
    """Books the next free slice. Two threads may book the same one, which does no harm."""
    global _booked_until
    now = time.monotonic()
    start = max(now, _booked_until)
    _booked_until = start + SLICE_SECONDS / LANES
    if start - now > SLICE_SECONDS / LANES:
        time.sleep(start - now)


def let_pass(has_lookups: Callable[[], bool], heavy_questions: int) -> None:
    """Pauses while lookups run, unless they are idle, as when one waits for a lock that this thread holds."""
    until = time.monotonic() + min(PAUSE_SECONDS * heavy_questions, MAX_PAUSE_SECONDS)
    while has_lookups() and time.monotonic() < until:
        worked = time.process_time()
        time.sleep(NAP_SECONDS)
        if time.process_time() - worked < NAP_SECONDS * IDLE_SHARE:
            return
