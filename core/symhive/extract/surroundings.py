"""Measures a definition with what lies beyond its own node: wrappers, decorators and the comment above."""

import re
from bisect import bisect_left

from symhive.base.text import BOM
from symhive.extract.matches import Matches
from symhive.model.facts import Span
from symhive.model.language import Captures
from symhive.model.shard import TEST, VALUE_KINDS, Definition, Kind

_SPACE = b" \t\r\n"
_LOOK_BACK = 256
_TEST_MARK = re.compile(rb"\W+(?:\w+\s*::\s*)?(?:test|Test|Fact|Theory|cfg\s*\(\s*test)\b(?!\s*\.)")


class Surroundings:
    def __init__(self, matches: Matches, source: bytes) -> None:
        self._source = source
        self._counted = (0, 1)  # the last offset whose line was asked for, and that line
        self._wrappers = {captures["inner"][0].byte_range: span for _, span, captures in matches.of("wrapper")}
        self._docstrings = {captures["body"][0].start_byte: span for _, span, captures in matches.of("docstring")}
        tests = [(span[0], TEST) for span in matches.spans("decorator") if _TEST_MARK.match(source, *span)]
        self._tags = sorted([*tests, *((span[0], pattern.detail) for pattern, span, _ in matches.of("tag"))])
        # A node that the parser invented has no width, and would cause an endless loop, so it is left out.
        self._decorator_ends = {start: end for start, end in matches.spans("decorator") if start < end}
        self._decorator_starts = {self._trimmed(end): start for start, end in self._decorator_ends.items()}
        self._comment_starts = {
            self._trimmed(end) if source[end - 1] in _SPACE else end: start
            for start, end in matches.spans("comment")
            if start < end
        }
        self._comment_ends = {start: end for end, start in self._comment_starts.items()} if self._decorator_ends else {}

    def measure(self, name: str, kind: Kind, name_start: int, span: Span, captures: Captures) -> Definition:
        source = self._source
        while (wrapper := self._wrappers.get(span, span)) != span:
            span = wrapper
        start, end = span
        head_start = start
        if source.startswith(b"</", end - 1):  # in a script inside markup, the closing tag is read as a `;`
            end -= 1
        if source[end - 1] in _SPACE:
            end = max(self._trimmed(end), start)
        if self._decorator_ends:
            start = self._before_decorators(start)
            head_start = self._after_decorators(head_start, name_start)
        body_start = end
        if "body" in captures:
            body_start = min(captures["body"][0].start_byte, end)
        elif kind in VALUE_KINDS and (line_end := source.find(b"\n", name_start, end)) >= 0:
            body_start = line_end
        doc = captures["doc"][0].byte_range if "doc" in captures else self._docstrings.get(body_start)
        if "body" in captures and not source.startswith(b"{", body_start):
            body_start = self._before_comments(body_start)
        first = self.line_at(start)
        line, last = first + source.count(b"\n", start, name_start), first + source.count(b"\n", start, end)
        found = Definition(name, kind, start, head_start, name_start, body_start, end, first, line, last)
        found.doc_start, found.doc_end = doc or self._comments_above(start)
        if self._tags:
            heads = slice(bisect_left(self._tags, (start,)), bisect_left(self._tags, (body_start,)))
            found.tags = tuple([tag for _, tag in self._tags[heads]])
        return found

    def line_at(self, offset: int) -> int:
        """The line of an offset. It counts from the previous offset asked for, which is usually close."""
        (known, line), count = self._counted, self._source.count
        line += count(b"\n", known, offset) if offset >= known else -count(b"\n", offset, known)
        self._counted = (offset, line)
        return line

    def _trimmed(self, offset: int) -> int:
        """Where the text before `offset` ends, ignoring whitespace."""
        start = offset - _LOOK_BACK if offset > _LOOK_BACK else 0
        return start + len(self._source[start:offset].rstrip())

    def _before_decorators(self, start: int) -> int:
        at = start
        while True:
            end = self._trimmed(at)
            if end in self._decorator_starts:
                at = start = self._decorator_starts[end]
            elif end in self._comment_starts:
                at = self._comment_starts[end]
            else:
                return start

    def _after_decorators(self, start: int, name_start: int) -> int:
        """Comments may stand between one decorator and the next."""
        at = start
        while (end := self._decorator_ends.get(at) or self._comment_ends.get(at)) and end <= name_start:
            is_decorator, at = at in self._decorator_ends, name_start - len(self._source[end:name_start].lstrip())
            start = at if is_decorator else start
        return start

    def _before_comments(self, offset: int) -> int:
        """Comments between a head and its body are no part of the signature."""
        while (above := self._comment_starts.get(self._trimmed(offset))) is not None:
            offset = above
        return offset

    def _comments_above(self, start: int) -> Span:
        """The comments that stand on lines of their own, with no blank line before `start`."""
        source, first = self._source, start
        last = end = self._trimmed(start)
        while (above := self._comment_starts.get(end)) is not None and source.count(b"\n", end, first) < 2:
            end = self._trimmed(above)
            is_alone = source.find(b"\n", end, above) >= 0 or end <= len(BOM) * source.startswith(BOM)
            if not is_alone or source.startswith(b"#!", above):
                break
            first = above
        return (first, last) if first < start else (0, 0)
