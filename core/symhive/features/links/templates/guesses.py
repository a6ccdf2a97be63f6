"""What a member may mean where nothing shows its receiver's type. The answer is never `high`."""

import re

from symhive.features.links.templates.classes import camel, classes_named
from symhive.features.links.templates.engine import Engine
from symhive.resolve.files import is_readable, language_in
from symhive.resolve.graph import Graph
from symhive.resolve.values import UNKNOWN, Instance, Named, Value
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import Symbol

MAX_NAMESAKES = 50  # files that define a name, beyond which it is too common to look into
MIN_GUESSED_NAME_LENGTH = 4


def named_after_classes(graph: Graph, engine: Engine, variable: str) -> list[Instance]:
    """`order` is likely to be an `Order`, and so is `last_order` unless there is a `LastOrder`."""
    words = re.findall(r"[A-Z][^A-Z]*", camel(variable.strip("@$")))
    named = (classes_named(graph, engine.languages, "".join(words[first:])) for first in range(len(words)))
    return [Instance(each, sure=False) for each in next(filter(None, named), [])]


def only_member(graph: Graph, engine: Engine, name: str) -> Value:
    """The member of this name, if just one class has it and libraries are unlikely to."""
    spellings = engine.defined_as(name)
    is_common = any(len(graph.view.defining[each]) > MAX_NAMESAKES for each in spellings)
    if is_common or name in engine.common or len(name) < MIN_GUESSED_NAME_LENGTH:
        return UNKNOWN
    members: dict[Symbol | None, Symbol] = {}
    for each in (symbol for spelling in spellings for symbol in graph.view.named(spelling)):
        is_ours = each.file.content.language in engine.languages and not is_test_path(each.path)
        is_member = each.kind == "method" or (each.kind == "field" and each.name == name)
        if is_ours and is_member and not graph.hierarchy.overridden(each):
            members.setdefault(graph.meanings.container_of(each), each)
    found = list(members.values())
    if len(found) != 1 or name in language_in(found[0].file).library.common_methods:
        return UNKNOWN
    return UNKNOWN if engine.has_plain_objects and is_readable(found[0]) else Named((found[0],), sure=False)
