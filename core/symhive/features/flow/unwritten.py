"""Methods that an expression may run although the resolver binds no call to them."""

from collections.abc import Iterator

from symhive.model.parsed.reading import receiver_end
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import is_readable, language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

MAX_HEIRS = 100


def special_methods(graph: Graph, made: Symbol) -> list[Symbol]:
    """Those of a type that the runtime calls, on an object that is printed, compared, entered and so on."""
    methods = (each for each in graph.meanings.members_of(made) if each.kind == "method")
    special = (each for each in methods if each.name.startswith("__") and each.name.endswith("__"))
    return [each for each in special if "constructor" not in each.definition.tags]


def behind_brackets(graph: Graph, function: Symbol) -> Iterator[tuple[int, Symbol]]:
    """The methods that run where an object is called or indexed, each with its offset."""
    file, found = function.file, function.definition
    library, syntax, body = language_in(file).library, syntax_of(file), (found.body_start, found.end)
    calls = [(each.span[1], library.call) for each in syntax.within("call", body)]
    indexings = [(each.span[0], library.index) for each in syntax.within("applied", body)]
    for end, names in calls + indexings:
        for name in filter(graph.view.defining.__getitem__, names):
            for held in _objects(graph, file, end):
                for method in symbols_of(graph.meanings.member_or_extension(file, held, name, Want.CALL)):
                    yield from ((end, each) for each in (method, *graph.hierarchy.overriders(method)))


def supplied_by_heirs(graph: Graph, use: Reference) -> list[Symbol]:
    """The methods of its name that subtypes of the receiver have, where the receiver's own type has none.

    A mixin calls what only the classes that use it have, and a subclass may put a property in the place of a field.
    """
    end = receiver_end(syntax_of(use.file), use.start)
    if end is None or not graph.view.defining[use.name]:
        return []
    types = [held.symbol for held in _objects(graph, use.file, end) if graph.view.extending[held.symbol.name]]
    heirs = [heir for each in types for heir in graph.hierarchy.descendants(each)[:MAX_HEIRS]]
    holders = dict.fromkeys(each for heir in heirs for each in (heir, *graph.hierarchy.ancestors(Instance(heir))))
    members = (each for holder in holders for each in holder.file.named(use.name) if each.parent == holder)
    return [each for each in members if each.kind in CALLABLE_KINDS and (use.usage == "call" or is_readable(each))]


def _objects(graph: Graph, file: File, end: int) -> list[Instance]:
    return [each for each in graph.meanings.held_by_chain(file, end).options if isinstance(each, Instance)]
