"""Which methods are private or protected."""

from symhive.languages.access import access_in
from symhive.resolve.language import Visibility
from symhive.snapshot.symbol import Symbol


def visibility(symbol: Symbol) -> Visibility:
    """From `private def`, `private :name`, or the last bare `private` above it."""
    if symbol.kind == "field" or symbol.modifiers[:1] == ["private"]:
        return "private"
    parent, definition = symbol.parent, symbol.definition
    if parent is None or symbol.kind != "method" or "self" in symbol.modifiers:
        return "public"
    found: Visibility = "public"
    for word, statement in access_in(parent):
        start, end = statement.owner or statement.span
        is_for_instances = start == parent.definition.body_start
        if not start <= definition.start < end or (is_for_instances and "static" in definition.tags):
            continue
        named = statement.name and symbol.file.content.source[slice(*statement.name)]
        if named == f":{symbol.name}".encode() or (not named and statement.span[0] < definition.start):
            found = word
    return found
