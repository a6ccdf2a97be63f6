"""What a query found in one file, by pattern."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from symhive.base.lazy import lazy
from symhive.base.text import blanked
from symhive.model.facts import Span, piece
from symhive.model.language import Captures


class QueryPattern(NamedTuple):
    capture: str  # such as `definition.class`
    form: str  # its first part
    detail: Any  # and its second
    roles: tuple[str, ...]
    settings: dict[str, str]
    tags: tuple[str, ...]


class Group(NamedTuple):
    pattern: QueryPattern
    matches: list[Captures]
    spans: list[Span]  # of each match's form capture


class Matches:
    def __init__(self, found: list[tuple[QueryPattern, list[Captures]]]) -> None:
        self.by_form: dict[str, list[Group]] = {}  # each in the query's order
        for pattern, matches in found:
            capture = pattern.capture
            spans = [captures[capture][0].byte_range for captures in matches]
            self.by_form.setdefault(pattern.form, []).append(Group(pattern, matches, spans))

    def of(self, form: str) -> Iterator[tuple[QueryPattern, Span, Captures]]:
        for pattern, matches, spans in self.by_form.get(form, ()):
            for span, captures in zip(spans, matches, strict=True):
                yield pattern, span, captures

    def spans(self, form: str) -> Iterator[Span]:
        return chain.from_iterable([group.spans for group in self.by_form.get(form, ())])

    @lazy
    def _comments(self) -> list[Span]:
        return sorted(self.spans("comment"))

    def written(self, source: bytes, span: Span) -> bytes:
        """The text of a span, with spaces for the comments in it."""
        (start, end), text = span, source[span[0] : span[1]]
        if text.isalnum():
            return text
        inside = self._comments[bisect_left(self._comments, (start, 0)) : bisect_left(self._comments, (end, 0))]
        return blanked(text, ((first - start, last - start) for first, last in inside))


def narrowed(pattern: QueryPattern, matches: list[Captures]) -> list[Captures]:
    """One match for each part of the name that the pattern's `only` setting finds."""
    only, found = re.compile(pattern.settings["only"].encode()), []
    for captures in matches:
        role = next(each for each in ("name", "module", pattern.capture) if each in captures)
        node = captures[role][0]
        for part in only.finditer(node.text or b""):
            found.append(captures | {role: piece(node.start_byte + part.start(), node.start_byte + part.end())})
    return found


def joined(captures: Captures) -> Captures:
    """Merges a capture that matched several siblings into one span, from the first to the last."""
    return {
        name: piece(nodes[0].start_byte, nodes[-1].end_byte) if nodes[1:] else nodes for name, nodes in captures.items()
    }
