"""Where a type implements an interface just by having its methods, losing one breaks the places that rely on that."""

from collections.abc import Iterator

from symhive.features.changes.diff import twin_in
from symhive.model.parsed.reading import arguments_of
from symhive.model.parsed.syntax import holds
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance
from symhive.snapshot.symbol import Symbol


def no_longer_satisfying(old: Graph, new: Graph, method: Symbol) -> Iterator[Reference]:
    """`method` is one of the old view. A type may have fitted an interface by chance, so a use has to be found."""
    if not language_in(method.file).typing.structural_interfaces or not (holder := old.meanings.container_of(method)):
        return
    if holder.kind == "interface":
        pairs = [(holder, each) for each in old.hierarchy.subtypes(holder) if each.kind != "interface"]
    else:
        pairs = [(each, holder) for each in old.hierarchy.supertypes(holder) if each.kind == "interface"]
    for pair in pairs:
        interface, built = (twin_in(new.view.files, each) for each in pair)
        if interface and built and built not in new.hierarchy.subtypes(interface):
            is_whole = not new.hierarchy.foreign_ancestors(Instance(built))
            for call in _calls_passing(new, built, interface):
                confidence = call.confidence if is_whole else "medium"
                yield Reference(call.file, call.start, call.name, "call", (), confidence)


def _calls_passing(graph: Graph, built: Symbol, interface: Symbol) -> Iterator[Reference]:
    for mention in graph.references_to(interface):
        if not (mention.targets and (function := mention.source)):
            continue
        parameters = scopes_of(function.file).filled_by_arguments(function.definition)
        for position, parameter in enumerate(parameters):
            if holds(parameter.type, mention.start):
                yield from (each for each in graph.calls_to(function) if _passes(graph, each, position, built))


def _passes(graph: Graph, use: Reference, position: int, built: Symbol) -> bool:
    syntax = syntax_of(use.file)
    call = syntax.calls.get(use.start)
    arguments = arguments_of(syntax, call)[position : position + 1] if call and use.targets else []
    values = (graph.meanings.held(use.file, each) for each in arguments)
    return any(isinstance(each, Instance) and each.sure and each.symbol == built for each in values)
