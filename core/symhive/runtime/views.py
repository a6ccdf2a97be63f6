"""The views that this process holds: loaded when asked for, moved by deltas, dropped when memory is short."""

import asyncio
import gc
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar
from weakref import WeakValueDictionary

from redis import Redis

from symhive.base import heap
from symhive.base.limits import MB
from symhive.base.settings import FromEnvironment
from symhive.snapshot.content import Content
from symhive.snapshot.unread import may_hide_code
from symhive.snapshot.view import View
from symhive.store import snapshots
from symhive.store.client import Store
from symhive.store.repos import Repo

T = TypeVar("T")

# What a view and the indexes derived from it take, beyond the stored bytes.
BYTES_PER_FILE = 5000
BYTES_PER_SYMBOL = 2000
HEAVY_SECONDS = 0.08  # work that long has built an index, and left its scratch space free
UNCOLLECTED_SHARE = 0.1


class ViewSettings(FromEnvironment, frozen=True):
    view_memory_mb: float = 2048


@dataclass
class _Slot:
    view: View
    created_at: float
    weight: int = 0
    trusted: bool = False  # the view's generation is one of the store's, so a delta can move it
    # Callers queue here rather than on the view's lock, so that a busy view occupies one thread.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Views:
    def __init__(self, store: Store, reconnected: asyncio.Event) -> None:
        self._store = store
        self._reconnected = reconnected
        self._budget = ViewSettings.load().view_memory_mb * MB
        self._slots: OrderedDict[str, _Slot] = OrderedDict()  # least recently used first
        self._uncollected = 0
        self._contents: WeakValueDictionary[str, Content] = WeakValueDictionary()

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, repo: Repo) -> bool:
        return repo.id in self._slots

    @property
    def weight(self) -> int:
        """An estimate in bytes, which counts shared content once for each view."""
        return sum(slot.weight for slot in self._slots.values())

    async def read(self, repo: Repo, function: Callable[[View], T]) -> T:
        """Runs `function` on a thread, under the lock of a view that is at least as new as `repo`."""
        slot = self._slot(repo)

        def locked(redis: Redis) -> T:
            with slot.view.lock:
                if not slot.trusted or slot.view.generation < repo.generation:
                    self._advance(redis, slot, repo)
                started = time.monotonic()
                result = function(slot.view)
            if time.monotonic() - started > HEAVY_SECONDS:
                heap.trim()
            return result

        async with slot.turn:
            before = slot.weight
            try:
                return await self._store.call(locked)
            finally:
                if slot.weight > before:
                    self._evict()

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        for repo_id in self._slots.keys() - repos.keys():
            self._drop(repo_id)

    def _slot(self, repo: Repo) -> _Slot:
        if self._reconnected.is_set():
            # A Redis that crashed may have lost its last generations, and will use their numbers again.
            self._reconnected.clear()
            for each in self._slots.values():
                each.trusted = False
        repo_id = repo.id
        slot = self._slots.get(repo_id)
        if slot is None or slot.created_at != repo.created_at:
            slot = self._slots[repo_id] = _Slot(View(repo.name, repo.source.root), repo.created_at)
        self._slots.move_to_end(repo_id)
        return slot

    def _advance(self, redis: Redis, slot: _Slot, repo: Repo) -> None:
        view = slot.view
        update = snapshots.update_since(redis, repo.id, view.generation if slot.trusted else 0)
        contents = snapshots.load_contents(redis, update.entries, self._contents)
        if update.whole:
            contents = dict.fromkeys(view.files) | contents
        replaced = _weight(view.files[path].content for path in contents if path in view.files)
        view.apply(contents, update.generation)
        for path in list(view.unread) if update.whole else contents:
            view.unread.pop(path, None)
        view.unread.update((path, why) for path, why in update.skipped.items() if may_hide_code(path, why))
        slot.weight += _weight(filter(None, contents.values())) - replaced
        slot.trusted = True

    def _evict(self) -> None:
        """The newest view stays, whatever it weighs. A dropped one lives until its readers are done."""
        excess = self.weight - self._budget
        while excess > 0 and len(self._slots) > 1:
            excess -= self._drop(next(iter(self._slots)))

    def _drop(self, repo_id: str) -> int:
        weight = self._slots.pop(repo_id).weight
        # A view and its indexes refer to each other, so only a full collection frees them, and that is slow.
        self._uncollected += weight
        if self._uncollected > self._budget * UNCOLLECTED_SHARE:
            self._uncollected = 0
            gc.collect()
        return weight


def _weight(contents: Iterable[Content]) -> int:
    return sum(
        BYTES_PER_FILE + BYTES_PER_SYMBOL * each.shard.symbols + len(each.compressed) + len(each.shard.syntax)
        for each in contents
    )
