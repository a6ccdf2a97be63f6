"""gRPC, Connect and Twirp: from a stub's call to the method in the `.proto` file and to its handlers.

Generated code is often not in the repository, and the `.proto` file may not be either. So the key, a service and a
method, is read from the names that the generators give to stubs and base classes. The schema only confirms it.
"""

import re
from collections.abc import Iterable, Iterator

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.features.links.messages.ends import EVERYWHERE, UNSURE, Channel, End, Side
from symhive.features.links.messages.search import holding_any
from symhive.features.links.rpc.grpc_servers import Served, served_in
from symhive.features.links.rpc.grpc_stubs import services_called, stubs_named_in
from symhive.features.links.rpc.spelling import folded, spellings
from symhive.model.facts import Fact
from symhive.model.registry import language_of
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import Change, View

SYSTEM = "grpc"
_SCHEMA = "protobuf"
HINTS = ("grpc", "connectrpc", "twirp", "tonic::", "pb2", "protobuf")
_PACKAGE = re.compile(rb"\bpackage\s+([\w.]+)\s*;")


class Schemas:
    """The methods of all services. `view.derived(Schemas)`."""

    def __init__(self, view: View) -> None:
        paths = sorted(path for path in view.index.paths("kinds", "interface") if path.endswith(".proto"))
        self.files = list(fetched(view.files[path] for path in paths))
        self.methods: dict[str, list[Symbol]] = {}  # by folded name
        self.packages: dict[str, set[str]] = {}  # those that have a service, by its folded name
        for file in self.files:
            for each in file.symbols():
                if each.kind == "method":
                    self.methods.setdefault(folded(each.name), []).append(each)
                elif each.kind == "interface":
                    self.packages.setdefault(folded(each.name), set()).add(_package_of(file.content))

    def after(self, view: View, changes: list[Change]) -> "Schemas":
        is_changed = any(file and file.content.language == _SCHEMA for change in changes for file in change)
        return Schemas(view) if is_changed else self

    def declaring(self, method: str) -> dict[str, Symbol]:
        """The methods of a name, by the folded name of their service."""
        return {folded(each.parent.name): each for each in self.methods.get(_plain(method), ()) if each.parent}


def _package_of(content: Content) -> str:
    found = _PACKAGE.search(content.source)
    return found[1].decode() if found else ""


def _plain(method: str) -> str:
    """Folded, and without what some generators add to a method's name."""
    return folded(re.sub(r"(?<=\w)Async$|^(?:Prepare)?Async(?=[A-Z])", "", method))


def _is_hinted(content: Content) -> bool:
    lowered = content.source.lower()
    return any(hint.encode() in lowered for hint in HINTS)


class GrpcReader:
    def __init__(self, view: View) -> None:
        self._view, self._graph, self._schemas = view, view.derived(Graph), view.derived(Schemas)
        self._served: dict[File, list[End]] = {}

    def files(self) -> Iterator[File]:
        yield from self._schemas.files
        yield from map(self._view.files.__getitem__, holding_any(self._view, HINTS))
        for methods in self._schemas.methods.values():
            yield from self._holding(methods[0].name, is_sender=True)
            yield from self._holding(methods[0].name, is_sender=False)

    def ends_in(self, file: File) -> list[End]:
        if file.content.language == _SCHEMA:
            return [self._declared(each) for each in file.symbols() if each.kind == "method"]
        if not _is_source(file) or not (file.content.noted(_is_hinted) or self._schemas.files):
            return []
        return [*self._served_in(file), *self._calls_in(file)]

    def _calls_in(self, file: File) -> Iterator[End]:
        syntax, schemas = syntax_of(file), self._schemas
        # A service without a schema here is taken on the word of its stub's name.
        named = file.content.noted(stubs_named_in) if file.content.noted(_is_hinted) else {}
        unknown = {key for key, name in named.items() if key not in schemas.packages and name.endswith("Service")}
        for call in checked(syntax.calls.values()):
            name = syntax.text(call.span)
            services = schemas.declaring(name).keys() | (unknown if not _NO_REQUEST.fullmatch(name) else ())
            yield from self._called(file, call, services) if services else ()

    def _called(self, file: File, call: Fact, services: set[str]) -> Iterator[End]:
        name = syntax_of(file).text(call.span)
        for service, is_sure in services_called(self._graph, file, call, services):
            yield self._end("sends", service, name, file, call.span[0], name, None, is_sure)

    def handled_by(self, symbol: Symbol) -> Iterator[End]:
        file = symbol.file
        if file.content.language == _SCHEMA:
            yield from [self._declared(symbol)] if symbol.kind == "method" else []
        elif (symbol.kind in CALLABLE_KINDS or symbol.kind in VALUE_KINDS) and self._may_serve(symbol):
            holder = self._graph.meanings.container_of(symbol)
            names = (symbol.name, holder.name) if holder else (symbol.name,)
            files = [
                file,
                *([holder.file] if holder else []),
                *(each for name in names for each in self._registering(name)),
            ]
            yield from (end for each in dict.fromkeys(files) for end in self._served_in(each))

    def _may_serve(self, symbol: Symbol) -> bool:
        if _plain(symbol.name) in self._schemas.methods or symbol.file.content.noted(_is_hinted):
            return True
        return bool(self._registering(symbol.name))

    def _registering(self, name: str) -> list[File]:
        """The files that hold a name and register a service."""
        return (
            [file for file in self._view.index.naming(name) if file.path in self._registrars]
            if self._registrars
            else []
        )

    @lazy
    def _registrars(self) -> frozenset[str]:
        services = {each.parent.name for methods in self._schemas.methods.values() for each in methods if each.parent}
        calls = [
            "addService",
            *(form % name for name in services for form in ("Register%sServer", "New%sHandler", "New%sServer")),
        ]
        return frozenset(path for name in calls for path in self._view.calling[name])

    def opposite(self, end: End) -> Iterator[End]:
        if end.system != SYSTEM:
            return
        service, method = end.key.partition("/")[0], end.label.partition("/")[2]
        if end.is_sender:
            yield from map(self._declared, self._schemas.methods.get(_plain(method), ()))
            for symbol in (each for name in spellings(method) for each in self._view.named(name)):
                yield from self.handled_by(symbol) if not is_generated(symbol.file) else ()
            yield from (each for file in self._holding(method, is_sender=False) for each in self._served_in(file))
            return
        for file in filter(_is_source, self._holding(method, is_sender=True)):
            for call in (call for name in _called_as(method) for call in syntax_of(file).calls_named(name)):
                yield from self._called(file, call, {service})

    def _holding(self, method: str, is_sender: bool) -> list[File]:
        """The files that call a method, or that name it as they register a service."""
        if is_sender:
            paths = {path for name in _called_as(method) for path in self._view.calling[name]}
        else:
            paths = {file.path for name in spellings(method) for file in self._registering(name)}
            paths.update(path for name in (*spellings(method), "GrpcMethod") for path in self._view.defining[name])
            paths.update(self._view.calling["GrpcMethod"])
        return [self._view.files[path] for path in sorted(paths)]

    def _served_in(self, file: File) -> list[End]:
        if file not in self._served:
            served = map(self._as_declared, served_in(self._graph, file) if _is_source(file) else ())
            self._served[file] = [
                self._end("handles", each.service, each.method, file, each.start, each.method, each.handler)
                for each in served
                if self._is_method(file, each)
            ]
        return self._served[file]

    def _as_declared(self, served: Served) -> Served:
        """Some generators add `Service` to a service's name, though many names end with it anyway."""
        known, shorter = self._schemas.packages, served.service.removesuffix("Service")
        is_added = folded(served.service) not in known and (folded(shorter) in known or shorter.endswith("Service"))
        return served._replace(service=shorter) if is_added else served

    def _is_method(self, file: File, served: Served) -> bool:
        """A server's class has helpers too. Without a schema they cannot be told, but nothing calls them by a stub."""
        if folded(served.service) in self._schemas.packages:
            return folded(served.service) in self._schemas.declaring(served.method)
        return served.is_telling and file.content.noted(_is_hinted) and not served.method.startswith("_")

    def _declared(self, method: Symbol) -> End:
        service, start = method.parent.name if method.parent else "", method.definition.name_start
        return self._end("declares", service, method.name, method.file, start, method.name, method)

    def _end(
        self,
        side: Side,
        service: str,
        method: str,
        file: File,
        start: int,
        name: str,
        symbol: Symbol | None,
        is_sure: bool = True,
    ) -> End:
        declared = self._schemas.declaring(method).get(folded(service))
        label = declared.qualified_name.replace(".", "/") if declared else f"{service}/{method.removesuffix('Async')}"
        channel = self._channel(folded(service), file) if is_sure else UNSURE
        return End(
            "rpc", SYSTEM, f"{folded(service)}/{_plain(method)}", side, file, start, name, symbol, channel, label
        )

    def _channel(self, service: str, file: File) -> Channel:
        """Where several packages have such a service, as two versions of an API do, the file must tell which."""
        packages = self._schemas.packages.get(service, set())
        if len(packages) < 2:
            return EVERYWHERE
        if file.content.language == _SCHEMA:
            return EVERYWHERE._replace(only=_package_of(file.content))
        shared = set.intersection(*(set(each.split(".")) for each in packages))
        words = set(re.findall(r"[a-z\d]+", " ".join(_import_texts(file)).lower()))
        named = [each for each in packages if (own := set(each.lower().split(".")) - shared) and own <= words]
        return EVERYWHERE._replace(only=named[0]) if len(named) == 1 else UNSURE


_NO_REQUEST = re.compile(
    r"(?i)close|shutdown|new\w*|with\w+|create|connect|dispose|getChannel|\w*Stub|\w*ServiceClient"
)


def _import_texts(file: File) -> Iterable[str]:
    return (f"{each.module} {each.name}" for each in syntax_of(file).imports)


def _called_as(method: str) -> list[str]:
    pascal = spellings(method)[0]
    return [*spellings(method), f"{pascal}Async", f"Async{pascal}", f"PrepareAsync{pascal}"]


def _is_source(file: File) -> bool:
    return language_of(file.content.language).is_code and not is_generated(file)
