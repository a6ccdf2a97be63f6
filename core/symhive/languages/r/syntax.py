from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

if TYPE_CHECKING:
    from tree_sitter import Node

    from symhive.model.language import Captures

_CLASS = re.compile(rb"(?:\w+::)?(?:R6Class|setRefClass)\s*\(")
_PROTOTYPE = re.compile(rb"(?:\w+::)?ggproto\s*\(")


def _call_of(argument: Node | None) -> Node | None:
    return argument and argument.parent and argument.parent.parent


def _is_member(argument: Node, source: bytes) -> bool:
    """Whether it is `b` in `R6Class(public = list(b = 1))` or in `ggproto(b = 1)`."""
    call = _call_of(argument)
    if call is None or _PROTOTYPE.match(source, call.start_byte):
        return call is not None
    outer = _call_of(call.parent) if source.startswith(b"list", call.start_byte) else None
    return outer is not None and bool(_CLASS.match(source, outer.start_byte))


def member(captures: Captures, source: bytes) -> Iterator[Captures]:
    if _is_member((captures.get("definition.method") or captures["definition.field"])[0], source):
        yield captures


R = Language(
    name="r",
    assignments_declare=True,
    recognition=Recognition(extensions=(".r",), filenames=(".Rprofile",), interpreters=("Rscript",)),
    parsing=Parsing(queries=("r/query.scm",), readers={"member": member}),
    notation=Notation(separators=(b":::", b"::", b"$", b"@"), name_marks=b".", colon_labels=False),
    keywords=Keywords(
        null_names=words("NULL"), self_names=words("self private .self"), constructor_names=words("initialize")
    ),
)
