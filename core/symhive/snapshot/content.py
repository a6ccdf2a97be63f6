"""One blob with its shard: shared between views, and fetched and decoded on demand.

Decoded in full, a file takes many times its size. So all that is decoded from one content lives in its `__dict__`, is
charged to one allowance for the whole process, and is forgotten at once when that needs the room. That can happen at
any moment, from any thread. Whatever a caller already holds stays valid, but asking again may give new objects, so
parts that were fetched separately must not be compared by identity.

The exception is a *note*: a small finding, such as that a file registers no handler, which stays as long as the content
does. A question that consults thousands of files after each save would otherwise decode them all again, in any
repository that is larger than the allowance.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence, Sized
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from symhive.base.allowance import Allowance, Share
from symhive.base.deadline import checkpoint
from symhive.base.lazy import lazy
from symhive.base.limits import MB
from symhive.base.text import decompress
from symhive.model.parsed.positions import Boundaries, indexes_by_name, line_starts
from symhive.model.shard import Definition, Shard, Summary, definitions_of, summary_of

T = TypeVar("T")

DECODED_BYTES = 120 * MB
# Measured averages: what any decoded file costs, and each item of a list or dictionary with what it points to.
_BYTES_PER_PART = 600
_BYTES_PER_ITEM = {"definitions": 520, "indexes_by_name": 130, "line_starts": 40}
_BYTES_PER_OTHER_ITEM = 100

# A file that counted for the whole limit would push itself out, and be decoded again for each of its symbols.
allowance = Allowance(DECODED_BYTES, largest_share=0.4)


class on_demand(Generic[T]):  # noqa: N801
    """A cached property of `Content` that may be forgotten at any time."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._bytes_per_item = _BYTES_PER_ITEM.get(compute.__name__, _BYTES_PER_OTHER_ITEM)

    def __get__(self, content: "Content", owner: type) -> T:
        checkpoint()  # any loop over many files comes by here
        value: T = content.__dict__.setdefault(self._compute.__name__, self._compute(content))
        each = 1 if isinstance(value, bytes) else self._bytes_per_item
        content.share.charge(_BYTES_PER_PART + (len(value) * each if isinstance(value, Sized) else 0))
        return value


class Origin(Protocol):
    """Where contents get their stored parts. Asking for many at once costs one round trip."""

    def blob(self, content: "Content") -> bytes: ...
    def shard(self, content: "Content") -> Shard: ...
    def blobs(self, contents: Sequence["Content"]) -> list[bytes]: ...
    def shards(self, contents: Sequence["Content"]) -> list[Shard]: ...
    def summaries(self, contents: Sequence["Content"]) -> list[Summary]: ...


class _Held(NamedTuple):
    """The origin of one content that is in no store."""

    compressed: bytes
    parsed: Shard

    def blob(self, content: "Content") -> bytes:
        return self.compressed

    def shard(self, content: "Content") -> Shard:
        return self.parsed

    def blobs(self, contents: Sequence["Content"]) -> list[bytes]:
        return [self.compressed] * len(contents)

    def shards(self, contents: Sequence["Content"]) -> list[Shard]:
        return [self.parsed] * len(contents)

    def summaries(self, contents: Sequence["Content"]) -> list[Summary]:
        return [summary_of(self.parsed)] * len(contents)


class Content:
    __slots__ = ("__dict__", "__weakref__", "blob_id", "id", "known_symbols", "language", "notes", "origin", "size")

    def __init__(self, content_id: str, blob_id: str, language: str, size: int, origin: Origin) -> None:
        self.id = content_id  # the same for contents with the same blob and the same shard
        self.blob_id = blob_id
        self.language = language  # empty for plain text
        self.size = size
        self.origin = origin
        self.known_symbols: int | None = None  # from an index, which spares fetching the shard
        self.notes: dict[Hashable, Any] = {}

    @classmethod
    def held(cls, blob_id: str, language: str, size: int, compressed: bytes, shard: Shard) -> Self:
        return cls("", blob_id, language, size, _Held(compressed, shard))

    @property
    def compressed(self) -> bytes:
        return self.origin.blob(self)

    @property
    def shard(self) -> Shard:
        return self.origin.shard(self)

    @property
    def symbols(self) -> int:
        return self.shard.symbols if self.known_symbols is None else self.known_symbols

    def summary(self) -> Summary:
        return summary_of(self.shard)

    @lazy
    def share(self) -> Share:
        return Share(allowance, self)

    @property
    def decoded_bytes(self) -> int:
        share: Share | None = self.__dict__.get("share")
        return share.size if share else 0

    def forget(self) -> None:
        self.__dict__.clear()

    @on_demand
    def source(self) -> bytes:
        return decompress(self.compressed)

    @on_demand
    def definitions(self) -> list[Definition]:
        return definitions_of(self.shard)

    @on_demand
    def qualified_names(self) -> list[str]:
        names: list[str] = []
        for each in self.definitions:
            is_nested = each.parent >= 0 and "namespace" not in self.definitions[each.parent].tags
            outer = names[each.parent] if is_nested else ""
            names.append(".".join(filter(None, (outer, each.owner, each.name))))
        return names

    @on_demand
    def local_ids(self) -> list[str]:
        """Each symbol's id without the path. Namesakes after the first get `~2`, `~3` and so on."""
        seen: dict[str, int] = {}
        ids = []
        for name, each in zip(self.qualified_names, self.definitions, strict=True):
            plain = f"{name}#{each.kind}"
            count = seen[plain] = seen.get(plain, 0) + 1
            ids.append(plain if count == 1 else f"{plain}~{count}")
        return ids

    @on_demand
    def indexes_by_name(self) -> dict[str, list[int]]:
        return indexes_by_name(self.definitions)

    @on_demand
    def _boundaries(self) -> Boundaries:
        return Boundaries(self.definitions, self.size)

    @on_demand
    def line_starts(self) -> list[int]:
        return line_starts(self.source)

    @on_demand
    def tagged(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, each in enumerate(self.definitions):
            for tag in each.tags:
                found.setdefault(tag, []).append(index)
        return found

    def derived(self, compute: Callable[["Content"], T]) -> T:
        """Keeps `compute(self)` as long as the rest that is decoded."""
        held: dict[Any, T] = self.__dict__
        try:
            return held[compute]
        except KeyError:
            pass
        value = held.setdefault(compute, compute(self))
        self.share.charge(_BYTES_PER_PART + (len(value) * _BYTES_PER_OTHER_ITEM if isinstance(value, Sized) else 0))
        return value

    def noted(self, compute: Callable[["Content"], T]) -> T:
        """Keeps `compute(self)` for good. It must be small for most files, and hold nothing that is decoded."""
        try:
            value: T = self.notes[compute]
        except KeyError:
            value = self.notes.setdefault(compute, compute(self))
        return value

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def lines(self, first: int, last: int) -> bytes:
        """The lines from `first` to `last`, both included, with their line ends."""
        starts = self.line_starts
        if first > len(starts):
            return b""
        return self.source[starts[max(first, 1) - 1] : starts[last] if last < len(starts) else None]

    def definition_at(self, offset: int) -> int:
        """The index of the innermost definition around `offset`, or -1."""
        return self._boundaries.innermost_at(offset)
