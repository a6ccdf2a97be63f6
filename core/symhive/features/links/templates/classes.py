"""Classes that a template or a convention names, with no import to say where they are."""

from collections.abc import Collection

from symhive.model.shard import TYPE_KINDS
from symhive.model.written_type import WrittenType
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of, nearest
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Value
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


def instance_of(graph: Graph, languages: Collection[str], written: WrittenType, path: str) -> Value:
    """A value of a type that the template at `path` writes out. Of namesakes, the nearest is meant."""
    arguments = tuple(instance_of(graph, languages, each, path) for each in written.arguments)
    classes = classes_named(graph, languages, written.name)
    qualified = [each for each in classes if ".".join(written.path).endswith(each.qualified_name)] or classes
    if not qualified:
        return Foreign(written.name, arguments) if written.name else UNKNOWN
    paths = nearest([each.path for each in qualified], path)
    meant = [each for each in qualified if each.path in paths]
    is_sure = len(qualified) == 1 or folder_of(meant[0].path) == folder_of(path)
    return Instance(meant[0], arguments, sure=is_sure) if len(meant) == 1 else UNKNOWN


def camel(name: str) -> str:
    """`line_item` and `lineItem` are `LineItem`."""
    return "".join(word[:1].upper() + word[1:] for word in name.replace("-", "_").split("_"))
