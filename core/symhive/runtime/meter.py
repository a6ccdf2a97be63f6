"""Counts and logs tool calls. The counts reach the store in the background, so no call waits for that."""

import asyncio
import logging
import math
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from symhive.base.access import Caller
from symhive.base.errors import SymhiveError, UnavailableError
from symhive.store import usage
from symhive.store.client import Store
from symhive.store.usage import Series

BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 60, math.inf)  # seconds
FLUSH_SECONDS = 1

log = logging.getLogger(__name__)


class Meter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: defaultdict[Series, float] = defaultdict(float)

    @contextmanager
    def measuring(self, tool: str, caller: Caller) -> Iterator[None]:
        started, outcome = time.perf_counter(), "ok"
        try:
            yield
        except asyncio.CancelledError:
            outcome = "abandoned"
            raise
        except Exception as error:
            outcome = error.code if isinstance(error, SymhiveError) else SymhiveError.code
            raise
        finally:
            if not caller.personal:
                self._count(tool, caller, outcome, time.perf_counter() - started)

    async def totals(self) -> dict[Series, float]:
        await self._flush()
        return await self._store.call(usage.totals)

    async def keep_flushing(self) -> None:
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            await self._flush()

    def _count(self, tool: str, caller: Caller, outcome: str, seconds: float) -> None:
        self._unsaved[Series(tool, "outcome", outcome)] += 1
        self._unsaved[Series(tool, "bucket", str(BUCKETS[bisect_left(BUCKETS, seconds)]))] += 1
        self._unsaved[Series(tool, "seconds")] += seconds
        facts = {"tool": tool, "key_id": caller.key.id, "outcome": outcome, "ms": round(seconds * 1000, 1)}
        log.info("tool call", extra=facts)

    async def _flush(self) -> None:
        amounts, self._unsaved = self._unsaved, defaultdict(float)
        if amounts:
            with suppress(UnavailableError):
                await self._store.call(usage.add, amounts)
