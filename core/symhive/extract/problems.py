"""Where a tree has syntax errors."""

from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from symhive.base.text import decode
from symhive.model.shard import SyntaxProblem

MAX_PROBLEMS = 10


def syntax_problems(root: Node, source: bytes, limit: int = MAX_PROBLEMS) -> list[SyntaxProblem]:
    return [_problem(node, source) for node in islice(error_nodes(root), limit)]


def worded(problems: list[SyntaxProblem], is_contained: bool = True) -> str:
    if not problems:
        return ""
    lost = "the declaration there may be missing" if is_contained else "any symbol after it may be missing"
    more = f" and {len(problems) - 1}{'+' * (len(problems) == MAX_PROBLEMS)} more" if problems[1:] else ""
    return f"Could not parse line {problems[0].line} ({problems[0].message}){more}; {lost}."


def error_nodes(root: Node) -> Iterator[Node]:
    """The innermost error nodes. An outer one can span good code, so the inner ones locate errors better."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if broken := [child for child in node.children if child.has_error]:
            pending += reversed(broken)
        else:
            yield node


def _problem(node: Node, source: bytes) -> SyntaxProblem:
    row, column = node.start_point
    written = decode(source[node.start_byte : min(node.end_byte, node.start_byte + 30)])
    message = f"unexpected {written.strip().partition(chr(10))[0].strip()!r}"
    characters = len(decode(source[node.start_byte - column : node.start_byte]).lstrip("\ufeff"))
    return SyntaxProblem(row + 1, characters + 1, f"missing {node.type!r}" if node.is_missing else message)
