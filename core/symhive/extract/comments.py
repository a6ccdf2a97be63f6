"""Removes the comments that would get in a query's way.

A comment is a node like any other, so one inside a construct separates siblings that a pattern expects side by side, or
is captured in place of one. Such comments are blanked and the tree is reparsed incrementally, which touches only the
statements around them. Comments between statements, and doc comments, stay in the tree.
"""

import re

from tree_sitter import Node, Parser, Tree

from symhive.base.text import blanked
from symhive.model.facts import Span

# Text that may open a comment inside a construct, in any language. The tree then confirms it.
_SUSPECTS = (
    re.compile(rb"/\*(?=.{0,400}?\*/[ \t]*+[^\s\\])"),  # code follows on its line
    re.compile(rb"--\[=*\["),
    # A line comment after an opening bracket, a comma or `=`, or just before a brace or a closing bracket.
    *(
        re.compile(rb"%b(?:(?<=[(\[,=] %b)|(?<=[(\[,=]  %b)|(?=.{0,400}+\s*+(?:[)\]{}]|end\b)))" % (mark, mark, mark))
        for mark in (b"//", b"#", b"--")
    ),
)
_KEPT = (b"/**", b"///", b"//!", b"/*@", b"//efine")  # queries read these


def without_inner_comments(parser: Parser, source: bytes, tree: Tree) -> tuple[Tree, list[Span]]:
    """Returns the new tree and the spans of the removed comments. A tree with errors is left to `recovery`."""
    inner = {} if tree.root_node.has_error else _inner_comments(source, tree.root_node)
    if not inner:
        return tree, []
    edited = tree.copy()
    for (start, end), node in inner.items():
        edited.edit(start, end, end, node.start_point, node.end_point, node.end_point)
    mended = parser.parse(blanked(source, inner), edited)
    return (tree, []) if mended.root_node.has_error else (mended, sorted(inner))


def _inner_comments(source: bytes, root: Node) -> dict[Span, Node]:
    found: dict[Span, Node] = {}
    for at in (each.start() for suspect in _SUSPECTS for each in suspect.finditer(source)):
        node = root.descendant_for_byte_range(at, at + 2)
        while node is not None and node.start_byte == at and not node.is_extra:
            node = node.parent
        pending = [node] if node is not None and node.start_byte == at else []
        while pending:
            if (node := pending.pop()).byte_range not in found and _is_comment(node):
                found[node.byte_range] = node
                # Neighbouring comments go too, or one of them would be in the way instead.
                pending += filter(None, (node.prev_sibling, node.next_sibling))
    return found


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment") and not (node.text or b"").startswith(_KEPT)
