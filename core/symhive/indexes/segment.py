"""The indexes of a fixed list of files."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from symhive.base.lazy import Once, lazy
from symhive.base.limits import MB
from symhive.indexes.table import MAX_NUMBER, Stretch, whole
from symhive.snapshot.symbol import File

# Of source. It bounds the memory that building one takes, and lets a huge repository be indexed piece by piece.
SEGMENT_BYTES = 32 * MB


class SegmentPart(Protocol):
    """One index of a segment, as bytes. It knows each file by its number in the list."""

    NAME: str

    def __init__(self, data: Stretch) -> None: ...

    @staticmethod
    def build(files: Sequence[File]) -> bytes: ...


P = TypeVar("P", bound=SegmentPart)
T = TypeVar("T")


class Segment:
    """This one lives in memory, and builds each index when it is first needed. A `Pack` reads them from files."""

    def __init__(self, files: Sequence[File]) -> None:
        self.files = files
        self.paths = [file.path for file in files]
        self.size = sum(file.content.size for file in files)
        self.awaits_pack = False  # an indexer has been told of these files, so costly indexes are left to it
        self.scans = 0  # how often its text has been read for want of an index
        self.scanned_for: dict[str, set[int]] = {}  # by lower-case word, the files that hold it; see scans.py
        self._parts = Once()

    @lazy
    def numbers(self) -> Mapping[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    def part(self, kind: type[P]) -> P:
        return self.once(kind, partial(self._make, kind))

    def once(self, key: object, make: Callable[[], T]) -> T:
        return self._parts.get(key, make)

    def has(self, key: object) -> bool:
        """Whether that index is there, so that asking for it builds nothing."""
        return key in self._parts.made

    def _make(self, kind: type[P]) -> P:
        return kind(whole(kind.build(self.files)))


class Use(NamedTuple):
    """What one view uses of a segment."""

    segment: Segment
    files: Sequence[File | None]  # by number. `None`: the view does not use that one

    def at(self, numbers: Iterable[int]) -> Iterator[File]:
        return filter(None, map(self.files.__getitem__, numbers))

    @property
    def used(self) -> list[File]:
        return list(filter(None, self.files))


class IndexPendingError(Exception):
    """The question needs an index that is being built. It can be asked again shortly."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self.files = sum(len(each.paths) for each in segments)

    def stop_waiting(self) -> None:
        """From now on, questions build what they need of these segments themselves."""
        for each in self._segments:
            each.awaits_pack = False


def cut(files: Sequence[File]) -> list[list[File]]:
    """Into lists for one segment each. Neighbours stay together, since they tend to change together."""
    lists: list[list[File]] = []
    size = 0
    for file in sorted(files, key=lambda file: file.path):
        if not lists or size > SEGMENT_BYTES or len(lists[-1]) > MAX_NUMBER:
            lists.append([])
            size = 0
        lists[-1].append(file)
        size += file.content.size
    return lists
