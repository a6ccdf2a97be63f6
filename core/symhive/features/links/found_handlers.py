"""The handlers that have been found for routes, kept from one view to the next where a save cannot change them.

A question about one function needs the handlers of all routes, which is too slow to find again after each save. They
are found in a watched view, and are kept unless a file that this consulted changes its interface. A route is known by
its file, and an edit makes a new `File`, so an edited file's routes are sought again. A handler is kept as a path and a
number, which an edit that keeps the interface leaves true.
"""

from typing import NamedTuple

from symhive.extract.routes.declaration import HandlerClue
from symhive.extract.routes.framework import Framework
from symhive.features.links.handlers import Handlers
from symhive.resolve.graph import Graph
from symhive.resolve.interface import keeps_interfaces
from symhive.resolve.watching import ChangedNames, Consulted
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import Change, View

Place = tuple[str, int]


class Served(NamedTuple):
    handler: Symbol | None
    methods: dict[str, list[Symbol]]  # of a class of views, by the HTTP method that each serves


class FoundHandlers:
    def __init__(self, view: View) -> None:
        self._found: dict[tuple[File, Framework, HandlerClue], tuple[Place | None, dict[str, list[Place]]]] = {}
        self.consulted = Consulted()
        self._manifests = view.derived(Graph).project.manifests  # grows as this view's questions read more of them
        self._earlier_manifests: frozenset[str] = frozenset()

    def after(self, view: View, changes: list[Change]) -> "FoundHandlers":
        following = FoundHandlers(view)
        # Copied in this order, the notes include all that a copied handler depends on.
        found, manifests = self._found.copy(), self._earlier_manifests | self._manifests.copy()
        consulted = self.consulted.union(Consulted())
        touched = [each for each in changes if consulted.is_touched_by(ChangedNames.of(each))]
        if found and manifests.isdisjoint(old.path for old, _ in changes if old) and keeps_interfaces(touched):
            following._found = {key: each for key, each in found.items() if view.files.get(key[0].path) is key[0]}
            following.consulted, following._earlier_manifests = consulted, manifests
        return following

    def of(self, graph: Graph, file: File, framework: Framework, clue: HandlerClue) -> Served:
        """`graph` is that of a watched view which notes in `consulted`."""
        key, files = (file, framework, clue), graph.view.files
        if key not in self._found:
            handlers = Handlers(graph, framework, file)
            handler = handlers.find(clue)
            members = handlers.methods_of(handler, clue) if handler and handler.kind == "class" else {}
            places = {method: [(each.path, each.index) for each in found] for method, found in members.items()}
            self._found[key] = (handler.path, handler.index) if handler else None, places
        place, places = self._found[key]
        methods = {method: [Symbol(files[path], index) for path, index in found] for method, found in places.items()}
        return Served(Symbol(files[place[0]], place[1]) if place else None, methods)
