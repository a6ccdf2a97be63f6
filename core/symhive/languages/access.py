"""Words such as `private` that hold for the members after them, as a query's `@access` captures them."""

from bisect import bisect_left
from typing import cast

from symhive.base.text import decode
from symhive.model.facts import Fact, unpack_facts
from symhive.resolve.language import Visibility
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import Symbol


def access_in(holder: Symbol) -> list[tuple[Visibility, Fact]]:
    """The access words of a type, in order, without those of the types inside it."""
    file, definition = holder.file, holder.definition
    facts = file.content.derived(_access_facts)
    first, last = (bisect_left(facts, at, key=_start) for at in (definition.start, definition.end))
    own = [each for each in facts[first:last] if file.symbol_at(each.span[0]) == holder]
    return [(cast(Visibility, decode(file.content.source[slice(*each.span)])), each) for each in own]


def _access_facts(content: Content) -> list[Fact]:
    tables = unpack_facts(content.shard.syntax).tables
    return sorted((fact for table in tables if table.form == "access" for fact in table.facts()), key=_start)


def _start(fact: Fact) -> int:
    return fact.span[0]
