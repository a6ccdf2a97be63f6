"""Finds the handlers of gRPC services: by a generated base class, by a registration, or by an annotation."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.extract.routes.written import FrameworkCall, list_items
from symhive.features.links.messages.origins import declarations, named_by, properties
from symhive.features.links.messages.places import Annotation
from symhive.features.links.messages.strings import keys_at
from symhive.model.facts import Span
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol

_BASE = re.compile(
    r"""(?:Unimplemented|Unsafe)(\w+)(?:Server|Handler)$
    |(\w+)(?:::|\.)(?:Async|Callback)?Service$
    |(\w+)Grpc\.(?:\3|AsyncService)$
    |(?:\w+_)?([^\W_]+?)(?:Servicer|(?:Coroutine)?ImplBase|Base|(?:Async)?Provider|Interface|Server|Implementation)$
    |(\w+)$""",
    re.VERBOSE,
)
_TELLING_BASE = re.compile(r"Unimplemented|Unsafe|Grpc|(?:Servicer|ImplBase|ServiceBase|[.:]Service)$|(\w+)\.\1Base$")
_SERVICE_OPTION = re.compile(rb"\s*,\s*service:\s*([\w.]+)")  # after a base that all services share
_REGISTERS = re.compile(rb"\b(?:Register(\w+)Server|New(\w+)(?:Handler|Server)|addService|service)(?=\s*\()")
_DEFINITION = re.compile(r"(\w+?)(?:\.service|Definition)?$")
_ANNOTATED = Annotation("GrpcMethod GrpcStreamMethod GrpcStreamCall")


class Served(NamedTuple):
    service: str
    method: str
    start: int
    handler: Symbol | None
    is_telling: bool = True  # otherwise other code is written alike, and only a schema can show that it is a service


def served_in(graph: Graph, file: File) -> Iterator[Served]:
    """It may give what only looks like a service, so the caller checks each against the schemas."""
    yield from _by_base(graph, file)
    yield from _by_registration(graph, file)
    yield from _by_annotation(graph, file) if _ANNOTATED.is_named_in(file.content.source) else ()


def _by_base(graph: Graph, file: File) -> Iterator[Served]:
    syntax = syntax_of(file)
    for base in syntax.facts("base"):
        option = _SERVICE_OPTION.match(syntax.code, base.span[1])
        named = _BASE.search(syntax.text(option.span(1) if option else base.span))
        heir = _heir(graph, file, base.span[0]) if named else None
        # A bare name may be a generated trait's. Where types name their own bases, it is any class at all.
        if not (named and heir) or (named[5] and not syntax.facts("extension")):
            continue
        written = graph.meanings.written_type(file, base.span)
        if not isinstance(written, Instance) or is_generated(written.symbol.file):
            heirs = [heir, *graph.hierarchy.descendants(heir)]
            is_telling = _TELLING_BASE.search(named.string) is not None
            methods = _methods(graph, named[named.lastindex or 0], base.span[0], heirs)
            yield from (each._replace(is_telling=is_telling) for each in methods)


def _heir(graph: Graph, file: File, base: int) -> Symbol | None:
    for scope in scopes_of(file).at(base).outwards():
        if scope.fact and scope.fact.form == "extension":
            owner = graph.meanings.written_type(file, scope.fact.owner)
            return owner.symbol if isinstance(owner, Instance) else None
        if scope.index >= 0:
            return Symbol(file, scope.index)
    return None


def _methods(graph: Graph, service: str, start: int, holders: Iterable[Symbol]) -> Iterator[Served]:
    members = (each for holder in holders for each in graph.meanings.members_of(holder))
    return (Served(service, each.name, start, each) for each in members if each.kind in CALLABLE_KINDS)


def _by_registration(graph: Graph, file: File) -> Iterator[Served]:
    syntax = syntax_of(file)
    for found in _REGISTERS.finditer(syntax.code):
        if not ((call := syntax.calls.get(found.start())) and call.arguments):
            continue
        arguments = graph.meanings.arguments(file, call)
        if found.lastindex and arguments:
            server = arguments[-1 if found[1] else 0]
            holders = [each.symbol for each in named_by(graph, file, server) if each.symbol]
            methods = _methods(graph, found[found.lastindex].decode(), found.start(), holders)
            yield from (each._replace(is_telling=bool(found[1])) for each in methods)
        elif len(arguments) == 2 and (named := _DEFINITION.search(syntax.text(arguments[0]))):
            yield from _implemented(graph, file, named[1], arguments[1])


def _implemented(graph: Graph, file: File, service: str, span: Span) -> Iterator[Served]:
    """By an object with a function for each method."""
    start = span[0]
    for each in declarations(graph, file, span[1]):
        file, span = (each.file, each.value) if each.value else (file, span)
    for name, handler in properties(graph, file, span):
        yield Served(service, name, start, handler)
    if not list_items(file, span):
        yield from _methods(graph, service, start, filter(None, (each.symbol for each in named_by(graph, file, span))))


def _by_annotation(graph: Graph, file: File) -> Iterator[Served]:
    for found in _ANNOTATED.find(file):
        handler, call = Symbol(file, found.subject), FrameworkCall(file, found.call)
        given = [next(iter(keys_at(graph, file, span)), "") for span in call.positional]
        service, method = [*given, "", ""][:2]
        yield Served(service or (handler.parent or handler).name, method or handler.name, call.start, handler)
