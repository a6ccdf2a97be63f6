"""Where a tree has syntax errors."""

from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from symhive.parsing.shard import SyntaxProblem
from symhive.text import decode

MAX_PROBLEMS = 10


def syntax_problems(root: Node, source: bytes, limit: int = MAX_PROBLEMS) -> list[SyntaxProblem]:
    return list(islice(_problems(root, source), limit))


def worded(problems: list[SyntaxProblem]) -> str:
    if not problems:
        return ""
    return f"Could not parse line {problems[0].line} ({problems[0].message}); symbols near it may be missing."


def _problems(root: Node, source: bytes) -> Iterator[SyntaxProblem]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        # An error node can span good code; the errors inside it say more.
        if broken:
            pending += reversed(broken)
            continue
        row, column = node.start_point
        written = decode(source[node.start_byte : min(node.end_byte, node.start_byte + 30)])
        message = f"unexpected {written.strip().partition(chr(10))[0].strip()!r}"
        characters = len(decode(source[node.start_byte - column : node.start_byte]).lstrip("\ufeff"))
        yield SyntaxProblem(row + 1, characters + 1, f"missing {node.type!r}" if node.is_missing else message)
