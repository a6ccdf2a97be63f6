"""Which methods are private or protected."""

import re
from bisect import bisect_left
from typing import cast

from symhive.languages.language import Visibility
from symhive.view.content import Content
from symhive.view.symbol import Symbol

_STATEMENT = re.compile(rb"^([ \t]*)(private|protected|public)\b[ \t]*((?::[\w?!=]+,?\s*)*)(?:#.*|\r)?$", re.MULTILINE)


def visibility(symbol: Symbol) -> Visibility:
    """From `private def`, `private :name`, or the last bare `private` above it."""
    if symbol.kind == "field" or symbol.modifiers[:1] == ["private"]:
        return "private"
    parent, found = symbol.parent, b"public"
    if parent is None or symbol.kind != "method" or "self" in symbol.modifiers:
        return "public"
    content, start = symbol.file.content, symbol.definition.start
    indent = start - content.source.rfind(b"\n", 0, start) - 1
    statements = content.derived(_statements)
    first, last = (
        bisect_left(statements, at, key=re.Match.start) for at in (parent.definition.start, parent.definition.end)
    )
    for each in statements[first:last]:
        is_named = symbol.name.encode() in re.findall(rb"[\w?!=]+", each[3])
        if is_named or (not each[3] and each.start() < start and len(each[1]) <= indent):
            found = each[2]
    return cast(Visibility, found.decode())


def _statements(content: Content) -> list[re.Match[bytes]]:
    return list(_STATEMENT.finditer(content.source))
