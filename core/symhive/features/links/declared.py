"""Every route that a view declares, with its full path, kept from one view to the next where a save cannot matter.

Any file may give a part of any route, but few do. So the routes are read from a watched view, and are kept over a save
that touches nothing that was read. They are also kept, and moved, where only the insides of functions changed that have
nothing to do with routes. The invariant is that kept routes equal freshly read ones.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from symhive.extract.routes.declaration import HandlerClue, Passed
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.frameworks import declarations_in, readers_for
from symhive.extract.routes.prefixes import Prefixes
from symhive.extract.routes.source import Defined
from symhive.features.links.across_files import AcrossFiles
from symhive.features.links.by_file import RoutesByFile
from symhive.model.parsed.syntax import holds
from symhive.resolve.edits import Edit, edits_in
from symhive.resolve.graph import Graph
from symhive.resolve.watching import ChangedNames, Consulted, WatchedView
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
        watched = WatchedView(view)
        graph = watched.derived(Graph)
        lookups = AcrossFiles(graph)
        prefixes, paths = Prefixes(lookups), sorted(watched.index.paths("kinds", "route"))
        self.all = [route for file in fetched(map(watched.files.__getitem__, paths)) for route in _read(file, prefixes)]
        self.all += [DeclaredRoute(*each) for each in RoutesByFile(graph).all]
        self._manifests, self._functions = graph.project.manifests.copy(), lookups.functions_followed
        self._consulted = watched.consulted.union(Consulted(self._manifests))
        self._arranging = {name for role, name in self._consulted.names if role == "called"}
        self._arranging.update(*(each.prefix_setters for each in {route.framework for route in self.all}))

    def after(self, view: View, changes: list[Change]) -> "DeclaredRoutes":
        touched = filter(self._consulted.is_touched_by, map(ChangedNames.of, changes))
        if not (paths := {each.after and each.after.path for each in touched}):
            return self
        edits = edits_in(each for each in changes if (each.after and each.after.path) in paths)
        if not (paths == edits.keys() and all(map(self._is_inert, edits.values()))):
            return DeclaredRoutes(view)
        following = copy(self)
        following.all = [_moved(each, edits) for each in self.all]
        return following

    def _is_inert(self, edit: Edit) -> bool:
        """Whether no rewritten function declares a route, arranges routers or was followed to its result."""
        path = edit.after.path
        if path in self._manifests or any((path, name) in self._functions for name in edit.names):
            return False
        # Both versions have the same definitions, so a function that declares a route now did so before.
        routes = (each.name_start for each in edit.after.content.definitions if each.kind == "route")
        declares = any(holds(body, start) for start in routes for body in edit.new_bodies)
        return not declares and self._arranging.isdisjoint(edit.called())


def _moved(route: DeclaredRoute, edits: dict[str, Edit]) -> DeclaredRoute:
    if isinstance(clue := route.handler, Defined) and clue.file.path in edits:
        route = route._replace(handler=clue._replace(file=edits[clue.file.path].after))
    if (edit := edits.get(route.symbol.path)) is None:
        return route
    if isinstance(clue, Passed):
        route = route._replace(handler=clue._replace(span=edit.moved_span(clue.span)))
    return route._replace(symbol=Symbol(edit.after, route.symbol.index))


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
