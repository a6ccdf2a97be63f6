"""Which files a file takes in, directly or not."""

from collections.abc import Callable, Sequence
from itertools import count


class Inclusions:
    """A C file can include thousands of headers, so each set of them is kept as the bits of a number."""

    def __init__(self, direct: Callable[[str], Sequence[str]]) -> None:
        self._direct = direct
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
        bits, pending, seen = 0, [path], {path}
        for each in pending:
            if each in self._closures:
                bits |= self._closures[each]
                continue
            for included in set(self._direct(each)) - seen:
                if included not in self._positions:
                    self._positions.setdefault(included, next(self._unused_positions))
                bits |= 1 << self._positions[included]
                seen.add(included)
                pending.append(included)
        self._closures[path] = bits
