"""A call without a receiver passes over a namesake that cannot take it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symhive.graph.values import Foreign, Named, Value, Want, symbols_of
from symhive.languages.language import words
from symhive.parsing.facts import Fact
from symhive.parsing.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.view.symbol import File

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_NOT_CALLABLE = words("String Int Long Float Double Boolean Char List Set Map int long float double boolean")


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name, at = resolver.syntax_of(file).text(call.span), call.span[0]
    if call.settings or not resolver.view.defining[name] or resolver.calls.receiver(file, call) is not None:
        return None
    found = resolver.expressions.denoted(file, call.span, Want.CALL)
    if isinstance(found, Foreign) and found.name in _NOT_CALLABLE and (around := file.symbol_at(at)):
        # `fun term(term: String) = term(Text(term))`
        return resolver.extensions.bare(
            file, resolver.names.lookup(file, name, around.definition.name_start, Want.CALL), at
        )
    functions = [each for each in symbols_of(found) if each.kind in CALLABLE_KINDS]
    if not functions or any(resolver.overloads.accepts(each, file, call) for each in functions):
        return None
    if classes := tuple(each for each in symbols_of(found) if each.kind in TYPE_KINDS):  # beside its factories
        return Named(classes)
    if all(each.parent for each in functions):  # a test is often named after the function that it calls
        return resolver.extensions.bare(file, resolver.names.lookup(file, name, file.content.size, Want.CALL), at)
    return None
