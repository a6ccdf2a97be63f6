"""Arguments whose type proves that a parameter cannot take them. Whatever is not known here fits."""

from collections.abc import Iterator
from itertools import repeat

from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of
from symhive.model.written_type import FUNCTION, LIST, MAP, TUPLE
from symhive.resolve.arguments import is_variadic, label_at
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Literal, Value
from symhive.snapshot.symbol import File, Symbol

_OBJECT = "object"


def clashing(graph: Graph, function: Symbol, file: File, call: Fact, defined_in: Graph | None = None) -> bool:
    """Whether the call has one. `defined_in` holds the function, if the call's `graph` does not."""
    if language_in(function.file).kin != language_in(file).kin:
        return False
    values, wanted = _arguments(graph, file, call), _parameters(defined_in or graph, function)
    return any(
        all(_excludes(graph, file, each, option) for each in value.options for option in expected.options)
        for value, expected in zip(values, wanted, strict=False)
    )


def _arguments(graph: Graph, file: File, call: Fact) -> Iterator[Value]:
    """Up to the first whose position says nothing."""
    syntax = syntax_of(file)
    for span in arguments_of(syntax, call):
        text = syntax.text(span)
        if label_at(file, span) or text.startswith("...") or text.endswith("..."):
            return
        value = graph.meanings.held(file, span)
        # An object that is written elsewhere may only have lent its keys or its values to the argument's type.
        is_far = not text.startswith("{") and any(isinstance(each, Literal) for each in value.options)
        yield UNKNOWN if is_far else value


def _parameters(graph: Graph, function: Symbol) -> Iterator[Value]:
    """The type that each position takes, without end if the last is variadic."""
    for parameter in scopes_of(function.file).filled_by_arguments(function.definition):
        expected = graph.meanings.written_type(function.file, parameter.type)
        if is_variadic(parameter):
            is_of_each = isinstance(expected, Foreign) and expected.name not in (LIST, TUPLE)  # and not of them all
            yield from repeat(expected) if is_of_each else ()
            return
        yield expected


def _excludes(graph: Graph, file: File, value: Value, expected: Value) -> bool:
    if not (value.sure and expected.sure and isinstance(expected, Foreign) and expected.name):
        return False
    wanted = _sort_of(file, expected)
    if wanted not in ("", _OBJECT) and _sort_of(file, value) not in ("", wanted):
        return True
    return edit_rules(file.content.language).is_no_subtype(graph.meanings, value, expected)


def _sort_of(file: File, value: Value) -> str:
    """Empty if it is not known. An alias or an enum may stand for a scalar."""
    scalars = edit_rules(file.content.language).scalars
    if not isinstance(value, Foreign):
        is_of_a_class = isinstance(value, Instance) and value.symbol.kind in ("class", "interface")
        return _OBJECT if is_of_a_class or isinstance(value, Lambda | Literal) else ""
    if value.name in (LIST, MAP, FUNCTION):
        return _OBJECT
    if value.module or value.subject:
        return ""
    return scalars.get("int" if value.name.isdigit() else value.name, "")  # a number can be a type
