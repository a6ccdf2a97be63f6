"""Finds what is written about the class of a client, whose generated code is often not there to resolve."""

import re
from collections.abc import Iterator

from symhive.base.text import decode
from symhive.extract.routes.written import site_ending
from symhive.features.links.messages.origins import declarations, name_ending
from symhive.model.parsed.reading import MAX_CHAIN, Form, chain_start, last_step
from symhive.model.parsed.syntax import call_end
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance, symbols_of
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File

HEAD_BYTES = 200
_HEAD = re.compile(rb"(?:new\s+)?[\w.:\\]*\Z")  # the path before a called name
_OPTION = re.compile(rb"(?:[wW]ith\w+|clone|await|unwrap|expect|map_err|context|send_compressed|accept_compressed)\b")
_TAKES_SERVICE = re.compile(r"getService|create\w*Client")


def describing(graph: Graph, file: File, end: int) -> Iterator[str]:
    """The texts that may name the class of the receiver that ends here, the most telling first."""
    syntax = syntax_of(file)
    for value in graph.meanings.held_by_chain(file, end).options:
        if isinstance(value, Instance):
            yield value.symbol.qualified_name
        elif isinstance(value, Foreign):
            yield value.name
    end = _without_options(file, end)
    yield from _making(graph, file, end)
    for each in declarations(graph, file, end):
        start, stop = each.span
        yield syntax_of(each.file).text((start, each.value[0] if each.value else stop))
        yield from _making(graph, each.file, each.value[1]) if each.value else ()
    if name := name_ending(file, end):
        for assigned in re.finditer(rb"\b%b\s*(?:\|\||\?\?)?[=:](?!=)" % re.escape(syntax.written(name)), syntax.code):
            calls = syntax.within("call", (assigned.end(), syntax.code.find(b"\n", assigned.end() + 2)))
            yield from _making(graph, file, max(map(call_end, calls))) if calls else ()


def _without_options(file: File, end: int) -> int:
    """Where the stub ends in a chain such as `stub.withDeadline(1)` or `connect().await?`."""
    syntax = syntax_of(file)
    for _ in range(MAX_CHAIN):
        step = last_step(syntax, end)
        if step.previous is None or step.previous < 0:
            break
        if step.form is not Form.UNWRAP and not _OPTION.match(syntax.code, step.start):
            break
        end = step.previous
    return end


def _making(graph: Graph, file: File, end: int) -> Iterator[str]:
    """The call that ends here, without any call before it in its chain, and then the function that it calls."""
    syntax, end = syntax_of(file), _without_options(file, end)
    maker = site_ending(file, end)
    if maker and (maker.call.arguments or not maker.name[0].isupper()):
        head = _HEAD.search(syntax.code, max(maker.start - HEAD_BYTES, 0), maker.start)
        first = maker.positional[0][1] if maker.positional and _TAKES_SERVICE.match(maker.name) else None
        yield syntax.text(
            (head.start() if head else maker.start, first or (maker.call.arguments or maker.call.span)[0] + 1)
        )
        functions = symbols_of(graph.meanings.callee(file, maker.call))
        for each in (each for each in functions if not each.definition.is_type):
            yield each.signature.rpartition(")")[2] if is_generated(each.file) else decode(each.source)
    elif name_ending(file, end):  # a stub's class, where its methods are static
        yield syntax.text((max(chain_start(syntax, end), 0), end))
