"""Joins a view's requests to its routes."""

from collections.abc import Iterable, Iterator
from copy import copy

from symhive.base.deadline import checked
from symhive.extract.routes.framework import ANY
from symhive.features.links.http.request import Request
from symhive.features.links.http.requests import Requests
from symhive.features.links.http.routing import Reached, Router, Served
from symhive.features.links.http.services import is_elsewhere, service_of
from symhive.features.links.index import Route, Routes
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Leftover, Reference
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import Change, View


class _Joined:
    """Which requests reach which routes, by the routes' places in `Routes.all`. Most saves change little of it."""

    def __init__(self, view: View) -> None:
        self.router = Router(_served(view))
        self._join(view, {})

    def after(self, view: View, changes: list[Change]) -> "_Joined":
        if _served(view) != self.router.routes or any(not all(change) for change in changes):
            return _Joined(view)
        if view.derived(Requests).all is self._requests:
            return self
        following = copy(self)
        following._join(view, self.reached)
        return following

    def _join(self, view: View, known: dict[Request, Reached]) -> None:
        project = view.derived(Graph).project
        self._requests = view.derived(Requests).all
        self.reached: dict[Request, Reached] = {}
        self.by_route: dict[int, list[Request]] = {}
        self.by_path: dict[str, list[Request]] = {}

        def reach(request: Request) -> Reached:
            found = self.router.reached(request, service_of(project, request.file.path))
            inner = request.through
            # A wrapper that holds the URL is the link, and its callers are not.
            is_repeated = inner and not inner.is_handed and found.numbers and reach(inner).numbers == found.numbers
            return Reached((), "high") if is_repeated else found

        for request in checked(self._requests):
            self.reached[request] = found = known.get(request) or reach(request)
            self.by_path.setdefault(request.file.path, []).append(request)
            for number in found.numbers:
                self.by_route.setdefault(number, []).append(request)
        placed = {_place(each) for each, found in self.reached.items() if found != Reached()}
        placed |= {_place(each.through) for each in self._requests if each.through}
        lost = (each for each in self._requests if each.kind == "call" and _place(each) not in placed)
        self.lost = [each for each in lost if each.is_sure and not is_elsewhere(each.address)]


class HttpLinks:
    def __init__(self, view: View) -> None:
        self._view = view

    def into(self, symbol: Symbol) -> Iterable[Reference]:
        return _surest(_link(*each, (symbol,)) for each in self._arriving(symbol) if each[1] != "low")

    def out_of(self, file: File) -> Iterable[Reference]:
        if not self._view.derived(Routes).all:
            return []
        requests = self._view.derived(_Joined).by_path.get(file.path, [])
        found = []
        for request in requests:
            routes, confidence = self.routes_of(request)
            targets = tuple(dict.fromkeys(each for route in routes for each in route.reached_by(request.method)))
            if targets and confidence != "low":
                found.append(_link(request, confidence, targets))
        return found

    def unsure(self, symbol: Symbol) -> Iterable[Leftover]:
        """The requests that may reach a handler: in doubt between routes, with an unknown URL, or matching no route."""
        routes = self._routes_to(symbol)
        if not routes:
            return []
        methods, project = {each.method for each in routes}, self._view.derived(Graph).project
        services = {service_of(project, each.symbol.path) for each in routes}
        lost = (
            each
            for each in self._view.derived(_Joined).lost
            if ANY in {each.method, *methods} or each.method in methods
        )
        near = [each for each in lost if not each.stays_inside or service_of(project, each.file.path) in services]
        doubtful = [request for request, confidence in self._arriving(symbol) if confidence == "low"]
        return [Leftover(each.file, each.start, each.name, "unresolved") for each in (*doubtful, *near)]

    def routes_of(self, request: Request) -> tuple[list[Route], Confidence]:
        """The routes of this view that a request reaches. It may be one of another view or another repository."""
        joined, routes = self._view.derived(_Joined), self._view.derived(Routes).all
        if (found := joined.reached.get(request)) is None:
            is_ours = request.file.path in self._view.files
            found = joined.router.reached(
                request, service_of(self._view.derived(Graph).project, request.file.path) if is_ours else None
            )
        return [routes[number] for number in found.numbers], found.confidence

    def routes_of_foreign(self, request: Request) -> tuple[list[Route], Confidence]:
        """The same for a request of another repository. `services.named_by` tells whether it is meant for this one."""
        found = self._view.derived(_Joined).router.reached(request, None)
        return [self._view.derived(Routes).all[number] for number in found.numbers], found.confidence

    def requests_to(self, route: Route) -> list[tuple[Request, Confidence]]:
        joined = self._view.derived(_Joined)
        requests = joined.by_route.get(self._view.derived(Routes).all.index(route), [])
        return [(each, joined.reached[each].confidence) for each in requests]

    def _routes_to(self, symbol: Symbol) -> list[Route]:
        routes = self._view.derived(Routes)
        return (
            [each for each in routes.all if each.symbol == symbol]
            if symbol.kind == "route"
            else routes.handled_by(symbol)
        )

    def _arriving(self, symbol: Symbol) -> Iterator[tuple[Request, Confidence]]:
        for route in self._routes_to(symbol):
            for request, confidence in self.requests_to(route):
                if symbol == route.symbol or symbol in route.reached_by(request.method):
                    is_guess = request.method == ANY and symbol not in (route.symbol, route.handler)
                    yield request, "medium" if is_guess and confidence == "high" else confidence


def _served(view: View) -> list[Served]:
    project, routes = view.derived(Graph).project, view.derived(Routes).all
    services = {path: service_of(project, path) for path in {each.symbol.path for each in routes}}
    return [
        Served(each.method, each.pattern, each.names, each.symbol.path, services[each.symbol.path]) for each in routes
    ]


def _place(request: Request) -> tuple[str, int]:
    return request.file.path, request.start


def _link(request: Request, confidence: Confidence, targets: tuple[Symbol, ...]) -> Reference:
    return Reference(request.file, request.start, request.name, "call", targets, confidence, via="http")


def _surest(links: Iterable[Reference]) -> list[Reference]:
    """One for each place."""
    ranked = sorted(links, key=lambda link: link.confidence == "high")
    return list({(link.file.path, link.start): link for link in ranked}.values())
