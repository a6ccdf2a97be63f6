"""Finds the lines that match a pattern.

The text index narrows the search to the files that may match, and those are read. Every match is counted, but line
numbers are worked out only for those that will be shown. When the question's time is up, the files left are not read.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.base.deadline import in_time
from symhive.base.text import BOM
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import TextPattern
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.resolve.files import language_in
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, texts_of
from symhive.snapshot.view import View


class MatchPlace(NamedTuple):
    file: File
    line: int
    column: int  # in bytes


def find_lines(view: View, pattern: TextPattern, scope: Filters, skip: int, limit: int) -> tuple[list[MatchPlace], int]:
    """At most `limit` places after the first `skip`, and the number of all."""
    return lines_in(files_holding(view, pattern.needs, scope, pattern.ignore_case), pattern, skip, limit)


def lines_in(files: list[File], pattern: TextPattern, skip: int, limit: int) -> tuple[list[MatchPlace], int]:
    places: list[MatchPlace] = []
    total = 0
    for file, text in _searched(files, pattern):
        offsets = pattern.offsets(text)
        if offsets and len(places) < limit:
            places += _located(file, text, offsets[max(skip - total, 0) :][: limit - len(places)])
        total += len(offsets)
    return places, total


def files_in(
    files: list[File], pattern: TextPattern, skip: int, limit: int
) -> tuple[list[tuple[MatchPlace, int]], int]:
    """As `lines_in`, by file: each one's first match with its number of matching lines, and the number of files."""
    found: list[tuple[MatchPlace, int]] = []
    total = 0
    for file, text in _searched(files, pattern):
        if total >= skip and len(found) < limit:
            offsets = pattern.offsets(text)
            found += [(place, len(offsets)) for place in _located(file, text, offsets[:1])]
            total += bool(offsets)
        else:
            total += pattern.is_in(text)
    return found, total


def _searched(files: list[File], pattern: TextPattern) -> Iterator[tuple[File, bytes]]:
    return ((file, pattern.text_of(written.removeprefix(BOM))) for file, written in in_time(texts_of(files)))


def files_holding(view: View, needs: Needs, scope: Filters, ignore_case: bool = False) -> list[File]:
    """The files that may match."""
    return source_first(filter(scope.has_file, cover_of(view).holding(needs, ignore_case)))


def source_first(files: Iterable[File]) -> list[File]:
    """Source, then tests, then files that are not code."""
    return sorted(files, key=lambda file: (not language_in(file).is_code, is_test_path(file.path), file.path))


def _located(file: File, text: bytes, offsets: list[int]) -> Iterator[MatchPlace]:
    line, counted = 1, 0
    for offset in offsets:
        line, counted = line + text.count(b"\n", counted, offset), offset
        yield MatchPlace(file, line, offset - text.rfind(b"\n", 0, offset) - 1)
