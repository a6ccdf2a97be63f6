"""Matches an ast-grep pattern against blobs."""

import re
from typing import TYPE_CHECKING, Any

from symhive.base.errors import InvalidError
from symhive.base.text import BOM, decode, decompress
from symhive.model.registry import language_of
from symhive.store.contents import read_blobs
from symhive.store.stock import still_stored
from symhive_workers.parser import Crash
from symhive_workers.registry import Context, task

if TYPE_CHECKING:
    from ast_grep_py import SgNode

CAPTURE_LENGTH = 80
_CAPTURE = re.compile(r"(\$+)([A-Z][A-Z_0-9]*)")
_CALL = re.compile(r"[\w$.>:-]+\(.*\)", re.DOTALL)


@task()
def match_pattern(context: Context, pattern: str, blobs: list[list[str]], limit: int) -> list[dict[str, Any]]:
    """Counts the matching lines of each blob. Only the first `limit` matches, over all blobs, are described."""
    stored = still_stored(read_blobs(context.redis, [blob_id for blob_id, _ in blobs]))
    calls = [(pattern, data, language, limit) for data, (_, language) in zip(stored, blobs, strict=True)]
    replies = []
    for outcome in context.parser.map(_match, calls):
        shapes, total, problem = ([], 0, outcome.reason) if isinstance(outcome, Crash) else (*outcome, "")
        replies.append({"shapes": shapes[:limit], "total": total, "problem": problem})
        limit -= len(shapes[:limit])
    return replies


def _match(pattern: str, compressed: bytes, language: str, limit: int) -> tuple[list[Any], int]:
    text = decode(decompress(compressed).removeprefix(BOM))
    by_line: dict[int, SgNode] = {}
    for node in _nodes(pattern.strip(), text, language):
        by_line.setdefault(node.range().start.line, node)
    lines = text.split("\n")
    shapes = [
        (line + 1, len(lines[line][: node.range().start.column].encode()), _captures(pattern, node))
        for line, node in sorted(by_line.items())[:limit]
    ]
    return shapes, len(by_line)


def _nodes(pattern: str, text: str, language: str) -> list["SgNode"]:
    from ast_grep_py import SgRoot

    try:
        root = SgRoot(text, language).root()
    except BaseException:  # an unknown language is a Rust panic
        raise InvalidError(f"structural search does not support {language}") from None
    rule: Any = pattern
    if (context := language_of(language).notation.call_context) and _CALL.fullmatch(pattern):
        rule = {"context": context % pattern, "selector": "call_expression"}
    try:
        return root.find_all(pattern=rule)
    except RuntimeError:
        raise InvalidError(f"the pattern is not one {language} expression, statement or definition") from None


def _captures(pattern: str, node: "SgNode") -> dict[str, str]:
    found = {}
    for dollars, name in _CAPTURE.findall(pattern):
        parts = node.get_multiple_matches(name) if dollars == "$$$" else [node.get_match(name)]
        written = " ".join(" ".join(part.text() for part in parts if part).split()).replace(" ,", ",")
        found[name] = written if len(written) <= CAPTURE_LENGTH else f"{written[:CAPTURE_LENGTH]}…"
    return found
