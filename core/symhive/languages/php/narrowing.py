"""Where the result of `$a instanceof B` is known to be true."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.model.facts import Span, piece

if TYPE_CHECKING:
    from tree_sitter import Node

    from symhive.model.language import Captures

_EXITS = ("return_statement", "throw_expression", "continue_statement", "break_statement", "exit_statement")
_ASSERT = re.compile(rb"\\?assert\s*\(")
_GOES_ON_IF = {"&&": True, "and": True, "||": False, "or": False}


def tested(captures: Captures, source: bytes) -> Iterator[Captures]:
    for span in _where(captures["body"][0], True, source):
        yield captures | {"body": piece(*span)}


def asserted(captures: Captures, _source: bytes) -> Iterator[Captures]:
    yield captures | {"body": piece(*_after(captures["body"][0]))}


def _where(test: Node, outcome: bool, source: bytes) -> Iterator[Span]:
    """The code that runs only if `test` has this outcome."""
    if (outer := test.parent) is None:
        return
    part = outer.child_by_field_name
    if outer.type in ("parenthesized_expression", "argument", "arguments"):
        yield from _where(outer, outcome, source)
    elif outer.type == "unary_op_expression" and source.startswith(b"!", outer.start_byte):
        yield from _where(outer, not outcome, source)
    elif outer.type == "binary_expression":
        if (operator := part("operator")) and _GOES_ON_IF.get(operator.type) == outcome:
            if test.end_byte < outer.end_byte:
                yield test.end_byte, outer.end_byte
            yield from _where(outer, outcome, source)
    elif outer.type == "function_call_expression":
        if outcome and outer.parent and _ASSERT.match(source, outer.start_byte):
            yield _after(outer.parent)
    elif test == part("condition") and (body := part("body")):
        if outcome:
            yield body.byte_range
        elif outer.type == "if_statement" and _ends_in_exit(body):
            yield body.end_byte, _after(outer)[1]
        elif body.end_byte < outer.end_byte:
            yield body.end_byte, outer.end_byte


def _ends_in_exit(statement: Node) -> bool:
    if statement.type not in ("compound_statement", "colon_block", "expression_statement"):
        return statement.type in _EXITS
    parts = [each for each in statement.named_children if not each.is_extra]
    return bool(parts) and _ends_in_exit(parts[-1])


def _after(statement: Node) -> Span:
    """The rest of its block."""
    return statement.end_byte, (statement.parent or statement).end_byte
