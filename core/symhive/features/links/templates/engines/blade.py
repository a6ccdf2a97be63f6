"""Laravel's Blade."""

import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import paired
from symhive.features.links.templates.classes import camel, classes_named
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name
from symhive.features.links.templates.expressions import Notation
from symhive.features.links.templates.patterns import ITEM, NAME, PARENTHESES, between
from symhive.model.language import words
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Named, Value, Want
from symhive.snapshot.symbol import Symbol

_PHP = words("php")
_COMPONENTS = {"x-": "View/Components/", "livewire:": "Livewire/"}  # how a tag starts, and where its class is
_ACCESSOR = re.compile(r"get([A-Z]\w*)Attribute")
_loops = paired(r"@(?:foreach|forelse)\b", r"@end(?:foreach|forelse)\b")


def _names(path: str, text: str) -> Iterator[Name]:
    below = path.rpartition("views/")[2].removesuffix(".blade.php")
    return map(Name, dict.fromkeys((below.replace("/", "."), below)))


def _provided(graph: Graph, renderer: Symbol, name: str) -> Value | None:
    """A component, a Livewire class or a mailable passes its public members."""
    holder = renderer.parent
    if holder is None or renderer.name not in ("render", "build", "content"):
        return None
    if name == "$this":
        return Instance(holder)
    found = graph.meanings.our_member(Instance(holder), name.lstrip("$"), Want.VALUE) if name[0] == "$" else None
    return found and graph.meanings.settle(found)


def _everywhere(graph: Graph, name: str) -> Value | None:
    """Global functions, classes, and the class of a component such as `<x-forms.text-input>`."""
    if name.startswith(tuple(_COMPONENTS)):
        classes = classes_named(graph, _PHP, camel(re.split(r"^x-|[.:]", name)[-1]))
        found = [each for each in classes if name in _tags_for(each)]
    else:
        functions = [each for each in graph.view.named(name) if each.kind == "function" and each.path.endswith(".php")]
        found = functions or classes_named(graph, _PHP, name)
    return Named(tuple(found)) if len(found) == 1 else None


def _tags_for(component: Symbol) -> Iterator[str]:
    for tag, folder in _COMPONENTS.items():
        if component.kind == "class" and folder in component.path:
            below = component.path.rpartition(folder)[2].removesuffix(".php").replace("/", ".")
            yield tag + re.sub(r"(?<=\w)(?=[A-Z])", "-", below).lower()


def _defined_as(name: str) -> tuple[str, ...]:
    return f"get{camel(name)}Attribute", name, camel(name)[:1].lower() + camel(name)[1:]


def _read_as(name: str) -> tuple[str, ...]:
    """An accessor such as `getFullNameAttribute` or `fullName` is read as `full_name`."""
    stem = accessor[1] if (accessor := _ACCESSOR.fullmatch(name)) else name
    return name, re.sub(r"(?<!^)(?=[A-Z])", "_", stem).lower(), stem[:1].lower() + stem[1:]


BLADE = Engine(
    _PHP,
    endings=(".blade.php",),
    ignored=r"\{\{--(?s:.)*?(?:--\}\}|\Z)|@verbatim\b(?s:.)*?(?:@endverbatim|\Z)|@\{\{",
    code=(
        between(r"\{\{", r"\}\}"),
        between(r"\{!!", r"!!\}"),
        between(r"@php\b(?! \()", "@endphp"),
        rf"(?<!\w)@(?!media\b|click\b)\w+[\x20]?({PARENTHESES})",
        r"""\s:[\w-]+="([^"]*\$[^"]*)""",
    ),
    tags=(r"<(x-[\w.-]+|livewire:[\w.-]+)",),
    notation=Notation(
        link=r" (?:\??->|::) \$?",
        variable=rf"\${NAME}|{NAME}",
        literal=r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|//.*|(?:\b\w++\\)+""",
    ),
    binders=(
        Binder(
            rf"@(?:foreach|forelse) \((?P<value>.{{1,500}}?)\sas\s (?:\$\w+ => )?(?P<name>\${NAME}) \)",
            _loops,
            is_loop=True,
        ),
        Binder(rf"(?:@php \(?|[;\n]) (?P<name>\${NAME}) =(?![=>]) (?P<value>{ITEM})"),
        Binder(rf"@var\s (?P<type>[\w\\<>\[\]]+) (?P<name>\${NAME})"),
        Binder(r"""@inject \( ["'](?P<name>\w+)["'] , ["'](?P<type>[\w\\]+)"""),
    ),
    sigil="$",
    pair=rf"""["'](?P<name>{NAME})["'] => (?P<value>{ITEM})""",
    names=_names,
    inclusions=(
        Inclusion(
            rf"""@(?:include(?:If)?|extends|component) \( ["'](?P<template>[\w./-]+)["']"""
            rf"""(?P<pairs>(?:[^()]++|{PARENTHESES})*+)"""
        ),
    ),
    before_name=r"(?i:view|markdown|make|text) (?:\(|:)|::view \([^()]*,",
    provided=_provided,
    everywhere=_everywhere,
    tags_for=_tags_for,
    names_code=True,
    defined_as=_defined_as,
    read_as=_read_as,
    results={
        **dict.fromkeys(
            words("all get where orderBy latest sortBy sortByDesc take filter reverse values items"), "Self"
        ),
        **dict.fromkeys(words("first last"), "E"),
    },
    common=words("""
        name title body value values keys count first last links errors email user path status type text content
        description message format isEmpty isNotEmpty created_at updated_at diffForHumans merge total check guest
    """),
    builtins=words("$loop $errors $attributes $slot null true false as new"),
)
