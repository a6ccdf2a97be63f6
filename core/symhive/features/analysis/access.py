"""Whether a use of a variable or a field writes it."""

import re
from typing import Literal

from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.reference import Reference

Access = Literal["read", "write"]

_LOOK_BACK = 200  # bytes
_ITEMS = rb"(?:\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\])*"
_ASSIGNED = re.compile(_ITEMS + rb"[ \t]*(?:(?:[-+*/%&|^.@:]|\*\*|//|<<|>>>?|&&|\|\||\?\?|&\^)?=(?![=>~])|\+\+|--)")
_CHAIN = rb"(?:[\w$@.>:-]|\[[^\[\]\n]*\])*"
_STEPPED_OR_DELETED = re.compile(rb"(?:\+\+|--|\bdel(?:ete)? +|\bunset\(|&mut +|\b(?:out|ref) +)" + _CHAIN + rb"\Z")
# `a.x, b.y = pair`, with the name anywhere among the targets.
_TARGETS_BEFORE = re.compile(rb"[ \t]*[(\[]?(?:" + _CHAIN + rb", *)*" + _CHAIN)
_TARGETS_AFTER = re.compile(_ITEMS + rb"(?:, *" + _CHAIN + rb")*[)\]]? +:?=(?![=>])")
_ANNOTATED = re.compile(rb": *[\w.]+(?:\[[^=\n]*\])?(?: *\| *\w+)* *=(?![=>])")
_AFTER_AN_OPENING, _COLON = re.compile(rb"[({,]\s*\Z"), re.compile(rb":(?!:)")


def access_of(use: Reference) -> Access | None:
    """To set one of its items, or to give it a value in a constructor's call, writes it too. `None`: it is no value."""
    if use.usage != "use" or not any(each.kind in VALUE_KINDS for each in use.targets):
        return None
    if use.via or not use.file.content.shard.syntax:
        return "read"
    code, end = syntax_of(use.file).code, use.start + len(use.name.encode())
    before = code[max(use.start - _LOOK_BACK, 0) : use.start]
    line = before.rpartition(b"\n")[2]
    if _ASSIGNED.match(code, end) or _STEPPED_OR_DELETED.search(line):
        return "write"
    if _TARGETS_BEFORE.fullmatch(line) and (_TARGETS_AFTER.match(code, end) or _ANNOTATED.match(code, end)):
        return "write"
    is_label = use.targets[0].kind == "field" and _AFTER_AN_OPENING.search(before) and _COLON.match(code, end)
    return "write" if is_label else "read"
