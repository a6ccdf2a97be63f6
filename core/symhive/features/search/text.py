"""Finds lines. Every match is counted, and only those that will be shown are located."""

from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.text import BOM, decompress
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import TextPattern
from symhive.indexes.text import Sieve
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View


class Place(NamedTuple):
    file: File
    line: int
    column: int  # in bytes


def find_lines(view: View, pattern: TextPattern, scope: Filters, skip: int, limit: int) -> tuple[list[Place], int]:
    """At most `limit` places after the first `skip`, and the number of all."""
    places: list[Place] = []
    total = 0
    for file, line, text in _texts(view.derived(Sieve), pattern, scope):
        offsets = pattern.offsets(text)
        if offsets and len(places) < limit:
            places += _located(file, line, text, offsets[max(skip - total, 0) :][: limit - len(places)])
        total += len(offsets)
    return places, total


def _texts(sieve: Sieve, pattern: TextPattern, scope: Filters) -> Iterator[tuple[File, int, bytes]]:
    """Each with its file and first line."""
    if pattern.spans_lines:
        for file in filter(scope.has_file, sieve.holding(pattern.needs)):
            yield file, 1, pattern.text_of(file.content.source.removeprefix(BOM))
        return
    for block in sorted(sieve.blocks(pattern.needs, pattern.ignore_case)):
        if scope.has_file(block.file):
            yield block.file, block.line, pattern.text_of(decompress(block.compressed))


def _located(file: File, line: int, text: bytes, offsets: list[int]) -> Iterator[Place]:
    counted = 0
    for offset in offsets:
        line, counted = line + text.count(b"\n", counted, offset), offset
        yield Place(file, line, offset - text.rfind(b"\n", 0, offset) - 1)
