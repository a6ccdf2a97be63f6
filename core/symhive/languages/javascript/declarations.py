"""Reads the types in a package's declarations, which compute far more than a project's own code does.

Nothing is worked out. A conditional type is taken to be either of its branches, and the member that the code goes on to
name then tells them apart.
"""

import re
from dataclasses import dataclass

from symhive.libraries.ecosystem import CALL, MODULE
from symhive.model.facts import Span
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import Symbol

_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//.*|/\*[\s\S]*?\*/""")
_TOKEN = re.compile(r"""\s*(?:"[^"\n]*"|'[^'\n]*'|`[^`]*`|[\w$]+|=>|\S)""")
_ONLY_METHOD = re.compile(r"""\{\s*(\w+)(\([^{}]*\)):([^{};]*);?\s*\}\[["']\1["']\]""")
_MAPPED = re.compile(r"\{\s*(?:[+-]?readonly )?\[(\w+) in keyof (\w+)[^\]]*\][+-]?\??:([^{};]*);?\s*\}")
_IMPORTED = re.compile(r"""\bimport\(["']([^"']+)["']\)""")


@dataclass
class _Brackets:
    start: int  # of the type that is being read inside them
    member: int = 0  # where the member that is being read starts
    is_object: bool = False
    is_testing: bool = False  # between `extends` and `?`
    open_branches: int = 0


def plain_type(written: str) -> str:
    """`A extends B ? C : D` as `C | D`, and signatures as function types."""
    written = _COMMENT.sub(lambda found: found[1] or " ", written)
    written = _IMPORTED.sub(lambda found: MODULE + found[1].encode().hex(), written)
    written = _MAPPED.sub(_unmapped, _ONLY_METHOD.sub(r"(\2 =>\3)", written))
    kept: list[str] = []
    around = [_Brackets(0)]
    for spaced in _TOKEN.findall(written):
        token, inside = spaced.strip(), around[-1]
        if token == "?" and inside.is_testing:
            del kept[inside.start :]
            inside.is_testing = False
            inside.open_branches += 1
            continue
        if token == ":" and inside.open_branches and not inside.is_testing:
            spaced = " |"
            inside.open_branches -= 1
        elif token == ":" and kept[-1:] == [")"]:
            spaced = " =>"
        elif token in "(<" and inside.is_object and len(kept) - inside.member < 2:
            kept.append(":" if kept[inside.member :] else f" {CALL}:")  # a method or a call signature, as a field
        kept.append(token if token == ")" else spaced)
        if token in "([<{":
            around.append(_Brackets(len(kept), len(kept), is_object=token == "{"))
        elif token in ")]>}" and len(around) > 1:
            around.pop()
        elif token == "extends":
            inside.is_testing = True
        elif token in ",;" or (token in (":", "=>") and not inside.is_testing):
            inside.start, inside.is_testing = len(kept), False
            inside.member = len(kept) if token in ",;" else inside.member
    return "".join(kept)


def _unmapped(mapped: re.Match[str]) -> str:
    """It has the members of its source. If it changes their types, what follows from them is in doubt."""
    key, source, value = mapped.groups()
    return source if value.strip() == f"{source}[{key}]" else f"({source} | any)"


def call_signatures(holder: Symbol) -> list[Span]:
    """Those written directly in an interface or an object type. Each is a scope, like a function type."""
    file, definition = holder.file, holder.definition
    found: list[Span] = []
    for each in syntax_of(file).within("scope", (definition.body_start, definition.end)):
        start = each.span[0]
        is_nested = bool(found) and start < found[-1][1]
        if file.content.source[start] in b"(<" and not is_nested and file.symbol_at(start) == holder:
            found.append(each.span)
    return found
