"""The routes that the paths of files declare, as `app/users/[id]/route.ts` does."""

import posixpath
import re
from collections.abc import Iterator

from symhive.extract.routes.by_file import DEFAULT, FileRouting
from symhive.extract.routes.declaration import Passed
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.frameworks import FILE_ROUTINGS
from symhive.extract.routes.paths import joined
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import site_ending
from symhive.features.links.handlers import Handlers
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Module, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol, fetched, texts_of


class RoutesByFile:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.all = [route for routing in FILE_ROUTINGS for route in self._routes(routing)]

    def _routes(self, routing: FileRouting) -> Iterator[tuple[str, str, Symbol, Framework, Defined]]:
        view = self._graph.view
        for folder in self._applications(routing):
            inside = sorted(path for path in view.files if path.startswith(folder))
            for files in routing.files:
                pattern = re.compile(files.pattern)
                matches = {path: found for path in inside if (found := pattern.fullmatch(path, len(folder)))}
                inside = [path for path in inside if path not in matches]
                for file in fetched(map(view.files.__getitem__, matches)):
                    parts = matches[file.path].groupdict()
                    path = joined((files.spell(parts["path"]),), keeps_last_slash=False)
                    for name, method in files.exports:
                        if handler := self._exported(file, name):
                            inner = self._wrapped_by(handler, routing.framework)
                            clue = Defined(inner.file, inner.index)
                            yield (parts.get("method") or method).upper(), path, handler, routing.framework, clue

    def _applications(self, routing: FileRouting) -> list[str]:
        """The folders, each with its last slash, whose manifest names the framework."""
        paths = sorted(self._graph.project.ending(routing.manifest))
        texts = texts_of(map(self._graph.view.files.__getitem__, paths))
        using = [file.path for file, text in texts if re.search(routing.dependency, text)]
        return [posixpath.join(posixpath.dirname(each), "") for each in using]

    def _wrapped_by(self, exported: Symbol, framework: Framework) -> Symbol:
        """The `handler` of `export default withSession(handler)`, or else what is exported."""
        value = header_of(exported).value if exported.kind in VALUE_KINDS else None
        call = site_ending(exported.file, value[1]) if value else None
        found = Handlers(self._graph, framework, exported.file).find(Passed(value)) if value and call else None
        return found if call and found and found.kind in CALLABLE_KINDS and found.name != call.name else exported

    def _exported(self, file: File, name: str) -> Symbol | None:
        meanings, module = self._graph.meanings, Module(frozenset({file.path}))
        if name == DEFAULT:
            return next(iter(symbols_of(meanings.default_export(module, Want.CALL))), None)
        return next(iter(symbols_of(meanings.in_module(module, name, Want.CALL))), None)
