"""What belongs to a definition beyond its own node: wrappers, decorators and the comment above."""

from tree_sitter import Node

from symhive.parsing.facts import Span
from symhive.parsing.grammar import Captures, Matches
from symhive.text import BOM

_SPACE = b" \t\r\n"
_LOOK_BACK = 256


class Surroundings:
    def __init__(self, matches: Matches, source: bytes) -> None:
        self._source = source
        self._wrappers = {
            captures["inner"][0].byte_range: node for _, node, captures in matches.of("wrapper")
        }
        self._docstrings = {
            captures["body"][0].start_byte: node.byte_range for _, node, captures in matches.of("docstring")
        }
        self._decorator_ends = dict(node.byte_range for _, node, _ in matches.of("decorator"))
        self._decorator_starts = {self._trimmed(end): start for start, end in self._decorator_ends.items()}
        self._comment_starts = {
            self._trimmed(node.end_byte): node.start_byte for _, node, _ in matches.of("comment")
        }

    def _trimmed(self, offset: int) -> int:
        """Where the text before `offset` ends."""
        source = self._source
        if offset == 0 or source[offset - 1] not in _SPACE:
            return offset
        before = source[max(offset - _LOOK_BACK, 0) : offset]
        return offset - len(before) + len(before.rstrip())

    def extent(self, node: Node, name_start: int) -> tuple[int, int, int, int, int]:
        """The start, the start after decorators, the end, and the first and last line."""
        source, span = self._source, node.byte_range
        while (wrapper := self._wrappers.get(span)) is not None and wrapper.byte_range != span:
            node, span = wrapper, wrapper.byte_range
        start = head_start = span[0]
        end = max(self._trimmed(span[1]), start)
        first_line = node.start_point[0] + 1
        if self._decorator_ends:
            start = self._before_decorators(start)
            first_line -= source.count(b"\n", start, head_start)
            while (after := self._decorator_ends.get(head_start, end)) <= name_start:
                head_start = name_start - len(source[after:name_start].lstrip())
        return start, head_start, end, first_line, first_line + source.count(b"\n", start, end)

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

    def before_comments(self, offset: int) -> int:
        """Comments between a head and its body are no part of the signature."""
        while (above := self._comment_starts.get(self._trimmed(offset))) is not None:
            offset = above
        return offset

    def doc(self, start: int, body_start: int, captures: Captures) -> Span:
        if "doc" in captures:
            return captures["doc"][0].byte_range
        return self._docstrings.get(body_start) or self._comments_above(start)

    def _comments_above(self, start: int) -> Span:
        """The comments that stand on lines of their own, with no blank line before `start`."""
        source, first = self._source, start
        while (above := self._comment_starts.get(end := self._trimmed(first))) is not None:
            line = source[source.rfind(b"\n", 0, above) + 1 : above]
            if (
                source.count(b"\n", end, first) > 1
                or line.strip(_SPACE + BOM)
                or source.startswith(b"#!", above)
            ):
                break
            first = above
        return (first, self._trimmed(start)) if first < start else (0, 0)
