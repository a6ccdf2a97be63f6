"""Decides which packs a repository should have, writes the missing ones, and deletes those that none needs."""

import errno
import shutil
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from symhive.base.forking import side_by_side
from symhive.base.limits import KB, MB
from symhive.indexes import word_index
from symhive.indexes.folder import IndexFolder
from symhive.indexes.names import NameTables
from symhive.indexes.packs import Pack, pack_name, seal
from symhive.indexes.segment import SEGMENT_BYTES, cut
from symhive.indexes.shelves import Shelves
from symhive.indexes.text import TextTable
from symhive.snapshot.symbol import File

# A server indexes this much in memory within a few hundredths of a second, so less is not worth a pack.
MIN_PACKED_BYTES = 192 * KB
MIN_SHARED_BYTES = 2 * MB  # a larger pack is worth a second process
MIN_USED_SHARE = 0.5  # of a pack's bytes; below that, searching it is mostly waste
SAMPLES = 64  # files of each pack, by which a new repository finds the packs that it can share
RESERVED_BYTES = 256 * MB  # of the disk, for the store, which matters more than any cache
UNUSED_SECONDS = 60  # a server may have read a pack's name just before it left the list


class Packer:
    """One at a time may work in a folder."""

    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self._sampled: dict[str, set[int]] = {}  # by pack
        self._packs_by_sample: dict[int, set[str]] = {}
        self._unused_since: dict[str, float] = {}
        for each in (folder.packs, folder.lists):
            each.mkdir(parents=True, exist_ok=True, mode=0o700)
        for each in folder.path.parent.iterdir():
            if each != folder.path and time.time() - each.stat().st_mtime > UNUSED_SECONDS:  # of another version
                shutil.rmtree(each, ignore_errors=True)
        for each in folder.packs.iterdir():
            self._sample(folder.pack(each.name))

    def pack(self, repo_id: str, files: Mapping[str, File]) -> Iterator[None]:
        """Yields between the packs that it writes, so that other repositories can have a turn.

        It does not yield after the last, or a thousand repositories that are due at once would all stay in memory.
        """
        kept, left = self._shared(repo_id, files)
        if sum(file.content.size for file in left.values()) < MIN_PACKED_BYTES:
            self._list(repo_id, list(kept))
            return
        names = list(kept)
        # Merging the packs that are no larger than what is new keeps their number logarithmic.
        merged, size = list(left.values()), sum(file.content.size for file in left.values())
        for name, used in sorted(kept.items(), key=lambda item: _size(item[1])):
            if _size(used) > 2 * size or size + _size(used) > SEGMENT_BYTES:
                break
            merged, size = merged + used, size + _size(used)
            del kept[name]
        self._list(repo_id, names)
        written: list[str] = []
        for listed in cut(merged):
            if written:
                self._list(repo_id, [*written, *names])
                yield
            written.append(self._write(listed))
        self._list(repo_id, [*kept, *written])

    def collect(self, repo_ids: Collection[str]) -> None:
        """Forgets all other repositories, and deletes the packs that no list has named for a while."""
        used: set[str] = set()
        for each in self._folder.lists.iterdir():
            if each.name in repo_ids:
                used.update(self._folder.names_for(each.name))
            else:
                each.unlink()
        now, unused = time.monotonic(), [each.name for each in self._folder.packs.iterdir() if each.name not in used]
        self._unused_since = {name: self._unused_since.get(name, now) for name in unused}
        for name, since in self._unused_since.items():
            if now - since >= UNUSED_SECONDS:
                shutil.rmtree(self._folder.packs / name, ignore_errors=True)
                for sample in self._sampled.pop(name, ()):
                    self._packs_by_sample[sample].discard(name)
                    if not self._packs_by_sample[sample]:
                        del self._packs_by_sample[sample]

    def _shared(self, repo_id: str, files: Mapping[str, File]) -> tuple[dict[str, list[File]], dict[str, File]]:
        """The packs that are worth using, each with the files that it covers, and the files that are left."""
        samples = (self._packs_by_sample.get(hash((path, file.content.id)), ()) for path, file in files.items())
        votes = Counter(name for names in samples for name in names)
        likely = [name for name, count in votes.most_common() if 4 * count >= len(self._sampled[name])]
        kept, left = {}, dict(files)
        for name in dict.fromkeys([*self._folder.names_for(repo_id), *likely]):
            if (pack := self._folder.pack(name)) and pack.is_whole():
                used = list(filter(None, pack.take(left)))
                if used and _size(used) >= MIN_USED_SHARE * pack.size:
                    kept[name] = used
                else:
                    left.update((file.path, file) for file in used)
        return kept, left

    def _list(self, repo_id: str, names: list[str]) -> None:
        if names != self._folder.names_for(repo_id) or not self._folder.stamp(repo_id)[0]:
            self._folder.set_names(repo_id, names)

    def _write(self, files: Sequence[File]) -> str:
        self.add(name := pack_name(files), _size(files), lambda folder: write_pack(folder, files))
        return name

    def add(self, name: str, size: int, write: Callable[[Path], None]) -> None:
        """Has `write` make the folder of a pack of about `size` bytes, unless that pack is there already."""
        scratch = self._folder.path / "scratch"
        if not ((pack := self._folder.pack(name)) and pack.is_whole()):
            shutil.rmtree(scratch, ignore_errors=True)
            if shutil.disk_usage(self._folder.path).free < RESERVED_BYTES + size:
                raise OSError(errno.ENOSPC, "Too little room is left", str(self._folder.path))
            try:
                write(scratch)
                scratch.rename(self._folder.packs / name)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
            self._sample(self._folder.pack(name))

    def _sample(self, pack: Pack | None) -> None:
        if pack is not None:
            pairs = list(zip(pack.paths, pack.listed.content_ids, strict=True))
            samples = self._sampled[pack.folder.name] = set(map(hash, pairs[:: max(len(pairs) // SAMPLES, 1)]))
            for sample in samples:
                self._packs_by_sample.setdefault(sample, set()).add(pack.folder.name)


def write_pack(folder: Path, files: Sequence[File]) -> None:
    (folder / word_index.FOLDER).mkdir(parents=True)
    tables = partial(_write_tables, folder, files)
    words = partial(word_index.write, files, folder / word_index.FOLDER)
    if _size(files) > MIN_SHARED_BYTES:
        side_by_side(tables, words)
    else:
        tables()
        words()
    seal(folder, files)


def _write_tables(folder: Path, files: Sequence[File]) -> None:
    for kind in (NameTables, Shelves, TextTable):
        (folder / kind.NAME).write_bytes(kind.build(files))


def _size(files: Sequence[File]) -> int:
    return sum(file.content.size for file in files)
