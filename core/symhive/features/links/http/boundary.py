"""The links from requests to handlers, and the requests that could not be linked: `view.derived(HttpLinks)`."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from symhive.extract.routes.framework import ANY
from symhive.features.links.http.joined import Joined, ProductJoined, sent_from
from symhive.features.links.http.request import Request
from symhive.features.links.http.routing import Reached
from symhive.features.links.http.services import service_of
from symhive.features.links.index import Route, Routes
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Leftover, Reference
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class HttpLinks:
    JOINED: ClassVar[type[Joined]] = Joined

    def __init__(self, view: View) -> None:
        self._view = view

    def into(self, symbol: Symbol) -> Iterable[Reference]:
        return _one_a_place((*each, [symbol]) for each in self._arriving(symbol))

    def out_of(self, file: File) -> Iterable[Reference]:
        if not self._view.derived(Routes).all:
            return []
        found = []
        for request, reached in sent_from(self._view, file.path).items():
            routes, confidence = self._routes(reached)
            found.append((request, confidence, [each for one in routes for each in one.reached_by(request.method)]))
        return _one_a_place(found)

    def unsure(self, symbol: Symbol) -> list[Leftover]:
        """The requests that may reach a handler without being linked to it, and those that match no route."""
        if not (routes := self._routes_to(symbol)):
            return []
        joined, project = self._view.derived(Joined), self._view.derived(Graph).project
        methods, services = {each.method for each in routes}, {service_of(project, each.symbol.path) for each in routes}

        def may_arrive(request: Request) -> bool:
            takes_it = ANY in methods or request.method in (ANY, *methods)
            return takes_it and (not request.stays_inside or service_of(project, request.file.path) in services)

        doubtful = [request for request, confidence in self._arriving(symbol) if confidence == "low"]
        possible, unrouted = [*doubtful, *filter(may_arrive, joined.unknown)], filter(may_arrive, joined.unrouted)
        return [
            *(Leftover(each.file, each.start, each.name, "request") for each in possible),
            *(Leftover(each.file, each.start, each.name, "unrouted") for each in unrouted),
        ]

    def routes_of(self, request: Request) -> tuple[list[Route], Confidence]:
        """The routes of this view that a request of this repository reaches. It may be one of another view."""
        joined, path = self._view.derived(self.JOINED), request.file.path
        known = joined.by_path.get(path, {}).get(request)
        return self._routes(
            known or joined.router.reached(request, service_of(self._view.derived(Graph).project, path))
        )

    def routes_of_foreign(self, request: Request) -> tuple[list[Route], Confidence]:
        """The same for a request of another repository. `services.named_by` tells whether it is meant for this one."""
        return self._routes(self._view.derived(Joined).router.reached(request, None))

    def requests_to(self, route: Route) -> list[tuple[Request, Confidence]]:
        number = self._view.derived(Routes).all.index(route)
        return [
            (each, reached.confidence) for each, reached in self._view.derived(self.JOINED).by_route.get(number, ())
        ]

    def _routes(self, reached: Reached) -> tuple[list[Route], Confidence]:
        return [self._view.derived(Routes).all[number] for number in reached.numbers], reached.confidence

    def _routes_to(self, symbol: Symbol) -> list[Route]:
        routes = self._view.derived(Routes)
        if symbol.kind == "route":
            return [each for each in routes.all if each.symbol == symbol]
        return routes.handled_by(symbol)

    def _arriving(self, symbol: Symbol) -> Iterator[tuple[Request, Confidence]]:
        for route in self._routes_to(symbol):
            for request, confidence in self.requests_to(route):
                if symbol in (route.symbol, route.handler):
                    yield request, confidence
                elif symbol in route.reached_by(request.method):  # one method of a class of views
                    yield request, "medium" if request.method == ANY and confidence == "high" else confidence


class ProductHttpLinks(HttpLinks):
    JOINED = ProductJoined


def _one_a_place(found: Iterable[tuple[Request, Confidence, list[Symbol]]]) -> list[Reference]:
    """A place may send several requests. Its link has all their targets, and is `high` if each target is."""
    places: dict[tuple[File, int, str], dict[Symbol, bool]] = {}
    for request, confidence, targets in found:
        for target in targets if confidence != "low" else ():
            is_high = places.setdefault((request.file, request.start, request.name), {})
            is_high[target] = is_high.get(target, False) or confidence == "high"
    return [
        Reference(*place, "call", tuple(is_high), "high" if all(is_high.values()) else "medium", via="http")
        for place, is_high in places.items()
    ]
