"""The views that this process holds: loaded when asked for, followed by deltas, dropped when memory is short."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import TypeVar

from redis import Redis

from symhive.base.settings import Settings
from symhive.indexes.cover import Cover, cover_of
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packs import DamagedPackError, Pack
from symhive.indexes.survey import Surveys
from symhive.indexes.survey_files import StoredSurvey
from symhive.snapshot.unread import may_hide_code
from symhive.snapshot.view import View
from symhive.store import snapshots
from symhive.store.client import Store
from symhive.store.repos import Repo
from symhive.store.stock import Stock

T = TypeVar("T")

MAX_NEIGHBOURS = 8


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
        self._slots: OrderedDict[str, _Slot] = OrderedDict()  # least recently used first
        self.stock = Stock(store.redis)
        self._folder = IndexFolder(settings)
        self.on_drop: Callable[[str], None] = lambda repo_id: None  # for what is made from a view, and keeps it alive

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, repo: Repo) -> bool:
        return repo.id in self._slots

    def loaded(self) -> set[str]:
        """The ids of their repositories."""
        return {repo_id for repo_id, slot in self._slots.items() if slot.view}

    async def read(self, repo: Repo, function: Callable[[View], T]) -> T:
        """Runs `function` on a thread, with a view that is at least as new as `repo`."""
        return await self._store.call(self._read, self._slot(repo), repo, function)

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        for repo_id in self._slots.keys() - repos.keys():
            self._drop(repo_id)

    def drop_oldest(self, share: float) -> None:
        """Drops views that hold this share of all files. The newest stays, and questions under way keep theirs."""
        sizes = {repo_id: len(slot.view.files) if slot.view else 0 for repo_id, slot in self._slots.items()}
        excess = share * sum(sizes.values())
        while excess > 0 and len(self._slots) > 1:
            excess -= sizes[oldest := next(iter(self._slots))]
            self._drop(oldest)

    def _drop(self, repo_id: str) -> None:
        del self._slots[repo_id]
        self.on_drop(repo_id)

    def _read(self, redis: Redis, slot: _Slot, repo: Repo, function: Callable[[View], T]) -> T:
        while True:
            with suppress(DamagedPackError):  # the next cover does without that pack
                return function(self._current(redis, slot, repo))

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
            surveys = view.derived(Surveys)
            surveys.stored = surveys.stored or StoredSurvey(self._folder, repo.id)
            return view

    def _load(self, redis: Redis, repo: Repo, earlier: View | None) -> View:
        """A view that is loaded whole has no cover yet."""
        update = snapshots.update_since(redis, repo.id, earlier.generation if earlier else 0)
        unread = {path: why for path, why in update.skipped.items() if may_hide_code(path, why)}
        if earlier is None or update.whole:
            files = self.stock.files(update.entries)
            return View(repo.name, repo.source.root, update.generation, files, Cover([]), unread)
        contents = {path: self.stock.content(entry) if entry else None for path, entry in update.entries.items()}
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
