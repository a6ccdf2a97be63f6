"""Classes that a template or a convention names, with no import to say where they are."""

from collections.abc import Collection

from symhive.model.shard import TYPE_KINDS
from symhive.model.written_type import WrittenType
from symhive.resolve.graph import Graph
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Value, doubted, either
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import Symbol


def classes_named(graph: Graph, languages: Collection[str], name: str) -> list[Symbol]:
    """Those of the application, each once however many files it is written in."""
    found = [
        each
        for each in graph.view.named(name)
        if each.kind in TYPE_KINDS and each.file.content.language in languages and not is_test_path(each.path)
    ]
    return list({graph.meanings.same_as(each): each for each in reversed(found)}.values())[::-1]


def instance_of(graph: Graph, languages: Collection[str], written: WrittenType) -> Value:
    """A value of a type that a template writes out."""
    arguments = tuple(instance_of(graph, languages, each) for each in written.arguments)
    classes = classes_named(graph, languages, written.name)
    qualified = [each for each in classes if ".".join(written.path).endswith(each.qualified_name)] or classes
    if not qualified:
        return Foreign(written.name, arguments) if written.name else UNKNOWN
    found = either(Instance(each, arguments) for each in qualified)
    return found if len(qualified) == 1 else doubted(found)


def camel(name: str) -> str:
    """`line_item` and `lineItem` are `LineItem`."""
    return "".join(word[:1].upper() + word[1:] for word in name.replace("-", "_").split("_"))
