"""Takes apart what the grammar gives no node: lists in brackets, and the name at the end of a callee."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.model.facts import piece
from symhive.model.language import Reader

if TYPE_CHECKING:
    from tree_sitter import Node

    from symhive.model.language import Captures


def _brackets(node: Node) -> Captures:
    marks = [each for each in node.children if each.type in ("(", ")")]
    return {"arguments": piece(marks[0].start_byte, marks[-1].end_byte)} if marks else {}


def head(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """Adds a function's parameter list, and the type of its result if it has just one."""
    function = (captures.get("definition.function") or captures["definition.method"])[0]
    returns = function.child_by_field_name("return_type")
    if returns and len(results := [each for each in returns.children if each.type == "parameter"]) == 1:
        captures["type"] = results[0].children_by_field_name("type")
    yield captures | _brackets(function)


def parameter(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """One without a name still takes an argument."""
    node = captures["parameter"][0]
    if node.parent and node.parent.type not in ("return_type_definition", "try_statement", "catch_clause"):
        yield captures | {"name": node.children_by_field_name("name") or piece(node.end_byte, node.end_byte)}


def renamed(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """Adds the `B` of `import {A as B}`."""
    after = captures["name"][0].next_sibling
    alias = after.next_named_sibling if after and after.type == "as" else None
    yield captures | {"alias": [alias]} if alias else captures


def _descent(callee: Node) -> Iterator[Node]:
    """The way down to the called name. The grammar lets operators bind before the brackets, so it ends an operand."""
    while True:
        yield callee
        if callee.type in ("call_expression", "array_access", "parenthesized_expression") or not callee.children:
            return
        callee = callee.children[0 if callee.type == "struct_expression" else -1]  # `send{value: 1}(a)`


def call(captures: Captures, _source: bytes) -> Iterator[Captures]:
    *_, name = _descent(captures["call"][0])
    if name.type == "identifier":
        yield {"call": [name]} | _brackets(captures["_whole"][0])


def construction(captures: Captures, source: bytes) -> Iterator[Captures]:
    if any(each.type == "new_expression" for each in _descent(captures["call"][0])):
        yield from call(captures, source)


def conversion(captures: Captures, source: bytes) -> Iterator[Captures]:
    arguments = [each for each in captures["_whole"][0].children if each.type == "call_argument"]
    if len(arguments) == 1 and not source.startswith(b"{", arguments[0].start_byte):
        for each in call(captures, source):
            if (each["call"][0].text or b"")[:1].isupper():
                yield each


def modifier(captures: Captures, source: bytes) -> Iterator[Captures]:
    """In `Base.guard(a)`, only the last name is called."""
    after = captures["call"][0].next_sibling
    if after is None or after.type != ".":
        yield from call(captures, source)


READERS: dict[str, Reader] = {
    each.__name__: each for each in (head, parameter, renamed, call, construction, conversion, modifier)
}
