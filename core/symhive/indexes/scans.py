"""Finds words in a segment that has no text index yet, by reading its files.

The first questions about a repository come before its packs. Building the index for them would take as long as ten
scans, and one question may ask about dozens of words. So those are announced together and found in one scan, and what
any scan has found is kept.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from symhive.base.deadline import checked
from symhive.base.limits import MB
from symhive.indexes.segment import Segment
from symhive.snapshot.symbol import texts_of

MIN_SHARED_SCAN_BYTES = MB  # a smaller segment is read again sooner than a new pattern is compiled


def scan_for_all(segment: Segment, words: frozenset[str], names: Collection[str] = ()) -> None:
    """Notes the files that hold each of these lower-case words, in any case and also inside another word.

    If that takes a scan of a large segment, it finds the `names` on the way.
    """
    along = map(str.lower, filter(str.isascii, names)) if segment.size > MIN_SHARED_SCAN_BYTES else ()
    segment.scanned_for |= segment.once(words, lambda: _holders(segment, words.union(along)))


def scanned_for_name(segment: Segment, name: str) -> Collection[int]:
    """The numbers of the files that hold the name as it is written."""

    def scan() -> list[int]:
        numbers: Sequence[int] = sorted(segment.scanned_for.get(name.lower(), range(len(segment.files))))
        texts, written = texts_of(segment.files[each] for each in numbers), name.encode(errors="replace")
        return [number for number, (_, text) in zip(numbers, texts, strict=True) if written in text]

    return segment.once(("name", name), scan)


def has_scanned_for(segment: Segment, name: str) -> bool:
    return name.lower() in segment.scanned_for or segment.has(("name", name))


def _holders(segment: Segment, words: frozenset[str]) -> dict[str, set[int]]:
    listed, patterns = _patterns(words)
    found: dict[str, set[int]] = {word: set() for word in listed}
    for number, (_, text) in enumerate(checked(texts_of(segment.files))):
        for at in patterns.Match(text) or ():
            found[listed[at]].add(number)
    return found


@lru_cache(maxsize=8)
def _patterns(words: frozenset[str]) -> tuple[list[str], Any]:
    import re2

    options = re2.Options()
    options.encoding, options.literal, options.case_sensitive = re2.Options.Encoding.LATIN1, True, False
    listed, patterns = list(words), re2.Set.SearchSet(options)
    for word in listed:
        patterns.Add(word.encode())
    patterns.Compile()
    return listed, patterns
