"""Answers the readers of routes from a whole view, through the resolver."""

from collections.abc import Collection, Iterable

from symhive.extract.routes.lookups import FromLibrary, Meaning, OurModule
from symhive.extract.routes.source import Defined, SourceFile
from symhive.extract.routes.written import FrameworkCall, site_at
from symhive.model.facts import Span
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance, Module, Want, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol, fetched


class AcrossFiles:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._view = graph, graph.view
        self.functions_followed: set[tuple[str, str]] = set()  # each by its path and its name

    def meaning(self, file: SourceFile, name: Span) -> Meaning:
        value = self._graph.meanings.denoted(self._file(file), name, Want.VALUE)
        if isinstance(value, Module):
            return self._module(value)
        if isinstance(value, Foreign):
            return FromLibrary(value.module)
        # The readers look no further at a function or a class that is only named.
        return next(iter(_defined(each for each in symbols_of(value)[:1] if each.kind in VALUE_KINDS)), None)

    def definition_named(self, file: SourceFile, name: Span) -> Defined | None:
        value = self._graph.meanings.denoted(self._file(file), name, Want.VALUE)
        return next(iter(_defined(symbols_of(value)[:1])), None)

    def callee(self, call: FrameworkCall) -> Defined | None:
        value = self._graph.meanings.callee(self._file(call.file), call.call)
        self.functions_followed.update((each.path, each.name) for each in symbols_of(value))
        return next(iter(_defined(symbols_of(value))), None)

    def calls_of(self, function: Defined) -> Iterable[FrameworkCall]:
        symbol = self._symbol(function)
        calls = self._graph.calls_to(symbol)
        proven = (each for each in calls if each.targets and not each.is_guess)  # what is kept rests on no body
        return [site for each in proven if (site := site_at(each.file, each.start))]

    def ancestors(self, heir: Defined) -> Iterable[Defined]:
        return _defined(self._graph.hierarchy.ancestors(Instance(self._symbol(heir))))

    def module_named(self, file: SourceFile, name: str, written: Span) -> OurModule:
        return self._module(self._graph.meanings.module_named(self._file(file), name, written))

    def files_calling(self, names: Collection[str]) -> Iterable[SourceFile]:
        paths = sorted({path for name in names for path in self._view.calling[name]})
        return fetched(self._view.files[path] for path in paths)

    def is_unique(self, name: str) -> bool:
        return len(self._view.named(name)) == 1

    def is_test(self, file: SourceFile) -> bool:
        return is_test_path(file.path)

    def _module(self, module: Module) -> OurModule:
        defaults = _defined(symbols_of(self._graph.meanings.default_export(module, Want.VALUE)))
        return OurModule(defaults, next(filter(None, map(self._view.files.get, sorted(module.paths))), None))

    def _file(self, file: SourceFile) -> File:
        return self._view.files[file.path]

    def _symbol(self, defined: Defined) -> Symbol:
        return Symbol(self._file(defined.file), defined.number)


def _defined(symbols: Iterable[Symbol]) -> list[Defined]:
    return [Defined(each.file, each.index) for each in symbols]
