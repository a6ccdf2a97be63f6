"""Every route that a view declares, with its full path, kept from one view to the next where a save cannot matter.

Any file may give a part of any route, but few do. So while the routes are read, `AcrossFiles` notes the files that the
readers are shown and the names whose calls they look for. The invariant is that kept routes equal freshly read ones.
They are kept only if every changed file is none of those files and no manifest, declares no route, calls none of those
names, and has the interface that it had but for names that no other file holds, so every name resolves as before.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symhive.extract.routes.declaration import HandlerClue
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.frameworks import declarations_in, readers_for
from symhive.extract.routes.prefixes import Prefixes
from symhive.features.links.across_files import AcrossFiles
from symhive.features.links.by_file import RoutesByFile
from symhive.features.links.redefined import is_private
from symhive.resolve.graph import Graph
from symhive.resolve.interface import keeps_interfaces
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import Change, View


class DeclaredRoute(NamedTuple):
    method: str
    pattern: str
    symbol: Symbol
    framework: Framework
    handler: HandlerClue
    names: tuple[str, ...] = ()


class DeclaredRoutes:
    def __init__(self, view: View) -> None:
        graph = view.derived(Graph)
        lookups = AcrossFiles(graph)
        prefixes, paths = Prefixes(lookups), sorted(view.index.paths("kinds", "route"))
        self.all = [route for file in fetched(map(view.files.__getitem__, paths)) for route in _read(file, prefixes)]
        by_file = RoutesByFile(graph)
        self.all += [DeclaredRoute(*each) for each in by_file.all]
        self._paths = {*paths, *by_file.paths_read, *lookups.paths_shown, *graph.project.manifests.copy()}
        self._names = lookups.names_sought

    def after(self, view: View, changes: list[Change]) -> "DeclaredRoutes":
        is_kept = all(self._is_aside(after) for _, after in changes) and (
            keeps_interfaces(changes) or is_private(view, changes)
        )
        return self if is_kept else DeclaredRoutes(view)

    def _is_aside(self, changed: File | None) -> bool:
        if changed is None or changed.path in self._paths:
            return False
        summary = changed.content.summary()
        return "route" not in summary.kinds and self._names.isdisjoint(summary.called)


def _read(file: File, prefixes: Prefixes) -> Iterator[DeclaredRoute]:
    """Reads the file's routes again, and pairs each with the symbol that extraction made at the same place."""
    unclaimed: dict[int, list[Symbol]] = {}
    for symbol in file.symbols():
        if symbol.kind == "route":
            unclaimed.setdefault(symbol.definition.name_start, []).append(symbol)
    claimed: dict[int, Symbol] = {}
    readers = readers_for(file.content, file.content.summary().called)
    for framework, each in declarations_in(file, readers, prefixes):
        at = each.site.start
        if not each.is_implied and unclaimed.get(at):
            claimed[at] = unclaimed[at].pop(0)
        elif not (each.is_implied and at in claimed):
            continue
        names: dict[str, tuple[str, ...]] = {}
        for pattern, more in each.addresses:
            names[pattern] = tuple(dict.fromkeys((*names.get(pattern, ()), *more)))
        for pattern, named in names.items():
            yield DeclaredRoute(each.method, pattern, claimed[at], framework, each.handler, named)
