"""Finds lines. Every match is counted, and only those that will be shown are located."""

from collections.abc import Iterator
from typing import NamedTuple

from symhive.search.patterns import Pattern
from symhive.search.scope import Scope
from symhive.search.sieve import Needs, Sieve
from symhive.view.origin import is_test_path
from symhive.view.symbol import File
from symhive.view.view import View


class Place(NamedTuple):
    file: File
    line: int
    column: int  # in bytes


def candidates(view: View, needs: Needs, scope: Scope) -> list[File]:
    """Source first, then tests, then what has no syntax."""
    files = filter(scope.has_file, view.derived(Sieve).holding(needs))
    return sorted(files, key=lambda file: (not file.content.shard.syntax, is_test_path(file.path), file.path))


def find_lines(view: View, pattern: Pattern, scope: Scope, skip: int, limit: int) -> tuple[list[Place], int]:
    """At most `limit` places after the first `skip`, and the number of all."""
    places: list[Place] = []
    total = 0
    for file in candidates(view, pattern.needs, scope):
        text = pattern.text_of(file.content.source)
        offsets = list(pattern.offsets(text))
        if offsets and len(places) < limit:
            places += _located(file, text, offsets[max(skip - total, 0) :][: limit - len(places)])
        total += len(offsets)
    return places, total


def _located(file: File, text: bytes, offsets: list[int]) -> Iterator[Place]:
    line, counted = 1, 0
    for offset in offsets:
        line, counted = line + text.count(b"\n", counted, offset), offset
        yield Place(file, line, offset - text.rfind(b"\n", 0, offset) - 1)
