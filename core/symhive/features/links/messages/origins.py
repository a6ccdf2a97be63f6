"""Traces an expression back to where it was declared, and to the definitions that it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.text import BOM
from symhive.extract.routes.written import list_items, site_ending
from symhive.features.links.http.reading import declared_value
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import chain_start, is_name_byte, labelled, receiver_end, receiver_word
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

MAX_ALIASES = 6  # names that stand for other names

_PATH = re.compile(rb"(?:::|\\)?[@$]*(?!\d)[\w$\x80-\xff]+(?:(?:\??\.|::|->|\\)[#$]?[\w\x80-\xff]+)*")
_CLASS_MARK = re.compile(rb"(?:::class(?:\.java)?|\.class|\.name)\Z")
_CONSTRUCTED = re.compile(rb"(?:\(?new\s+|typeof\(|&)?[\\\w.:]*?([A-Z]\w*)\s*(?:[({<)]|\Z)")
_PROPERTY = re.compile(rb"""(?:async\s+)?["']?(\w+)["']?\s*""")
_DOTTED_STRING = re.compile(r"""["']((?:\w+\.)+)(\w+)["']""")


class Declaration(NamedTuple):
    """Of a variable, a field or a parameter."""

    file: File
    fact: Fact
    symbol: Symbol | None  # a local has none

    @property
    def id(self) -> str:
        return self.symbol.id if self.symbol else f"{self.file.path}:{self.fact.span[0]}"

    @property
    def value(self) -> Span | None:
        """A parameter's default is not its value."""
        if self.fact.form != "definition":
            return None if self.fact.form == "parameter" else self.fact.value
        return declared_value(syntax_of(self.file), self.fact)

    @property
    def span(self) -> Span:
        """All of it: its annotations, its type and its value."""
        spans = list(filter(None, (self.fact.span, self.fact.type, self.fact.value)))
        if self.symbol:
            spans.append((self.symbol.definition.start, self.symbol.definition.end))
        return min(start for start, _ in spans), max(end for _, end in spans)

    @property
    def text(self) -> str:
        return syntax_of(self.file).text(self.span)


def name_ending(file: File, end: int) -> Span | None:
    """It reads the text, since a call that needs no brackets ends where the name that is its last argument does."""
    syntax, start = syntax_of(file), end
    while is_name_byte(syntax, start - 1):
        start -= 1
    start += len(BOM) * syntax.source.startswith(BOM, start)
    return (start, end) if start < end else None


def is_plain_name(file: File, span: Span) -> bool:
    """Whether the whole span is a name such as `a.b.c`."""
    return _PATH.fullmatch(syntax_of(file).code, *span) is not None


def declarations(graph: Graph, file: File, end: int) -> Iterator[Declaration]:
    """Of the name that ends here, then of the name that it was given, and so on."""
    for _ in range(MAX_ALIASES):
        found = _declaration(graph, file, end)
        if found is None:
            return
        yield found
        if not (found.value and is_plain_name(found.file, found.value)):
            return
        file, end = found.file, found.value[1]


def _declaration(graph: Graph, file: File, end: int) -> Declaration | None:
    syntax, scopes, name = syntax_of(file), scopes_of(file), name_ending(file, end)
    if name is None:
        return None
    declared = scopes.declared(syntax.text(name)) if receiver_end(syntax, name[0]) is None else {}
    nearest = next(filter(None, map(declared.get, scopes.at(name[0]).outwards())), None)
    for each in reversed(nearest.bindings) if nearest and not nearest.definitions else ():
        if each.at < name[0] and each.fact.form != "narrow" and not holds(each.fact.value, name[0]):
            return Declaration(file, each.fact, None)
    named = symbols_of(graph.meanings.denoted(file, name, Want.VALUE))
    return next((Declaration(each.file, header_of(each), each) for each in named if each.kind in VALUE_KINDS), None)


class Named(NamedTuple):
    """A function or a class. One that is not of this repository has only its name."""

    name: str
    symbol: Symbol | None


def named_by(graph: Graph, file: File, span: Span) -> list[Named]:
    """The functions and classes that an expression names, and the classes of the objects that it gives."""
    syntax, (start, end) = syntax_of(file), span
    if mark := _CLASS_MARK.search(syntax.code, start, end):
        end = mark.start()
    if dotted := _DOTTED_STRING.fullmatch(syntax.text(span)):
        module = graph.meanings.module_named(file, dotted[1][:-1], span)
        found = symbols_of(graph.meanings.in_module(module, dotted[2], Want.CALL))
        return [Named(dotted[2], found[0] if found else None)]
    name = name_ending(file, end) if is_plain_name(file, (start, end)) else None
    if name:
        meant = symbols_of(graph.meanings.denoted(file, name, Want.TYPE if mark else Want.CALL))
        if found := [each for each in meant if each.kind in CALLABLE_KINDS or each.definition.is_type]:
            return [Named(each.name, each) for each in found]
    value = graph.meanings.held(file, (start, end))
    found = [each.symbol for each in value.options if isinstance(each, Instance)] or symbols_of(value)
    if found:
        return [Named(each.name, each) for each in found]
    if written := _CONSTRUCTED.match(syntax.code, start, end):
        # The methods that are called on a new object are a library's, which set its options and return it.
        found = symbols_of(graph.meanings.denoted(file, written.span(1), Want.TYPE)) if b"new" in written[0] else []
        return [Named(syntax.text(written.span(1)), found[0] if found else None)]
    if isinstance(value, Foreign) and value.name.isidentifier() and (value.module or value.name[0].isupper()):
        return [Named(value.name, None)]
    return [Named(syntax.text(name), None)] if name and not _declaration(graph, file, end) else []


def is_inline(file: File, span: Span) -> bool:
    fact = syntax_of(file).expressions.get(span)
    return fact is not None and fact.form == "lambda"


def functions_passed(graph: Graph, file: File, span: Span, method: str = "", depth: int = 0) -> list[Symbol]:
    """What a handler's argument stands for, through lists, `bind` and wrappers. Of a class, it is its `method`."""
    syntax = syntax_of(file)
    if depth > MAX_ALIASES:
        return []
    if is_inline(file, span):
        inner = file.symbol_at(span[1] - 1)
        return [inner] if inner and inner.definition.end == span[1] and inner.kind in CALLABLE_KINDS else []
    if parts := list_items(file, span):
        if len(parts) == 2 and syntax.code[parts[1][0]] in b"'\"":  # a class, and the name of its method
            method, parts = syntax.text(parts[1])[1:-1], parts[:1]
        return [each for part in parts for each in functions_passed(graph, file, part, method, depth + 1)]
    if (
        (call := site_ending(file, span[1]))
        and call.start >= span[0]
        and call.call.arguments
        and not _CONSTRUCTED.match(syntax.code, *span)
    ):
        end = call.receiver_end
        is_bound = call.name == "bind" and end and receiver_word(syntax, call.start) != "std"
        inner_spans = [(max(chain_start(syntax, end), 0), end)] if is_bound and end else call.positional
        return [each for inner in inner_spans for each in functions_passed(graph, file, inner, method, depth + 1)][:1]
    start = span[0] + syntax.code.startswith(b"&", span[0])
    found = [each.symbol for each in named_by(graph, file, (start, span[1])) if each.symbol]
    return [function for each in found for function in _functions_of(graph, each, method)]


def _functions_of(graph: Graph, symbol: Symbol, methods: str) -> list[Symbol]:
    if not symbol.definition.is_type:
        return [symbol]
    found = (symbols_of(graph.meanings.our_member(Instance(symbol), name, Want.CALL)) for name in methods.split())
    return next(filter(None, found), [])


def properties(graph: Graph, file: File, span: Span) -> Iterator[tuple[str, Symbol | None]]:
    """The names in an object that is written in place, each with the function that it holds."""
    syntax = syntax_of(file)
    for item in list_items(file, span):
        if key := _PROPERTY.match(syntax.code, *item):
            name = syntax.text(key.span(1))
            defined = [each for each in file.named(name) if each.definition.name_start == key.start(1)]
            passed = functions_passed(graph, file, labelled(syntax, item)[1])
            yield name, next(iter([each for each in defined if each.kind in CALLABLE_KINDS] or passed), None)
