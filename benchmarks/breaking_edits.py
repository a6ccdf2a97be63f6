"""Edits that change one definition and none of its uses. They are found with the bare grammars, not with symhive."""

import re
from typing import NamedTuple

from tree_sitter_language_pack import get_parser

DEFINITION = re.compile(
    r"(function|method|class|interface|enum|field|type_alias)_(declaration|definition)"
    r"|(function|struct|enum|trait|const|static|type)_item|(type|const|var)_spec"
)
WRAPPERS = ("export_statement", "type_declaration", "const_declaration", "var_declaration")
LEADING = ("attribute_item", "line_comment", "comment")  # they would be left without their definition
NEW_PARAMETER = {
    "c": "int extra",
    "java": "int extra",
    "go": "extra int",
    "rust": "extra: u8",
    "typescript": "extra: 0",
}


class Edit(NamedTuple):
    kind: str
    name: str
    line: int
    start: int
    end: int
    text: str

    def applied(self, source):
        return source[: self.start] + self.text.encode() + source[self.end :]


def edits_in(source, language):
    waiting = [get_parser(language).parse(source).root_node]
    while waiting:
        node = waiting.pop()
        if DEFINITION.fullmatch(node.type) and (name := _part(node, "name")):
            about = name.text.decode(), name.start_point[0] + 1
            yield Edit("rename", *about, name.end_byte, name.end_byte, "2")
            yield Edit("remove", *about, *_extent(node), "")
            if parameters := _part(node, "parameters"):
                yield Edit("parameter", *about, *_new_parameter(parameters, NEW_PARAMETER[language]))
        if not _part(node, "parameters"):  # what a function holds is its own business
            waiting += node.named_children


def _part(node, field):
    """C nests a function's name and parameters in its declarator."""
    while node:
        if found := node.child_by_field_name(field):
            return found
        if field == "name" and node.type in ("identifier", "field_identifier"):
            return node
        node = node.child_by_field_name("declarator")
    return None


def _extent(node):
    if node.parent.type in WRAPPERS and node.parent.named_child_count == 1:
        node = node.parent
    first = node
    while first.prev_sibling and first.prev_sibling.type in LEADING:
        first = first.prev_sibling
    last = node.next_sibling if node.next_sibling and node.next_sibling.type in (",", ";") else node
    return first.start_byte, last.end_byte


def _new_parameter(parameters, written):
    """It comes first, or after the receiver, where it is always valid."""
    first = next(iter(parameters.named_children), None)
    if first is None or first.text == b"void":
        return parameters.start_byte, parameters.end_byte, f"({written})"
    if first.type == "self_parameter" or first.text.startswith((b"this:", b"self:")):
        return first.end_byte, first.end_byte, f", {written}"
    return first.start_byte, first.start_byte, f"{written}, "
