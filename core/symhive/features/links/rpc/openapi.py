"""OpenAPI's `operationId`: from the calls of a generated client to the operation and to the code that serves it.

Where the client's own code is in the repository, its request is an HTTP link, and its callers call it directly.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.features.links.messages.ends import EVERYWHERE, UNSURE, Channel, End, Side
from symhive.features.links.rpc.receivers import describing
from symhive.features.links.rpc.spelling import folded, spellings
from symhive.model.facts import Fact
from symhive.model.parsed.reading import receiver_end
from symhive.model.registry import language_of
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_document, is_generated
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import Change, View

ID_KEYS = ("operationId", "operation_id")
SYSTEM = "openapi"

_ID = re.compile(rb"""\boperation(?:Id|_id)["']?\s*[:=]\s*(["']?)([\w.-]+)""")
_SPECIFICATION = re.compile(rb"""\b(?:openapi|swagger)["']?\s*:""")
_MODULE = re.compile(rb"""x-(?:\w+-router-controller|eov-operation-handler)["']?\s*:\s*["']?([\w./-]+)""")
_SERVER_BASE = re.compile(r"Api(?:Delegate|Controller|Service)?$")
_SERVER_PARAMETER = re.compile(r"RequestObject\b|ResponseWriter\b|\b(?:echo|gin)\.Context\b")
_CLIENT = re.compile(r"[a-z]Api\b|ClientWithResponses\b")


class Operation(NamedTuple):
    name: str
    start: int
    module: str  # of its handler, where the specification names one


def _operations_in(content: Content) -> list[Operation]:
    source, is_code = content.source, language_of(content.language).is_code
    if b"operation" not in source or not (is_code or _SPECIFICATION.search(source)):
        return []
    modules = list(_MODULE.finditer(source))
    found = []
    for each in _ID.finditer(source):
        owner = content.definition_at(each.start())
        if not is_code or (each[1] and owner >= 0 and each.start() < content.definitions[owner].head_start):
            module, _, name = each[2].decode().rpartition(".")
            nearest = min(modules, key=lambda other: abs(other.start() - each.start()), default=None)
            found.append(Operation(name, each.start(2), module or (nearest[1].decode() if nearest else "")))
    return found


class Operations:
    """All that have an id, in a specification or in an annotation. `view.derived(Operations)`."""

    def __init__(self, view: View, files: Iterable[File] | None = None) -> None:
        named = {file for key in ID_KEYS for file in view.index.naming(key)} if files is None else files
        self.files = sorted(filter(_has_operations, fetched(named)), key=lambda file: file.path)
        self.by_key: dict[str, list[tuple[File, Operation]]] = {}
        for file in self.files:
            for each in file.content.noted(_operations_in):
                self.by_key.setdefault(folded(each.name), []).append((file, each))

    def after(self, view: View, changes: list[Change]) -> "Operations":
        paths = {file.path for change in changes for file in change if file}
        changed = [view.files[path] for path in paths if path in view.files and _has_operations(view.files[path])]
        kept = [file for file in self.files if file.path not in paths]
        return self if len(kept) == len(self.files) and not changed else Operations(view, kept + changed)


def _has_operations(file: File) -> bool:
    return not is_document(file.path) and bool(file.content.noted(_operations_in))


def _key_of(called: str) -> str:
    return folded(re.sub(r"(?<=\w)(?:Async|WithResponse|WithHttpInfo|_with_http_info)$", "", called))


def _called_as(name: str) -> list[str]:
    return [each + suffix for each in spellings(name) for suffix in ("", "Async", "WithResponse", "WithHttpInfo")]


class OpenApiReader:
    def __init__(self, view: View) -> None:
        self._view, self._graph, self._operations = view, view.derived(Graph), view.derived(Operations)

    def files(self) -> Iterator[File]:
        yield from self._operations.files
        for name in (name for each in self._operations.by_key.values() for name in _called_as(each[0][1].name)):
            yield from (self._view.files[path] for path in (*self._view.calling[name], *self._view.defining[name]))

    def ends_in(self, file: File) -> Iterator[End]:
        if not (known := self._operations.by_key):
            return
        yield from (self._declared(file, each) for each in file.content.noted(_operations_in))
        if language_of(file.content.language).is_code:
            syntax = syntax_of(file)
            yield from (end for each in file.symbols() for end in self._serving(each))
            calls = (call for call in syntax.calls.values() if _key_of(syntax.text(call.span)) in known)
            yield from (end for call in calls for end in self._called(file, call))

    def handled_by(self, symbol: Symbol) -> Iterator[End]:
        if symbol.file in self._operations.files:
            yield from (self._declared(symbol.file, each) for each in symbol.file.content.noted(_operations_in))
        yield from self._serving(symbol)

    def opposite(self, end: End) -> Iterator[End]:
        if end.system != SYSTEM:
            return
        if end.is_sender:
            yield from (self._declared(*each) for each in self._operations.by_key.get(end.key, ()))
            yield from (
                each for name in spellings(end.label) for one in self._view.named(name) for each in self._serving(one)
            )
            return
        for name in _called_as(end.label):
            for file in map(self._view.files.__getitem__, self._view.calling[name]):
                yield from (each for call in syntax_of(file).calls_named(name) for each in self._called(file, call))

    def _declared(self, file: File, operation: Operation) -> End:
        """An annotation's is on the handler itself."""
        symbol = file.symbol_at(operation.start)
        if language_of(file.content.language).is_code:
            return _end("handles", operation.name, file, operation.start, symbol)
        # The outline of a long specification leaves out its inner keys.
        is_outlined = symbol is not None and symbol.name == "operationId"
        return _end("declares", operation.name, file, operation.start, symbol if is_outlined else None)

    def _serving(self, symbol: Symbol) -> Iterator[End]:
        """Other layers often have a function of the same name, so something else must show that this one serves it."""
        declared = self._operations.by_key.get(folded(symbol.name))
        if declared and symbol.kind in CALLABLE_KINDS and not is_generated(symbol.file):
            stem = "/" + symbol.path.rpartition(".")[0].removesuffix("/__init__")
            is_named = any(each.module and stem.endswith("/" + each.module.replace(".", "/")) for _, each in declared)
            if is_named or _SERVER_PARAMETER.search(symbol.signature) or self._implements_api(symbol):
                yield _end("handles", declared[0][1].name, symbol.file, symbol.definition.name_start, symbol)

    def _implements_api(self, method: Symbol) -> bool:
        holder = self._graph.meanings.container_of(method)
        bases = self._graph.meanings.written_bases(holder) if holder else ()
        return any(_SERVER_BASE.search(syntax_of(file).text(base.span)) for file, base, _ in bases)

    def _called(self, file: File, call: Fact) -> Iterator[End]:
        syntax = syntax_of(file)
        end, name = receiver_end(syntax, call.span[0]), syntax.text(call.span)
        if end is None or end < 0 or is_generated(file):
            return
        bound = self._graph.meanings.reference_of_call(file, call)
        if not (bound and bound.confidence == "high") and any(map(_CLIENT.search, describing(self._graph, file, end))):
            is_one = len({each.path for each, _ in self._operations.by_key.get(_key_of(name), ())}) < 2
            yield _end("sends", name, file, call.span[0], None, EVERYWHERE if is_one else UNSURE)


def _end(side: Side, name: str, file: File, start: int, symbol: Symbol | None, channel: Channel = EVERYWHERE) -> End:
    return End("rpc", SYSTEM, _key_of(name), side, file, start, name, symbol, channel, name)
