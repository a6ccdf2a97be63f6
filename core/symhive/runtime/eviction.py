"""Keeps a server within its memory, by what the system says that the process takes.

Views share their contents and their index files, so no one view has a size, and only the whole is measured. The goal
is that nothing is dropped while all that is loaded fits. So garbage is collected before memory is judged, and the
scratch space of a heavy question is not held against the views. Python cannot hand back every byte that it frees, but
it does use those bytes again. So after an eviction, the next one waits until the process has grown anew.

Collecting stops every thread, so below the limit it waits for a moment when nobody is asking.
"""

import asyncio

from symhive.base import deadline, heap
from symhive.base.limits import MB
from symhive.base.settings import FromEnvironment
from symhive.runtime.views import Views

LOOK_SECONDS, BUSY_LOOK_SECONDS = 0.25, 0.05
QUIET_SECONDS = 1
MIN_GARBAGE_BYTES, GARBAGE_SHARE = 16 * MB, 0.1  # growth that is worth a collection in a quiet moment
MUCH_GARBAGE_BYTES = 256 * MB  # growth that is worth one on a server that is never quiet
SCRATCH_SHARE = 0.5  # of the limit, which heavy questions may take on top
SPARE_SHARE = 0.1  # of the limit, which an eviction frees beyond the excess
REGROWTH_SHARE = 0.02


class MemorySettings(FromEnvironment, frozen=True):
    view_memory_mb: float = 2048


class Evictor:
    def __init__(self, views: Views) -> None:
        self.limit = int(MemorySettings.load().view_memory_mb * MB)
        self._views = views
        self._empty = heap.used_bytes()
        self._collected = 0  # what was in use after the last collection
        self._trimmed = 0
        self._tolerated = self.limit
        self._held = 0  # views, at the last look

    @property
    def used(self) -> int:
        """In bytes, beyond what the process took before its first question."""
        return max(heap.used_bytes() - self._empty, 0)

    async def keep_within_limit(self) -> None:
        while True:
            is_busy = deadline.quiet_seconds() < LOOK_SECONDS
            await asyncio.sleep(BUSY_LOOK_SECONDS if is_busy else LOOK_SECONDS)
            if is_busy:
                heap.collect_young()
            self.look()

    def look(self) -> None:
        used = self.used
        is_working = any(each.is_heavy and not each.waits for each in deadline.under_way())
        if used > self._tolerated + is_working * self.limit * SCRATCH_SHARE:
            self._evict()
        elif self._is_time_to_collect(used, is_working):
            self._collect()
        elif deadline.quiet_seconds() and used - self._trimmed > MIN_GARBAGE_BYTES:
            heap.trim()
            self._trimmed = self.used
        self._held = max(self._held, len(self._views))

    def _is_time_to_collect(self, used: int, is_working: bool) -> bool:
        grown = used - self._collected
        if deadline.quiet_seconds() > QUIET_SECONDS:
            return grown > max(MIN_GARBAGE_BYTES, used * GARBAGE_SHARE) or len(self._views) < self._held
        return not is_working and grown > max(MUCH_GARBAGE_BYTES, self._collected)

    def _evict(self) -> None:
        self._collect()
        if self._collected > self.limit and len(self._views) > 1:
            self._views.drop_oldest(share=1 - self.limit * (1 - SPARE_SHARE) / self._collected)
            self._collect()
        # One view that is too large stays. It must not be collected over and over as it grows.
        regrowth = REGROWTH_SHARE if len(self._views) > 1 else GARBAGE_SHARE
        self._tolerated = max(self.limit, int(self._collected * (1 + regrowth)))

    def _collect(self) -> None:
        """A view and what is derived from it refer to each other, so only this frees one that was dropped."""
        heap.collect_all()
        self._collected = self._trimmed = self.used
        self._held = len(self._views)
