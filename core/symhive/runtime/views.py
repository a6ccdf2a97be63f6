"""The views that this process holds: loaded when asked for, followed by deltas, dropped when memory is short."""

import asyncio
import gc
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import TypeVar

from redis import Redis

from symhive.base import heap
from symhive.base.limits import MB
from symhive.base.settings import FromEnvironment, Settings
from symhive.indexes.cover import Cover, cover_of
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packs import DamagedPackError, Pack
from symhive.snapshot.unread import may_hide_code
from symhive.snapshot.view import View
from symhive.store import snapshots
from symhive.store.client import Store
from symhive.store.repos import Repo
from symhive.store.stock import Stock

T = TypeVar("T")

BYTES_PER_FILE = 1000
HEAVY_SECONDS = 0.08  # work that long has left its scratch space free
UNCOLLECTED_SHARE = 0.1
MAX_NEIGHBOURS = 8


class ViewSettings(FromEnvironment, frozen=True):
    view_memory_mb: float = 2048


@dataclass
class _Slot:
    """The newest view of one repository. Questions that began earlier keep theirs."""

    created_at: float
    view: View | None = None
    trusted: bool = False  # the view's generation is one of the store's, so a delta can follow it
    listed: object = None  # the stamp of the list of packs that its cover was made from
    lock: Lock = field(default_factory=Lock)  # held while the view is replaced, and never while it is read


class Views:
    def __init__(self, store: Store, settings: Settings, reconnected: asyncio.Event) -> None:
        self._store = store
        self._reconnected = reconnected
        self._budget = ViewSettings.load().view_memory_mb * MB
        self._slots: OrderedDict[str, _Slot] = OrderedDict()  # least recently used first
        self._uncollected = 0
        self._stock = Stock(store.redis)
        self._folder = IndexFolder(settings)

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, repo: Repo) -> bool:
        return repo.id in self._slots

    @property
    def weight(self) -> int:
        """An estimate in bytes, which counts shared content once for each view."""
        return sum(map(_weight, self._slots.values()))

    async def read(self, repo: Repo, function: Callable[[View], T]) -> T:
        """Runs `function` on a thread, with a view that is at least as new as `repo`."""
        slot = self._slot(repo)
        is_new = slot.view is None
        try:
            return await self._store.call(self._read, slot, repo, function)
        finally:
            if is_new:
                self._evict()

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        for repo_id in self._slots.keys() - repos.keys():
            self._drop(repo_id)

    def _read(self, redis: Redis, slot: _Slot, repo: Repo, function: Callable[[View], T]) -> T:
        started = time.monotonic()
        while True:
            try:
                result = function(self._current(redis, slot, repo))
            except DamagedPackError:
                continue  # the next cover does without that pack
            if time.monotonic() - started > HEAVY_SECONDS:
                heap.trim()
            return result

    def _current(self, redis: Redis, slot: _Slot, repo: Repo) -> View:
        with slot.lock:
            view = slot.view
            if view is None or not slot.trusted or view.generation < repo.generation:
                view = slot.view = self._load(redis, repo, view if slot.trusted else None)
                slot.trusted = True
            cover, listed = cover_of(view), self._folder.stamp(repo.id)
            is_intact = all([pack.is_intact() for pack in cover.packs])  # noqa: C419 (each must be checked)
            if listed != slot.listed or not is_intact or not cover.uses:
                packs = self._folder.packs_for(repo.id) or self._packs_in_use(cover)
                view.index, slot.listed = Cover.of(view.files, packs, cover.uses), listed
            return view

    def _load(self, redis: Redis, repo: Repo, earlier: View | None) -> View:
        """A view that is loaded whole has no cover yet."""
        update = snapshots.update_since(redis, repo.id, earlier.generation if earlier else 0)
        unread = {path: why for path, why in update.skipped.items() if may_hide_code(path, why)}
        if earlier is None or update.whole:
            files = self._stock.files(update.entries)
            return View(repo.name, repo.source.root, update.generation, files, Cover([]), unread)
        contents = {path: self._stock.content(entry) if entry else None for path, entry in update.entries.items()}
        unread |= {path: why for path, why in earlier.unread.items() if path not in contents}
        return earlier.overlaid(contents, update.generation, unread)

    def _packs_in_use(self, cover: Cover) -> list[Pack]:
        """A new worktree has no list yet, but most of its files are in the packs of a view that is loaded."""
        views = [slot.view for slot in list(self._slots.values())[-MAX_NEIGHBOURS:] if slot.view]
        packs = [*cover.packs, *(pack for view in reversed(views) for pack in cover_of(view).packs)]
        return [pack for pack in dict.fromkeys(packs) if not pack.is_damaged]

    def _slot(self, repo: Repo) -> _Slot:
        if self._reconnected.is_set():
            # A Redis that crashed may have lost its last generations, and will use their numbers again.
            self._reconnected.clear()
            for each in self._slots.values():
                each.trusted = False
        repo_id = repo.id
        slot = self._slots.get(repo_id)
        if slot is None or slot.created_at != repo.created_at:
            slot = self._slots[repo_id] = _Slot(repo.created_at)
        self._slots.move_to_end(repo_id)
        return slot

    def _evict(self) -> None:
        """The newest view stays, whatever it weighs. A dropped one lives until its readers are done."""
        excess = self.weight - self._budget
        while excess > 0 and len(self._slots) > 1:
            excess -= self._drop(next(iter(self._slots)))

    def _drop(self, repo_id: str) -> int:
        weight = _weight(self._slots.pop(repo_id))
        # A view and what is derived from it refer to each other, so only a slow, full collection frees them.
        self._uncollected += weight
        if self._uncollected > self._budget * UNCOLLECTED_SHARE:
            self._uncollected = 0
            gc.collect()
        return weight


def _weight(slot: _Slot) -> int:
    return BYTES_PER_FILE * len(slot.view.files) if slot.view else 0
