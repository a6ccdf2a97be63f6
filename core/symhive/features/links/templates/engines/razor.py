"""Razor: the views and pages of ASP.NET, and Blazor's components."""

import posixpath
import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import braces
from symhive.features.links.templates.classes import classes_named
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name
from symhive.features.links.templates.expressions import Notation
from symhive.features.links.templates.patterns import BRACKETS, ITEM, NAME, PARENTHESES, STRING
from symhive.model.language import words
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Named, Value, Want
from symhive.snapshot.symbol import Symbol

_CSHARP = words("csharp")
_TYPE = r"(?P<type>[\w.]+(?:<[\w.,<>?\x20]*>)?(?:\[\])?)\??"
_VIEW = re.compile(r"(?P<app>.*)Views/(?P<controller>\w+)/(?P<action>\w+)\.cshtml")


def _names(path: str, text: str) -> Iterator[Name]:
    """A name without a folder is sought in the user's own folder, and then in `Shared`."""
    folder, name = posixpath.split(path.removesuffix(".cshtml"))
    view = _VIEW.fullmatch(path)
    controller = (f"{view['app']}Controllers/{view['controller']}Controller",) if view else ()
    yield Name(name) if folder.endswith("/Shared") else Name(name, (f"{folder}/", *controller))


def _renderers(graph: Graph, path: str) -> Iterator[Symbol]:
    """The class behind a page or component, or the action that a view is named after."""
    if behind := graph.view.files.get(f"{path}.cs"):
        yield from [each for each in behind.symbols() if each.kind == "class"][:1]
    if view := _VIEW.fullmatch(path):
        for controller in classes_named(graph, _CSHARP, f"{view['controller']}Controller"):
            if controller.path.startswith(view["app"]):
                yield from graph.meanings.own_members(controller, view["action"])


def _provided(graph: Graph, renderer: Symbol, name: str) -> Value | None:
    is_component = renderer.path.endswith(".razor.cs")
    return graph.meanings.our_member(Instance(renderer), name, Want.VALUE) if is_component else None


def _everywhere(graph: Graph, name: str) -> Value | None:
    classes = classes_named(graph, _CSHARP, name)
    return Named(tuple(classes)) if len(classes) == 1 else None


RAZOR = Engine(
    _CSHARP,
    endings=(".cshtml", ".razor"),
    ignored=r"@\*(?s:.)*?(?:\*@|\Z)|@@",
    code=(
        rf"(?<!\w)@(?:await\s)?({NAME}(?:\??\.{NAME}|(?=[(\[]){BRACKETS})*+|{PARENTHESES})",
        rf"(?:@|^ |\belse\s )(?:if|foreach|for|while|switch|using) ({PARENTHESES})",
        r"(?:^|@\{)[\x20\t]*+([\w(][^<\n]*;)[\x20\t}]*\r?$",
        r"""\s@(?:on\w+|bind[\w:-]*)="([^"]*)""",
    ),
    subject_code=(r"""\sasp-(?:validation-)?for="(?!@)([^"]*)""",),
    tags=(r"<([A-Z]\w*)",),
    notation=Notation(link=r"[?!]?\.", literal=rf"\$?{STRING}", holes=r"\{([^{}:]*)"),
    binders=(
        Binder(rf"@model\s {_TYPE}"),
        Binder(rf"@inject\s {_TYPE}\s (?P<name>{NAME})"),
        Binder(rf"\bforeach \( var\s (?P<name>{NAME})\s in\s (?P<value>{ITEM})", braces, is_loop=True),
        Binder(rf"\bforeach \( (?!var\b){_TYPE}\s (?P<name>{NAME})\s in\s", braces),
        Binder(rf"\bvar\s (?P<name>{NAME}) = (?:await\s|new\s)? (?P<value>{ITEM})"),
        # A helper's lambda is given the model. In `DisplayNameFor`, that is one of its elements.
        Binder(rf"(?<!Name)For \( (?P<name>{NAME}) =>(?P<subject>)"),
    ),
    subject_names=("Model",),
    names=_names,
    inclusions=(
        Inclusion(r'<partial\s name="(?P<template>\w+)"(?: (?:model|for)="@?(?P<value>[^"]*))?'),
        Inclusion(rf'Partial(?:Async)? \( "(?P<template>\w+)"(?: , (?P<value>{ITEM}))?'),
    ),
    before_name=r"View \(",
    renderers=_renderers,
    provided=_provided,
    everywhere=_everywhere,
    names_code=True,
    results={
        **dict.fromkeys(words("Where OrderBy OrderByDescending ThenBy Take Skip ToList ToArray Reverse"), "Self"),
        **dict.fromkeys(words("First FirstOrDefault Last LastOrDefault Single SingleOrDefault"), "E"),
    },
    common=words("Name Title Value Values Keys Count Length Text Type Identity Path Date Year Message Items Content"),
    builtins=words("Html Url ViewData ViewBag TempData User Context model page using inject var if else foreach base"),
)
