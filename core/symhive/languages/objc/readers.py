"""Takes apart what the grammar leaves in one flat list: selectors, and the heads of classes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.languages.c.readers import READERS as C_READERS
from symhive.model.facts import piece
from symhive.model.language import Reader

if TYPE_CHECKING:
    from tree_sitter import Node

    from symhive.model.language import Captures

_COMMENT = rb"/\*.*?\*/|//[^\n]*"
# A word with its colon, a colon alone, or a comment that stands between parts.
_SELECTOR_PART = re.compile(rb"(?<![@\w])(\w+)(?:(?>\s|%b)*+:)?|:|(%b)" % (_COMMENT, _COMMENT), re.DOTALL)


def _first(node: Node, kind: str) -> list[Node]:
    """Stops at the first, since an implementation may have thousands of children."""
    children = map(node.child, range(node.child_count))
    return next(([each] for each in children if each and each.type == kind), [])


def _is_category(interface: Node) -> bool:
    return bool(_first(interface, "("))


def _class(captures: Captures, source: bytes) -> Iterator[Captures]:
    """The body starts on the line after the name."""
    whole = (captures.get("definition.class") or captures["definition.interface"])[0]
    if not _is_category(whole):
        line_end = source.find(b"\n", captures["name"][0].end_byte, whole.end_byte)
        yield captures | {"body": piece(line_end, whole.end_byte)} if line_end >= 0 else captures


def _category(captures: Captures, _source: bytes) -> Iterator[Captures]:
    if _is_category(captures["extension"][0]):
        yield captures


def _adopted(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """A protocol keeps the mark before it, which tells it from a class of its name. `Box<T> : Base` adopts none."""
    name = captures["base"][0]
    after = name.parent and name.parent.next_sibling
    if name.prev_sibling and not (after and after.type in (":", "(")):
        yield {"base": piece(name.prev_sibling.start_byte, name.end_byte)}


def _method(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """An implementation holds C functions too, so only its methods are given its class as their owner."""
    method = captures["definition.method"][0]
    if not (name := _first(method, "identifier")):
        return
    found = {"name": name, "type": _first(method, "method_type"), "body": _first(method, "compound_statement")}
    if method.type == "method_definition" and method.parent and method.parent.parent:
        found["owner"] = _first(method.parent.parent, "identifier")
    if parameters := [each for each in method.children if each.type == "method_parameter"]:
        found["arguments"] = piece(name[0].start_byte, parameters[-1].end_byte)
    yield captures | {role: nodes for role, nodes in found.items() if nodes}


def _argument(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """A parameter starts at its part of the selector, which is its label."""
    node = captures["parameter"][0]
    word = node.prev_sibling if node.prev_sibling and node.prev_sibling.type == "identifier" else node
    yield captures | {"parameter": piece(word.start_byte, node.end_byte)}


def _parts(node: Node, source: bytes) -> list[re.Match[bytes]]:
    """The parts of a selector, each with its colon."""
    if node.type == "selector_expression":
        return [each for each in _SELECTOR_PART.finditer(source, *node.byte_range) if not each[2]]
    if node.type == "message_expression":
        words = node.children_by_field_name("method")
    else:
        words = [each for each in node.children if each.type == "identifier"]
    found = (_SELECTOR_PART.match(source, each.start_byte) for each in words)
    return [each for at, each in enumerate(found) if each and (at == 0 or each[0].endswith(b":"))]


def _word(part: re.Match[bytes]) -> list[Node]:
    return piece(part.start(), part.start() + len(part[1] or b""))


def _keywords(captures: Captures, source: bytes) -> Iterator[Captures]:
    parts = _parts(captures["keyword"][0], source)
    return ({"keyword": piece(*each.span()), "name": _word(parts[0])} for each in parts)


def _labels(captures: Captures, source: bytes) -> Iterator[Captures]:
    return ({"label": _word(each)} for each in _parts(captures["label"][0], source)[1:])


def _selector(captures: Captures, source: bytes) -> Iterator[Captures]:
    return ({"call": _word(each)} for each in _parts(captures["call"][0], source)[:1])


READERS: dict[str, Reader] = C_READERS | {
    each.__name__.lstrip("_"): each
    for each in (_class, _category, _adopted, _method, _argument, _keywords, _labels, _selector)
}
