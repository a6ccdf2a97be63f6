"""A table from words to lists of small numbers, laid out in bytes so that it is read where it lies.

It is the same whether its bytes were just built or are a mapped file, and opening it costs nothing. tantivy, which
ranks words, is no fit here: each of its open indexes keeps a thread, and a server may hold a thousand of these.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from mmap import mmap
from typing import NamedTuple
from zlib import crc32

import msgspec

Buffer = bytes | mmap

MAX_NUMBER = 2**16 - 1
_ALIGNMENT = 8
_PLACE_BITS = 32


class Stretch(NamedTuple):
    """A stretch of a buffer. Offsets count from its start."""

    buffer: Buffer
    start: int
    end: int

    def read(self, start: int = 0, end: int | None = None) -> bytes:
        return self.buffer[self.start + start : self.end if end is None else self.start + end]

    def find(self, sought: bytes, start: int = 0) -> int:
        at = self.buffer.find(sought, self.start + start, self.end)
        return at - self.start if at >= 0 else -1

    def numbers(self, code: str) -> Sequence[int]:
        return memoryview(self.buffer)[self.start : self.end].cast(code)  # type: ignore[call-overload, no-any-return]


def joined(sections: Mapping[str, bytes]) -> bytes:
    """Named sections in one buffer, followed by the list of them and that list's length."""
    padded = [each + bytes(-len(each) % _ALIGNMENT) for each in sections.values()]
    starts = accumulate(map(len, padded), initial=0)
    places = {name: (start, start + len(sections[name])) for name, start in zip(sections, starts, strict=False)}
    listed = msgspec.msgpack.encode(places)
    return b"".join([*padded, listed, len(listed).to_bytes(4)])


def whole(buffer: Buffer) -> Stretch:
    return Stretch(buffer, 0, len(buffer))


def sections_of(data: Stretch) -> dict[str, Stretch]:
    buffer, start, end = data
    listed = buffer[end - 4 - int.from_bytes(buffer[end - 4 : end]) : end - 4]
    places: dict[str, tuple[int, int]] = msgspec.msgpack.decode(listed)
    return {name: Stretch(buffer, start + first, start + last) for name, (first, last) in places.items()}


def inverted(held: Iterable[Iterable[bytes]]) -> dict[bytes, list[int]]:
    """From the distinct words of each item to the items of each word."""
    holders: dict[bytes, list[int]] = defaultdict(list)
    for number, words in enumerate(held):
        for word in words:
            holders[word].append(number)
    return holders


class WordTable:
    """The words lie in one text, each between spaces, so that one scan finds any part of any word."""

    def __init__(self, data: Stretch) -> None:
        sections = sections_of(data)
        self.words = sections["words"]
        self._starts = sections["starts"].numbers("I")  # of the space before each word, and of the last space
        self._hashes = sections["hashes"].numbers("Q")  # sorted; each has its word's place in its low bits
        self._numbers = sections["numbers"].numbers("H")
        self._firsts = sections["firsts"].numbers("I")  # where each word's numbers begin
        self.extras = sections

    @staticmethod
    def build(holders: Mapping[bytes, Sequence[int]], **extras: bytes) -> bytes:
        hashes = sorted([crc32(word) << _PLACE_BITS | place for place, word in enumerate(holders)])
        return joined(
            {
                "words": b" ".join([b"", *holders, b""]),
                "starts": array("I", accumulate([len(word) + 1 for word in holders], initial=0)).tobytes(),
                "hashes": array("Q", hashes).tobytes(),
                "numbers": array("H", chain.from_iterable(holders.values())).tobytes(),
                "firsts": array("I", accumulate(map(len, holders.values()), initial=0)).tobytes(),
                **extras,
            }
        )

    def __getitem__(self, word: bytes) -> Sequence[int]:
        hashes, wanted = self._hashes, crc32(word)
        at = bisect_left(hashes, wanted << _PLACE_BITS)
        while at < len(hashes) and hashes[at] >> _PLACE_BITS == wanted:
            if self.word(place := hashes[at] & (1 << _PLACE_BITS) - 1) == word:
                return self.numbers(place)
            at += 1
        return ()

    def word(self, place: int) -> bytes:
        return self.words.read(self._starts[place] + 1, self._starts[place + 1])

    def numbers(self, place: int) -> Sequence[int]:
        return self._numbers[self._firsts[place] : self._firsts[place + 1]]

    def places_holding(self, part: bytes, words: Stretch) -> Iterator[int]:
        """`words` is the table's own text, or one of the same shape. A space in `part` marks a word's edge."""
        buffer, start, end = words
        starts, at = self._starts, start
        while (at := buffer.find(part, at, end)) >= 0:
            following = bisect_right(starts, at - start)
            yield following - 1
            at = start + starts[following]
