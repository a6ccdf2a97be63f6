"""Splits a `use` tree into plain imports, and finds the files that a `mod` names."""

import re
from collections.abc import Iterator

from symhive.model.facts import Import, piece
from symhive.model.language import Captures

_TOKEN = re.compile(r"//.*|/\*[\s\S]*?\*/|(\w+|[{},*])")
_BETWEEN = rb"(?:\s|//.*+|/\*(?s:.*?)\*/)*+"
_PATH = re.compile(rb'# \[ (?:(?P<always>)|cfg_attr(?s:.*?), )path = r?"(?P<path>[^"]+)"'.replace(b" ", _BETWEEN))


def module_files(captures: Captures, source: bytes) -> Iterator[Captures]:
    """One import for each `#[path]` before a `mod`. The usual file still counts where they are all conditional."""
    has_usual_file = True
    before = captures["import"][0].prev_named_sibling
    while before is not None and before.type in ("attribute_item", "line_comment", "block_comment"):
        if found := _PATH.match(source, *before.byte_range):
            has_usual_file = has_usual_file and found["always"] is None
            yield captures | {"module": piece(*found.span("path"))}
        before = before.prev_named_sibling
    if has_usual_file:
        yield captures


def expand_import(each: Import) -> Iterator[Import]:
    """One import for each leaf of a `use` tree."""
    if "in_scope" not in each.tags:
        yield each
        return
    outer: list[list[tuple[str, int]]] = [[]]
    path: list[tuple[str, int]] = []
    for token in _TOKEN.finditer(each.module + ","):
        if token[1] == "{":
            outer.append([*outer[-1], *path])
        elif token[1] in (",", "}"):
            if path:
                yield _leaf(each, [*outer[-1], *path])
            if token[1] == "}" and len(outer) > 1:
                outer.pop()
        elif token[1]:
            path.append((token[1], each.name_start + len(each.module[: token.start()].encode())))
            continue
        path = [] if token[1] else path


def _leaf(statement: Import, parts: list[tuple[str, int]]) -> Import:
    alias = None
    if len(parts) > 2 and parts[-2][0] == "as":
        *parts, _, alias = parts
    elif parts[-1][0] == "*" and len(parts) > 1:
        *parts, alias = parts
    if parts[-1][0] == "self" and len(parts) > 1:
        parts = parts[:-1]
    names = [name for name, _ in parts]
    module, name = ("::".join(names[:-1]), names[-1]) if len(names) > 1 else (names[0], "")
    bound, bound_start = alias or (names[-1], -1)
    return Import(module, name, bound, statement.start, statement.end, parts[-1][1], bound_start, statement.tags)
