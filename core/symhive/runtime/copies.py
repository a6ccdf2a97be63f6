"""Lays a caller's working copy over the view of its repository.

The goal is that a copy costs only its differences: its view shares every other file, and all index files, with the
repository's. The invariant is that the view shows the client's disk, however far the repository has moved on since the
client compared the two. A copy names the generation that it differs from, and what has changed since then is taken
back before the copy's own files are laid on top.
"""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import TypeVar

from msgspec import structs
from redis import Redis

from symhive.base.access import Caller
from symhive.indexes.cover import cover_of
from symhive.indexes.survey import Surveys
from symhive.model.registry import extractor_version
from symhive.runtime.glances import Glance
from symhive.runtime.views import Views
from symhive.snapshot.unread import may_hide_code, skip_reason
from symhive.snapshot.view import View
from symhive.store import copies, snapshots
from symhive.store.client import Store
from symhive.store.copies import Copy, Layer
from symhive.store.repos import Repo
from symhive.store.snapshots import SnapshotUpdate

T = TypeVar("T")

KEPT = 32  # how many copies' views a process keeps. Making one again takes a few hundredths of a second


@dataclass
class _Slot:
    copy: Copy
    view: View | None = None
    shown: Layer = field(default_factory=dict)  # how `view` differs from the view below it
    made_from: tuple[object, ...] = ()  # the copy, the view below, and that one's index
    lock: Lock = field(default_factory=Lock)


class Copies:
    def __init__(self, store: Store, views: Views) -> None:
        self._store, self._views = store, views
        self._slots: OrderedDict[tuple[str, str], _Slot] = OrderedDict()  # least recently used first
        views.on_drop = lambda repo_id: self._forget(lambda copy: copy.repo_id == repo_id)

    async def of(self, caller: Caller, repo: Repo) -> Copy | None:
        """The copy that the caller names, if it is of this repository and the store still has it."""
        if not (named := caller.copy) or named.repo != repo.name:
            return None
        slot = self._slots.get((caller.key.id, named.id))
        is_held = slot is not None and slot.copy.revision == named.revision
        copy = slot.copy if slot and is_held else await self.load(caller.key.id, named.id)
        is_of_it = copy and (copy.repo_id, copy.repo_created_at) == (repo.id, repo.created_at)
        return copy if copy and is_of_it and copy.revision and copy.extractor == extractor_version() else None

    async def load(self, key_id: str, copy_id: str) -> Copy | None:
        """From the store. Another server may have been sent more of the same revision, such as a ref's files."""
        if copy := await self._store.call(copies.get, key_id, copy_id):
            self._slot(copy).copy = copy
        return copy

    async def read(self, repo: Repo, copy: Copy, function: Callable[[View], T]) -> T:
        """Runs `function` on a thread, with the copy's view."""
        slot, repo = self._slot(copy), at_least(repo, copy)
        return await self._views.read(repo, lambda below: function(self._view(slot, copy, below)))

    def glance(self, copy: Copy, below: Glance) -> Glance:
        generation = below.unpacked.generation
        return below.after(_update(_differences(self._store.redis, copy, generation), generation))

    async def delete(self, key_id: str, copy_id: str) -> None:
        self._slots.pop((key_id, copy_id), None)
        await self._store.call(copies.delete, key_id, copy_id)

    async def delete_all(self, key_id: str) -> int:
        """Returns how many the key had."""
        self._forget(lambda copy: copy.key_id == key_id)
        return await self._store.call(copies.delete_all, key_id)

    def _forget(self, is_meant: Callable[[Copy], bool]) -> None:
        self._slots = OrderedDict((name, slot) for name, slot in self._slots.items() if not is_meant(slot.copy))

    def _slot(self, copy: Copy) -> _Slot:
        slot = self._slots.setdefault((copy.key_id, copy.id), _Slot(copy))
        self._slots.move_to_end((copy.key_id, copy.id))
        while len(self._slots) > KEPT:
            self._slots.popitem(last=False)
        return slot

    def _view(self, slot: _Slot, copy: Copy, below: View) -> View:
        """After a save it is made from the copy's last view, so that what was worked out there is carried over."""
        with slot.lock:
            made_from = (copy, below, below.index)
            is_same = [old is new for old, new in zip(slot.made_from, made_from, strict=False)]
            if slot.view and all(is_same):
                return slot.view
            earlier, shown = (slot.view, slot.shown) if slot.view and all(is_same[1:]) else (below, {})
            layer = _differences(self._store.redis, copy, below.generation)
            update = _update(layer, below.generation)
            restored = {path: below.files.get(path) for path in shown.keys() - layer.keys()}
            contents = {path: file.content if file else None for path, file in restored.items()}
            for path, entry in update.entries.items():
                contents[path] = self._views.stock.content(entry) if entry else None
            unread = {path: why for path, why in below.unread.items() if path not in layer}
            unread |= {path: why for path, why in update.skipped.items() if may_hide_code(path, why)}
            view = earlier.overlaid(contents, below.generation, unread)
            view.root, view.folder = "", copy.folder  # none of its files is on this machine
            _await_no_indexer(view, below)
            slot.view, slot.shown, slot.made_from = view, layer, made_from
            return view


def at_least(repo: Repo, copy: Copy) -> Repo:
    """This server may not have heard yet of the generation that the client was told of."""
    return structs.replace(repo, generation=max(repo.generation, copy.generation))


def _await_no_indexer(view: View, below: View) -> None:
    """No indexer hears of a copy's own files, so a question would wait in vain for their pack or their survey."""
    if below.derived(Surveys).is_small:  # the repository itself has no survey
        view.derived(Surveys).is_awaited = False
    shared = {id(use.segment) for use in cover_of(below).uses}
    for use in cover_of(view).uses:
        if id(use.segment) not in shared:
            use.segment.awaits_pack = False


def _differences(redis: Redis, copy: Copy, generation: int) -> Layer:
    """How the client's disk differs from the snapshot of this generation.

    Later changes are taken back too. That is harmless, since it gives those files the content that they have anyway.
    """
    since = snapshots.entries_before(redis, copy.repo_id, copy.generation) if generation > copy.generation else {}
    return since | copy.files


def _update(layer: Layer, generation: int) -> SnapshotUpdate:
    entries = {path: entry if entry and entry.blob_id else None for path, entry in layer.items()}
    skipped = {path: skip_reason(path, entry.skipped) for path, entry in layer.items() if entry and entry.skipped}
    return SnapshotUpdate(generation, entries, False, skipped)
