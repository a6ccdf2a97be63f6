"""The members of an object literal that its declared type no longer allows, where a compiler checks that."""

import re
from collections.abc import Iterator

from symhive.features.changes.diff import twin_in
from symhive.resolve.arguments import is_required, is_variadic
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import header_of, is_readable, language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance
from symhive.snapshot.symbol import Symbol

_PLAIN_TYPE = re.compile(r":?\s*(\w+)(?:<[^&|]*>)?")
_ANY_KEY = re.compile(rb"[{;,\n]\s*(?:readonly\s+)?\[")

# The most parameters that each member may require. `None`: any number.
Shape = dict[str, int | None]


def no_longer_allowed(old: Graph, new: Graph, holder: Symbol) -> list[Symbol]:
    """`holder` is a variable of the old view."""
    now = twin_in(new.view.files, holder)
    if not (now and language_in(now.file).objects.literals and is_readable(now)):
        return []
    known = {each.name for each in _strays(old, holder)}
    return [each for each in _strays(new, now) if each.name not in known]


def _strays(graph: Graph, holder: Symbol) -> Iterator[Symbol]:
    shape = _declared_shape(graph, holder)
    for member in holder.children if shape else ():
        if member.kind == "method" and member.name.isidentifier() and "assigned" not in member.definition.tags:
            required = sum(map(is_required, scopes_of(member.file).filled_by_arguments(member.definition)))
            most = shape.get(member.name, -1)
            if most is not None and required > most:
                yield member


def _declared_shape(graph: Graph, holder: Symbol) -> Shape:
    """Empty if the literal is not checked against its type as it stands, or that type is not wholly known."""
    syntax, header = syntax_of(holder.file), header_of(holder)
    if not (header.type and header.value and (written := _PLAIN_TYPE.fullmatch(syntax.text(header.type)))):
        return {}
    if not re.fullmatch(r"\{.*\}", syntax.text(header.value), re.DOTALL):
        return {}
    declared = graph.meanings.written_type(holder.file, header.type)
    if isinstance(declared, Foreign) and declared.name == written[1] and not declared.module:
        members = edit_rules(holder.file.content.language).standard_shapes.get(declared.name, "").split()
        return {name: int(count) if count else None for name, _, count in (each.partition("/") for each in members)}
    if isinstance(declared, Instance) and declared.sure and declared.symbol.name == written[1]:
        return _own_shape(graph, declared)
    return {}


def _own_shape(graph: Graph, declared: Instance) -> Shape:
    types = [declared.symbol, *graph.hierarchy.ancestors(declared)]
    # An interface that is written twice is merged.
    is_whole = all(
        each.kind == "interface"
        and len(graph.view.defining[each.name]) == 1
        and sum(other.name == each.name for other in each.file.symbols()) == 1
        and not _ANY_KEY.search(each.source)
        for each in types
    )
    if not is_whole or graph.hierarchy.foreign_ancestors(declared):
        return {}
    shape: Shape = {}
    for member in (each for holder in types for each in holder.children):
        parameters = scopes_of(member.file).filled_by_arguments(member.definition)
        is_open = member.name in shape or is_readable(member) or any(map(is_variadic, parameters))
        shape[member.name] = None if is_open else len(parameters)
    return shape
