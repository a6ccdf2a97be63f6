"""Tells most functions from handlers without reading any route, so that questions about them do not wait for that."""

import re
from functools import cache

from symhive.extract.routes.framework import METHODS, Framework
from symhive.extract.routes.frameworks import FILE_ROUTINGS, FRAMEWORKS
from symhive.model.registry import language_of
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

_WORD = re.compile(rb"\w+")


def may_handle(view: View, declaring: frozenset[str], symbol: Symbol) -> bool:
    """`declaring` are the paths of the files with routes. A handler is named in one, or is found by a convention."""
    content, definition = symbol.file.content, symbol.definition
    kin = language_of(content.language).kin
    if _is_routed_by_file(kin) or symbol.path in declaring:
        return True
    if not declaring or symbol.kind not in CALLABLE_KINDS:
        return bool(declaring)
    actions, marks = _conventions(kin)
    if symbol.name.lower() in actions and (symbol.parent or definition.owner):
        return True
    if not marks.isdisjoint(_WORD.findall(content.source, definition.start, definition.head_start)):
        return True
    names = view.derived(Graph).meanings.spellings(symbol)
    return any(file.path in declaring for name in names for file in view.index.naming(name))


def _is_for(framework: Framework, kin: str) -> bool:
    return any(language_of(each).kin == kin for each in framework.languages)


@cache
def _is_routed_by_file(kin: str) -> bool:
    return any(_is_for(each.framework, kin) for each in FILE_ROUTINGS)


@cache
def _conventions(kin: str) -> tuple[frozenset[str], frozenset[bytes]]:
    """The names of the methods that handle requests without being named, and the decorators that make one do so."""
    actions, marks = set(METHODS), set[str]()
    for each in (each for each in FRAMEWORKS if _is_for(each, kin)):
        actions.update(each.view_actions, (each.instance_method, each.class_method))
        actions.update(name for listed in each.resources.values() for name, _, _ in listed)
        marks.update(each.action_marks)
    return frozenset(map(str.lower, actions)), frozenset(map(str.encode, marks))
