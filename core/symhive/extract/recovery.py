"""Keeps a syntax error from costing more than the declaration that holds it.

tree-sitter recovers by itself from most errors, but one that it misjudges can swallow the rest of the file. So in a
file with errors, each suspect declaration is parsed alone, between the header and the closing line of whatever holds
it. That shows which ones are really broken. If the first tree kept the damage inside those, it stands. Otherwise the
file is parsed again without them, and each is parsed apart for what it can still give. The parser is only told which
lines to read, so all these trees have the file's own offsets.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node, Parser, Tree

from symhive.extract.layout import LineLayout
from symhive.extract.problems import error_nodes
from symhive.model.facts import Span

_CODE = re.compile(rb"\S")
_ENDS_A_BLOCK = re.compile(r"""[}\]"']|end.*|fi|done""")
_CARRIES = re.compile(rb"""[{}"'\n]""")
MAX_DEPTH = 4  # how deeply a broken declaration may be nested in others
MAX_BROKEN = 200  # with more than this, the file is probably in another language
MAX_JOINED = 3  # how many pieces one declaration may span, as when a return type has its own line


class ParsedPart(NamedTuple):
    tree: Tree
    span: Span | None = None  # the part that counts; the tree's other lines are only context


class _Broken(NamedTuple):
    rows: range
    context: tuple[range, ...]
    is_in_place: bool = False  # the first tree has it as one node, so its error stayed inside it


def recoveries(
    parser: Parser, source: bytes, written: bytes, tree: Tree, misread: list[Span]
) -> list[list[ParsedPart]]:
    """Ways to read the file in parts, each with the error-free part first. Empty if `tree` is good enough.

    `misread` are top-level declarations that the grammar took for something else without an error.
    """
    if not misread and _has_only_slips(tree.root_node, source):
        return []
    found = []
    try:
        for trusts_strings in (True, False):
            layout = LineLayout(source, written, tree.root_node, trusts_strings)
            found.append(_Recovery(parser, source, tree.root_node, layout).parts(misread))
            if not layout.met_strings:
                break
    finally:
        del parser.included_ranges
    return list(filter(None, found))


def _has_only_slips(root: Node, source: bytes) -> bool:
    """Whether every error is a few words on one line, like a macro. Only brackets and quotes do damage further on."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_missing and _ENDS_A_BLOCK.fullmatch(node.type):
            return False
        if node.is_error and _CARRIES.search(source, node.start_byte, node.end_byte):
            return False
        pending += [child for child in node.children if child.has_error]
    return True


class _Recovery:
    def __init__(self, parser: Parser, source: bytes, root: Node, layout: LineLayout) -> None:
        self._parser, self._source, self._root, self._layout = parser, source, root, layout
        self._sound_until = (
            0 if root.is_error else next((each.start_byte for each in root.children if each.has_error), 0)
        )

    def parts(self, misread: list[Span]) -> list[ParsedPart] | None:
        layout = self._layout
        opening = range(1) if self._source.startswith(b"<?") else range(0)
        broken = self._broken(layout.all, (opening,), 0) if self._root.has_error else []
        if not misread and (not broken or self._is_contained(broken)):
            return None
        broken = [each for each in broken if not (each.is_in_place and len(each.context) == 1)]
        starts = {start for start, _ in misread}
        for rows in layout.declarations(layout.all) if starts else ():
            if self._trimmed(rows)[0] in starts and not any(each.rows.start in rows for each in broken):
                broken.append(_Broken(rows, (opening,)))
        broken.sort(key=lambda each: each.rows.start)
        if not 0 < len(broken) <= MAX_BROKEN:
            return None
        sound = self._parse(_without(layout.all, [each.rows for each in broken]))
        return [
            ParsedPart(sound),
            *(ParsedPart(self._parse([*each.context, each.rows]), layout.span(each.rows)) for each in broken),
        ]

    def _broken(self, rows: range, context: tuple[range, ...], depth: int) -> list[_Broken]:
        pieces, at = self._layout.declarations(rows), 0
        found: list[_Broken] = []
        while at < len(pieces) and len(found) <= MAX_BROKEN:
            joined = [range(pieces[at].start, last.stop) for last in pieces[at : at + MAX_JOINED]]
            count = self._in_one_node(pieces, at)
            count = count or next((count for count, each in enumerate(joined, 1) if self._is_sound(each, context)), 0)
            if not count and at and self._is_sound(range(pieces[at - 1].start, pieces[at].stop), context):
                count = 1
            if not count:
                # If the first tree has the declaration's extent right, only its inside can be improved.
                count = self._in_one_node(pieces, at, with_errors=True)
                if any(self._layout.is_block(each) for each in pieces[at : at + count - 1 if count else at]):
                    count = 0  # the node swallowed its neighbours, and is not just a long header
                rows = range(pieces[at].start, pieces[at + max(count, 1) - 1].stop)
                found += self._broken_inside(rows, context, depth) or [_Broken(rows, context, bool(count))]
            at += count or 1
        return found

    def _broken_inside(self, declaration: range, context: tuple[range, ...], depth: int) -> list[_Broken]:
        """The broken declarations in its body.

        Empty if the error is in its header or end, so that all of it is broken.
        """
        body = self._layout.body(declaration)
        if depth == MAX_DEPTH or not body:
            return []
        inner = (*context, *_without(declaration, [body]))
        found = self._broken(body, inner, depth + 1)
        if not found or found[-1].rows.stop == declaration.stop:  # without its last lines it would seem to end early
            return []
        rest = _without(declaration, [each.rows for each in found])
        return [] if self._parse([*context, *rest]).root_node.has_error else found

    def _is_sound(self, rows: range, context: tuple[range, ...]) -> bool:
        is_top_level = len(context) == 1
        if is_top_level and self._layout.span(rows)[1] <= self._sound_until:
            return True
        return not self._parse([*context, rows]).root_node.has_error

    def _in_one_node(self, pieces: list[range], first: int, with_errors: bool = False) -> int:
        """How many pieces, from `first`, the first tree has as exactly one node.

        If that has no error, they are sound.
        """
        start, end = self._trimmed(pieces[first])
        node = self._root.descendant_for_byte_range(start, end)
        while (
            node is not None
            and node.start_byte == start
            and node.parent is not None
            and not (node.is_error if with_errors else node.has_error)
        ):
            last = bisect_left(pieces, node.end_byte, first, key=lambda each: self._layout.span(each)[1])
            last = min(last, len(pieces) - 1)
            end = self._trimmed(pieces[last])[1]
            if node.end_byte >= end and not self._ends_after(node, end):
                return last - first + 1
            node = node.parent
        return 0

    def _is_contained(self, broken: list[_Broken]) -> bool:
        spans = [self._trimmed(each.rows) for each in broken]
        for node in error_nodes(self._root):
            around = next((span for span in spans if span[0] <= node.start_byte and node.end_byte <= span[1]), None)
            if around is None or any(self._spills(each, around) for each in _outwards(node)):
                return False
        return True

    def _spills(self, node: Node, span: Span) -> bool:
        if node.is_error and node.start_byte < span[0]:
            return True
        return node.parent is not None and node.start_byte >= span[0] and self._ends_after(node, span[1])

    def _ends_after(self, node: Node, offset: int) -> bool:
        return _CODE.search(self._source, offset, node.end_byte) is not None

    def _trimmed(self, rows: range) -> Span:
        start, end = self._layout.span(rows)
        text = self._source[start:end]
        return end - len(text.lstrip()), start + len(text.rstrip())

    def _parse(self, rows: Sequence[range]) -> Tree:
        ordered = sorted(filter(None, rows), key=lambda each: each.start)
        self._parser.included_ranges = [self._layout.as_range(each) for each in ordered]
        return self._parser.parse(self._source if ordered else b"")


def _without(rows: range, holes: Sequence[range]) -> list[range]:
    edges = [rows.start, *(edge for hole in holes for edge in (hole.start, hole.stop)), rows.stop]
    return list(map(range, edges[::2], edges[1::2]))


def _outwards(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = node.parent
