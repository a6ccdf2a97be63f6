"""Tells which service a call goes to, from the name of its receiver's generated class."""

import re

from symhive.base.text import decode
from symhive.features.links.messages.places import receiver_text
from symhive.features.links.rpc.receivers import describing
from symhive.features.links.rpc.spelling import folded
from symhive.model.facts import Fact
from symhive.model.parsed.reading import receiver_end
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File

_STUB = re.compile(
    r"""\b(?:New|\w+_)?([A-Z][^\W_]*?)(?:Blocking|BlockingV2|Future|Coroutine|Async|Promise|NIO|Protobuf|JSON)?(?:Stub|Client|ClientImpl)\b
    |\b([A-Z]\w*?)(?:Grpc|GrpcKt)?(?:::|\.)(?:(?:[nN]ew\w*|blocking)?Stub|(?<=Grpc\.)stub)
    |\bnew\s+[\w.]+\.([A-Z]\w*)\s*\(
    |\b(?:getService|create\w*Client)\s*[<(]\s*["']?([A-Z]\w*)""",
    re.VERBOSE,
)
_LIKE_STUB = re.compile(r"(?i)stub|client")


def _services_in(text: str) -> dict[str, str]:
    """By their folded names."""
    names = (found[found.lastindex or 0] for found in _STUB.finditer(text))
    return {folded(name): name for name in names}


def stubs_named_in(content: Content) -> dict[str, str]:
    return _services_in(decode(content.source))


def services_called(graph: Graph, file: File, call: Fact, services: set[str]) -> list[tuple[str, bool]]:
    """Those of the services, given by folded names, on whose stub the call is made, each with whether that is sure."""
    syntax = syntax_of(file)
    end = receiver_end(syntax, call.span[0])
    if end is None or end < 0:
        return []
    bound = graph.meanings.reference_of_call(file, call)
    if bound and bound.confidence == "high" and not all(is_generated(each.file) for each in bound.targets):
        return []  # a client that was written by hand, whose own call of the stub is the link
    for text in describing(graph, file, end):
        if named := _services_in(text):
            return [(name, True) for key, name in named.items() if key in services]
    # Nothing says what the receiver is, as with a parameter without a type.
    if not _LIKE_STUB.search(receiver_text(syntax, call.span[0])):
        return []
    return [(name, False) for key, name in file.content.noted(stubs_named_in).items() if key in services]
