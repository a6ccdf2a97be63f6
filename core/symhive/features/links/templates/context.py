"""What the code that renders a template passes to it."""

from collections.abc import Iterator

from symhive.features.links.templates.engine import Engine
from symhive.features.links.templates.patterns import ITEM, as_pattern, as_text, compiled
from symhive.features.links.templates.rendering import Rendering
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import arguments_of, labelled, trimmed
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Value, Want

# The calls and brackets in which a string is the name of a variable, and the next item is its value.
_SETTERS = r"(?:\b(?:addAttribute|addObject|put|with|share|Set|assign)|ModelAndView) \((?:[^(),]*,)? "
_LISTERS = "compact"  # takes the names of the function's own variables
_BUILDERS = frozenset({"dict", "update"})  # take variables as labelled arguments


def passed_by(graph: Graph, engine: Engine, rendering: Rendering, name: str) -> Iterator[Value]:
    """Each value that the code gives to a template's variable."""
    file, _, renderer = rendering
    key = name.removeprefix(engine.sigil)
    if key.encode() in (renderer.source if renderer else file.content.source):
        yield from (graph.meanings.held(file, each) for each in _values(rendering, key))
        yield from _listed(graph, rendering, key, name)
    if renderer and (provided := engine.provided(graph, renderer, name)):
        yield provided
    if engine.passes_subject and (call := _call_around(graph, rendering)):
        subject = graph.meanings.held(file, arguments_of(syntax_of(file), call)[-1])
        if any(isinstance(each, Instance) for each in subject.options):
            yield graph.meanings.member(subject, name, Want.VALUE)


def _span_of(rendering: Rendering) -> Span:
    file, _, renderer = rendering
    return (renderer.definition.start, renderer.definition.end) if renderer else (0, file.content.size)


def _values(rendering: Rendering, key: str) -> Iterator[Span]:
    """As in `{"key": value}`, `context["key"] = value`, `model.put("key", value)` and `render(name, key=value)`."""
    syntax, (start, end) = syntax_of(rendering.file), _span_of(rendering)
    code, quoted = as_text(syntax.code[start:end]), rf"""["']{as_pattern(key)}["']"""
    given = rf"(?:{quoted} (?::|=>|\] =(?!=))|{_SETTERS}{quoted} ,|locals: \{{[^{{}}]*?\b{as_pattern(key)}:) ({ITEM})"
    for found in compiled(given).finditer(code):
        yield trimmed(syntax, start + found.start(1), start + found.end(1))
    for call in syntax.within("call", (start, end)):
        is_rendering = call.arguments and call.arguments[0] <= rendering.start < call.arguments[1]
        if is_rendering or syntax.text(call.span) in _BUILDERS:
            pairs = (labelled(syntax, each) for each in arguments_of(syntax, call))
            yield from (value for label, value in pairs if label == key)


def _listed(graph: Graph, rendering: Rendering, key: str, name: str) -> Iterator[Value]:
    file, syntax = rendering.file, syntax_of(rendering.file)
    for call in syntax.within("call", _span_of(rendering)):
        is_lister = syntax.text(call.span) == _LISTERS
        if is_lister and key in (syntax.text(each)[1:-1] for each in arguments_of(syntax, call)):
            yield graph.meanings.settle(graph.meanings.lookup(file, name, call.span[0], Want.VALUE))


def _call_around(graph: Graph, rendering: Rendering) -> Fact | None:
    argument = graph.meanings.argument_around(rendering.file, rendering.start)
    return graph.meanings.call_taking(rendering.file, argument) if argument else None
