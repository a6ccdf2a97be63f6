"""A symbol's family: the definitions that must be renamed together, such as a method and its overrides."""

import re
from collections.abc import Iterable, Iterator

from symhive.base.deadline import checked
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import files_of, header_of, language_in, scopes_of
from symhive.resolve.graph import Graph
from symhive.resolve.placement import added_to, namesakes_beside
from symhive.resolve.values import Foreign, Instance, Want, symbols_of
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import Symbol, fetched

_ONE_VALUE = re.compile(rb"""\w: *(?:["'][^"']*["']|\d+|true|false|[A-Z]\w*\.[A-Z]\w*)[;,]?\Z""")


def family_of(graph: Graph, symbol: Symbol) -> list[Symbol]:
    family, known = [symbol], {symbol}
    files = files_of(graph.view, graph.view.defining[symbol.name], language_in(symbol.file).kin)
    namesakes = [each for file in fetched(files) for each in file.named(symbol.name)]
    required = dict.fromkeys(each for each in namesakes if _is_required_by_shape(graph, each))
    for member in checked(family):
        # Of two members that match by shape, one is required by an interface.
        matched = _matched_by_shape(graph, member, namesakes if member in required else required)
        for each in _relatives(graph, member, matched):
            if each.name == symbol.name and each not in known:
                known.add(each)
                family.append(each)
    return family


def related_types(graph: Graph, member: Symbol) -> list[Symbol]:
    """The type that holds a member, its heirs, and all that any of them inherits from or implements.

    An heir can implement one base's method with a method that it inherits from another, which ties those two bases.
    """
    container = graph.meanings.container_of(member) if member.kind != "function" else None
    if container is None:
        return []
    hierarchy = graph.hierarchy
    below = [container, *hierarchy.descendants(container)]
    above = [base for each in below for base in hierarchy.ancestors(Instance(each))]
    satisfied = [base for each in below for base in hierarchy.supertypes(each)]
    return list(dict.fromkeys(below + above + satisfied))


def _relatives(graph: Graph, symbol: Symbol, matched_by_shape: Iterable[Symbol]) -> Iterator[Symbol]:
    yield from graph.meanings.same_as(symbol)
    yield from graph.hierarchy.overridden(symbol)
    yield from graph.hierarchy.overriders(symbol)
    yield from _named_after_type(graph, symbol)
    yield from matched_by_shape
    yield from _tags_of_one_union(graph, symbol)
    language, meanings = language_in(symbol.file), graph.meanings
    if not language.calling.overloads:
        yield from _other_versions(graph, symbol)
    namesakes = [own for each in related_types(graph, symbol) for own in meanings.own_members(each, symbol.name)]
    if not (language.calling.overloads or language.scoping.fields_apart or language.typing.structural_interfaces):
        yield from namesakes  # a field overrides too, and can stand in for a method
    elif symbol.kind == "method":
        methods = [each for each in namesakes if each.kind == "method"]
        yield from (each for each in methods if not language.calling.overloads or meanings.overrides(each, symbol))


def is_shape(graph: Graph, holder: Symbol) -> bool:
    """Whether a class can be of this type without saying so."""
    if holder.kind != "class":
        return holder.kind in ("interface", "type") and language_in(holder.file).objects.structural_types
    bases, shape_bases = graph.hierarchy.bases(Instance(holder)), edit_rules(holder.file.content.language).shape_bases
    return any(isinstance(base, Foreign) and base.name in shape_bases for base in bases)


def _is_required_by_shape(graph: Graph, member: Symbol) -> bool:
    if (holder := member.parent) is None:
        return False
    return (
        holder.kind == "interface" if language_in(member.file).typing.structural_interfaces else is_shape(graph, holder)
    )


def _matched_by_shape(graph: Graph, member: Symbol, namesakes: Iterable[Symbol]) -> Iterator[Symbol]:
    """Members that implement each other without saying so. That takes a class with all of an interface's members."""

    def fills(method: Symbol, wanted: Symbol) -> bool:
        if method.kind != "method" or wanted.parent is None or not _is_required_by_shape(graph, wanted):
            return False
        if language_in(wanted.file).typing.structural_interfaces:  # itself, or through a type that embeds it
            return wanted.parent in related_types(graph, method)
        if method.parent is None:
            return False
        if is_generated(method.file) or is_generated(wanted.file):  # a vendored library keeps its names
            return False
        names, offering = {each.name for each in wanted.parent.children}, Instance(method.parent)
        return len(names) > 1 and all(graph.meanings.our_member(offering, name, Want.VALUE) for name in names)

    return (each for each in namesakes if fills(each, member) or fills(member, each))


def _tags_of_one_union(graph: Graph, field: Symbol) -> Iterator[Symbol]:
    """In `type Shape = Circle | Square`, the field that tells them apart needs one name in all."""
    if field.parent is None or not _is_tag(field):
        return
    for use in graph.references_to(field.parent):
        union = use.file.symbol_at(use.start)
        if use.targets and union is not None and union.kind == "type" and b"|" in union.source:
            parts = (part for each in graph.uses_in(union) for part in each.targets if part.definition.is_type)
            yield from (own for part in parts for own in graph.meanings.own_members(part, field.name) if _is_tag(own))


def _is_tag(field: Symbol) -> bool:
    return (
        field.kind == "field"
        and language_in(field.file).objects.literal_types
        and bool(_ONE_VALUE.search(field.source))
    )


def _other_versions(graph: Graph, symbol: Symbol) -> Iterator[Symbol]:
    """Namesakes that are one thing: a getter's setter, a version in an `else` or for another platform, and so on."""
    scopes, definition = scopes_of(symbol.file), symbol.definition
    fields_apart = language_in(symbol.file).scoping.fields_apart
    for each in (each for each in namesakes_beside(symbol) if each.kind == symbol.kind or not fields_apart):
        is_member = symbol.parent is not None and symbol.parent.kind not in CALLABLE_KINDS
        is_loose = "method" in (symbol.kind, each.kind) and not is_member  # of an object literal with no name
        if not is_loose and scopes.around(each.index) is scopes.around(symbol.index):
            yield each
    if package_files := language_in(symbol.file).importing.package_files:
        for path in package_files(symbol.path, graph.project):
            file = graph.view.files[path]
            namesakes = added_to(file, [definition.owner], symbol.name) if definition.owner else file.named(symbol.name)
            yield from (each for each in namesakes if each.qualified_name == symbol.qualified_name)


def _named_after_type(graph: Graph, symbol: Symbol) -> Iterator[Symbol]:
    """For a type, its constructors and the fields that embed it, since they bear its name. For those, the type."""
    meanings = graph.meanings
    if symbol.definition.is_type:
        yield from (each for each in meanings.members_of(symbol) if each.kind in CALLABLE_KINDS and _builds(each))
        if language_in(symbol.file).typing.structural_interfaces:
            yield from (each for each in graph.view.named(symbol.name) if symbol in _embedded(graph, each))
    elif _builds(symbol) and (container := meanings.container_of(symbol)):
        yield container
    else:
        yield from _embedded(graph, symbol)


def _builds(member: Symbol) -> bool:
    return "constructor" in member.definition.tags


def _embedded(graph: Graph, field: Symbol) -> list[Symbol]:
    start = field.definition.name_start
    if field.kind != "field" or not holds(header_of(field).type, start):
        return []
    span = (start, start + len(field.name.encode()))
    return symbols_of(graph.meanings.denoted(field.file, span, Want.TYPE))
