"""Thymeleaf, with the conventions of Spring's controllers."""

import re
from collections.abc import Iterator

from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import annotations_of
from symhive.features.links.templates.blocks import elements
from symhive.features.links.templates.classes import camel
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name
from symhive.features.links.templates.expressions import Notation
from symhive.features.links.templates.getters import getters_of, read_as
from symhive.features.links.templates.patterns import NAME
from symhive.model.language import words
from symhive.resolve.files import parameters_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Value, gathered
from symhive.snapshot.symbol import Symbol

_ATTRIBUTE = r"\b(?:th:|data-th-)"
_INCLUDES = rf"(?:{_ATTRIBUTE}(?:insert|replace|include)|layout:decorate)"
_INSIDE = r"((?:[^{}]++|\{[^{}]*+\})*+)"
_VALUE = r"\$\{(?P<value>[^{}]*+)\}"


def _names(path: str, text: str) -> Iterator[Name]:
    below = re.split(r"(?:^|/)(?:templates|views)/", path)[-1]
    return map(Name, (below.removesuffix(".html"), below))


def _provided(graph: Graph, handler: Symbol, name: str) -> Value:
    """A controller's model attributes, and the objects that are named after their class."""
    meanings, syntax, controller = graph.meanings, syntax_of(handler.file), handler.parent
    unnamed, found = list[Value](), list[Value]()
    for method in controller.children if controller else ():
        for annotation in annotations_of(Defined(method.file, method.index)):
            if annotation.name == "ModelAttribute":
                given = annotation.text(annotation.labelled("name") or annotation.argument(0, "value"))
                if given in ("", f'"{name}"'):
                    (found if given else unnamed).append(meanings.returned(method))
    for parameter in parameters_of(handler):
        is_named = f'"{name}"' in syntax.text(parameter.span) and "ModelAttribute" in syntax.text(parameter.span)
        (found if is_named else unnamed).append(meanings.written_type(handler.file, parameter.type))
    for call in syntax.within("call", (handler.definition.start, handler.definition.end)):
        if (
            syntax.text(call.span) in ("addObject", "addAttribute")
            and len(passed := meanings.arguments(handler.file, call)) == 1
        ):
            unnamed.append(meanings.held(handler.file, passed[0]))
    return gathered(
        [*found, *(each for each in unnamed if isinstance(each, Instance) and each.symbol.name == camel(name))]
    )


THYMELEAF = Engine(
    words("java kotlin"),
    endings=(".html",),
    recognises=lambda path, text: re.search(r"\s(?:th:|data-th-)[a-z]", text) is not None,
    ignored=r"<!--(?!/\*/)(?s:.)*?(?:-->|\Z)",
    code=(rf"\$\{{{_INSIDE}\}}",),
    subject_code=(rf"\*\{{(?!__){_INSIDE}\}}",),
    notation=Notation(variable=rf"[#@]?{NAME}", keys_are_members=True),
    binders=(
        Binder(rf"""{_ATTRIBUTE}each = ["'] (?P<name>{NAME})(?: , {NAME})? : {_VALUE}""", elements, is_loop=True),
        Binder(rf"""{_ATTRIBUTE}each = ["'] (?P<name>{NAME})(?: , {NAME})? : \*""", elements),
        Binder(rf"""{_ATTRIBUTE}object = ["'] {_VALUE}""", elements),
        Binder(rf"""{_ATTRIBUTE}with = "(?P<pairs>[^"]*)""", elements),
        Binder(rf"""{_ATTRIBUTE}fragment = ["'] \w+ \((?P<name>[^()]*)\)""", elements),
    ),
    pair=rf"(?P<name>{NAME}) = {_VALUE}(?= (?:[,)]|\Z))",
    names=_names,
    inclusions=(Inclusion(rf"""{_INCLUDES} = " (?:~\{{ )?(?P<template>[\w/.-]+)(?P<pairs>[^"]*)"""),),
    before_name=r"\breturn|\belse|ModelAndView \(|ViewName \(|process \(|[=?:]|->",
    provided=_provided,
    defined_as=lambda name: (*getters_of(name), name),
    read_as=read_as,
    naming_calls=True,
    results={"content": "list<First>", "get": "V", "values": "list<V>"},
    common=words("name value size length empty index count first last number content message class type"),
    builtins=words("param session application null true false and or not eq ne gt lt T new"),
)
