"""Finds a file's lines and definitions by offset or by name."""

from bisect import bisect_right
from io import BytesIO
from itertools import accumulate
from operator import itemgetter

from symhive.model.shard import Definition


def line_starts(source: bytes) -> list[int]:
    starts = [0, *accumulate(map(len, BytesIO(source)))]
    if source and not source.endswith(b"\n"):
        starts.pop()
    return starts


def indexes_by_name(definitions: list[Definition]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, each in enumerate(definitions):
        found.setdefault(each.name, []).append(index)
    return found


class Boundaries:
    """Finds the innermost definition at an offset, by binary search over the offsets where that changes."""

    def __init__(self, definitions: list[Definition], size: int) -> None:
        offsets, indexes, around = [0], [-1], [(size + 1, -1)]
        spans = [(each.start, each.end, at) for at, each in enumerate(definitions) if not _is_aside(each)]
        spans.sort(key=itemgetter(0))  # routes are listed last
        for start, end, index in [*spans, (size, size, -1)]:
            while around[-1][0] <= start:
                offsets.append(max(around.pop()[0], offsets[-1]))
                indexes.append(around[-1][1])
            around.append((end, index))
            offsets.append(max(start, offsets[-1]))
            indexes.append(index)
        self._offsets, self._indexes = offsets, indexes

    def innermost_at(self, offset: int) -> int:
        """The index of the innermost definition around `offset`, or -1."""
        return self._indexes[bisect_right(self._offsets, offset) - 1]


def _is_aside(definition: Definition) -> bool:
    """Whether code inside it belongs to the enclosing definition, as the call in `self.x = f()` does to the method."""
    if definition.kind == "route":
        return "inline" not in definition.tags
    return definition.kind == "field" and "assigned" in definition.tags
