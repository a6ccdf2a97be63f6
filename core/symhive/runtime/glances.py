"""Looks into a repository without loading its view, so that one question can reach a thousand of them.

A view holds objects for each of its files, and keeps all that questions work out. A *glance* holds only the packs that
index a repository, a byte for each of their files that says whether the repository still has it, and the few files that
are in no pack. From that it makes, in microseconds, a view that creates a file when it is touched and is then thrown
away.

The invariant is the cover's: each file of the glance's generation is used from exactly one segment. It is established
against the snapshot in the store, and never taken from the indexer's word. So a glance gives the same answers as a
loaded view, also after a save, for a repository that has no packs, and while the indexer is behind.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, NamedTuple, TypeVar

from symhive.base.lazy import lazy
from symhive.base.limits import MB
from symhive.base.settings import Settings
from symhive.indexes.cover import Cover, cover_of
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packs import DamagedPackError, Pack
from symhive.indexes.segment import Segment, Use
from symhive.indexes.shelves import fold
from symhive.snapshot.components import Components
from symhive.snapshot.symbol import File
from symhive.snapshot.unread import may_hide_code
from symhive.snapshot.view import View
from symhive.store import snapshots
from symhive.store.client import Store
from symhive.store.contents import Entry
from symhive.store.repos import Repo
from symhive.store.snapshots import SnapshotUpdate
from symhive.store.stock import Stock

T = TypeVar("T")

KEPT_BYTES = 16 * MB  # of fetched blobs, and as much again of shards


class _Packed(NamedTuple):
    pack: Pack
    used: bytes  # for each of its files, whether the repository has it

    def without(self, paths: Mapping[str, object]) -> "_Packed":
        used = bytearray(self.used)
        for path in paths.keys() & self.pack.numbers.keys():
            used[self.pack.numbers[path]] = False
        return _Packed(self.pack, bytes(used))


class _PackFiles(Sequence[File | None]):
    """A pack's files by number, each made when it is first asked for."""

    def __init__(self, packed: _Packed, stock: Stock) -> None:
        self.pack, self.used = packed
        self._stock = stock
        self._made: dict[int, File] = {}

    def __len__(self) -> int:
        return len(self.used)

    def __getitem__(self, number: Any) -> Any:
        if not self.used[number]:
            return None
        if number not in self._made:
            listed = self.pack.listed
            content = self._stock.content(Entry.of_content(listed.content_ids[number], listed.sizes[number]))
            content.known_symbols = listed.symbols[number]
            self._made[number] = File(listed.paths[number], content)
        return self._made[number]


class _Files(Mapping[str, File]):
    """The same files by path, with those that are in no pack."""

    def __init__(self, packed: Sequence[_PackFiles], unpacked: Mapping[str, File]) -> None:
        self._packed, self._unpacked = packed, unpacked

    def __len__(self) -> int:
        return len(self._unpacked) + sum(each.used.count(True) for each in self._packed)

    def __iter__(self) -> Iterator[str]:
        return chain(self._unpacked, *(compress(each.pack.paths, each.used) for each in self._packed))

    def __getitem__(self, path: str) -> File:
        for each in self._packed:
            file: File | None = None if (number := each.pack.numbers.get(path)) is None else each[number]
            if file:
                return file
        return self._unpacked[path]


@dataclass
class Glance:
    created_at: float
    listed: object  # the stamp of the list of packs that it was made from
    packed: Sequence[_Packed]
    unpacked: View  # of the files that are in no pack
    stock: Stock

    def view(self) -> View:
        """A new one each time, so that nothing that a question works out is kept."""
        rest, numbered = self.unpacked, [_PackFiles(each, self.stock) for each in self.packed]
        cover = Cover([*(Use(each.pack, each) for each in numbered), *cover_of(rest).uses], has_indexer=True)
        return View(rest.repo, rest.root, rest.generation, _Files(numbered, rest.files), cover, rest.unread)

    @lazy
    def segments(self) -> list[Segment]:
        """They may index more files than the repository has, so they can prove only that something is not there."""
        return [*(each.pack for each in self.packed), *(use.segment for use in cover_of(self.unpacked).uses)]

    @lazy
    def components(self) -> list[str]:
        """Folded. These are the only names that are in no table, since they come from paths."""
        return list({fold(name) for name in Components(self.view()).names.values()})

    def after(self, update: SnapshotUpdate) -> "Glance":
        contents = {path: self.stock.content(entry) if entry else None for path, entry in update.entries.items()}
        unread = {path: why for path, why in self.unpacked.unread.items() if path not in contents} | _unread(update)
        unpacked = self.unpacked.overlaid(contents, update.generation, unread)
        packed = [each.without(contents) for each in self.packed]
        return Glance(self.created_at, self.listed, packed, unpacked, self.stock)


class Glances:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._glances: dict[str, Glance] = {}  # by the repository's id
        self._stock = Stock(store.redis, KEPT_BYTES)
        # Packs of its own, since those of the views keep their word indexes open, and with each a thread.
        self._folder = IndexFolder(settings)

    async def read(self, repo: Repo, function: Callable[[View], T]) -> T:
        """As `Views.read` does, but nothing is loaded or kept."""
        return await self._store.call(lambda _: self.look(repo, lambda glance: function(glance.view())))

    def look(self, repo: Repo, function: Callable[[Glance], T]) -> T:
        """Runs `function` with a glance that is at least as new as `repo`. It may wait for Redis."""
        while True:
            try:
                return function(self._current(repo))
            except DamagedPackError:
                continue  # the next glance does without that pack

    async def follow_store(self) -> None:
        """A Redis that crashed may have lost its last generations, and will use their numbers again."""
        with self._store.news("reconnected") as reconnected:
            while await reconnected.wait():
                reconnected.clear()
                self._glances = {}

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        for repo_id in self._glances.copy().keys() - repos.keys():
            self._glances.pop(repo_id, None)

    def _current(self, repo: Repo) -> Glance:
        """Two threads may both make one. Either is right, so no lock is taken."""
        glances, repo_id = self._glances, repo.id
        held = glances.get(repo_id)
        is_sound = held is not None and self._is_sound(held, repo)
        if held and is_sound and held.unpacked.generation >= repo.generation:
            return held
        update = snapshots.update_since(
            self._store.redis, repo_id, held.unpacked.generation if held and is_sound else 0
        )
        glance = glances[repo_id] = held.after(update) if held and not update.whole else self._made(repo, update)
        return glance

    def _is_sound(self, glance: Glance, repo: Repo) -> bool:
        """Whether it is of this repository, its packs are undamaged, and no new pack could serve it."""
        if glance.created_at != repo.created_at or not all(each.pack.is_intact() for each in glance.packed):
            return False
        return not glance.unpacked.files or glance.listed == self._folder.stamp(repo.id)

    def _made(self, repo: Repo, update: SnapshotUpdate) -> Glance:
        listed = self._folder.stamp(repo.id)
        left = {path: entry.content_id for path, entry in update.entries.items() if entry}
        packed = [_Packed(pack, used) for pack in self._folder.packs_for(repo.id) if any(used := pack.take_ids(left))]
        files = self._stock.files({path: update.entries[path] for path in left})
        unpacked = View(repo.name, repo.source.root, update.generation, files, Cover.of(files, ()), _unread(update))
        return Glance(repo.created_at, listed, packed, unpacked, self._stock)


def _unread(update: SnapshotUpdate) -> dict[str, str]:
    return {path: why for path, why in update.skipped.items() if may_hide_code(path, why)}
