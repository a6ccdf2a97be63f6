from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.languages.conditionals import join_branches
from symhive.languages.csharp.attributes import attribute_class, short_names
from symhive.languages.csharp.library import LIBRARY
from symhive.languages.csharp.rules import extension_method, out_variable, special_call, special_name
from symhive.model.facts import piece
from symhive.model.language import Language, Visibility, visibility_by_keyword, words

if TYPE_CHECKING:
    from symhive.extract.matches import Captures
    from symhive.snapshot.symbol import Symbol


def operator(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Its name runs from the keyword to the parameters."""
    yield captures | {"name": piece(captures["name"][0].start_byte, captures["arguments"][0].start_byte)}


def visibility(symbol: Symbol) -> Visibility:
    parent = symbol.parent
    if parent is None or parent.kind == "module":
        return "public" if symbol.kind == "module" else visibility_by_keyword("package")(symbol)
    is_open = parent.kind == "enum" or "explicit" in symbol.definition.tags
    is_positional = "record" in parent.modifiers and symbol.definition.start < parent.definition.body_start
    return "public" if is_open or is_positional else visibility_by_keyword("private")(symbol)


CSHARP = Language(
    name="csharp",
    queries=("csharp/query.scm",),
    extensions=(".cs", ".csx"),
    aliases=("c#",),
    prepare=join_branches,
    readers={"operator": operator},
    visibility=visibility,
    separators=(b"?.", b".", b"::"),
    name_marks=b"@",
    type_noise=re.compile(r"\b(?:ref|readonly|scoped|global(?=::))\b|(?<=\[)[^\]]*|(?<=[\w>\]?])\s+\w+(?=\s*[,)])"),
    null_names=words("null default"),
    super_names=words("base"),
    class_scope="methods",
    overloads=True,
    exact_arguments=True,
    global_names=True,
    sees_outer_namespaces=True,
    library=LIBRARY,
    special_name=special_name,
    special_callee=lambda *call: attribute_class(*call) or extension_method(*call),
    respell=short_names,
    special_parameter=out_variable,
    special_call=special_call,
)
