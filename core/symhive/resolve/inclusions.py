"""Which files a file takes in, directly or not."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import count


class Inclusions:
    """A C file can include thousands of headers, so each set of them is kept as the bits of a number."""

    def __init__(self, direct: Callable[[str], Sequence[str]], fetch: Callable[[set[str]], object]) -> None:
        """`fetch` is told of the files that `direct` is about to be asked about for the first time."""
        self._direct = cache(direct)
        self._fetch = fetch
        self._positions: dict[str, int] = {}
        self._unused_positions = count()  # hands no position to two threads
        self._closures: dict[str, int] = {}

    def includes(self, path: str, other: str) -> bool:
        if path not in self._closures:
            for each in self._direct(path):  # headers first, since many files share them
                self._close(each)
            self._close(path)
        return other in self._positions and bool(self._closures[path] >> self._positions[other] & 1)

    def _close(self, path: str) -> None:
        bits, level, seen = 0, {path}, {path}
        while level:
            following: set[str] = set()
            for each in level:
                if each in self._closures:
                    bits |= self._closures[each]
                else:
                    following.update(self._direct(each))
            level = following - seen
            seen |= level
            self._fetch(unmet := {each for each in level if each not in self._positions})
            for each in unmet:
                self._positions.setdefault(each, next(self._unused_positions))
            bits |= sum(1 << self._positions[each] for each in level)
        self._closures[path] = bits
