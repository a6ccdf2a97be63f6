"""Which of a view's requests reach which of its routes. Most saves change little of that, so it is carried."""

from copy import copy

from symhive.base.deadline import checked
from symhive.features.links.http.request import Request, spelled_part
from symhive.features.links.http.requests import ProductRequests, Requests, in_order
from symhive.features.links.http.routing import Reached, Router, Served
from symhive.features.links.http.services import is_elsewhere, service_of
from symhive.features.links.index import Routes
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.view import Change, View

_REPEATED = Reached((), "high")  # the wrapper that it calls holds the URL, and is the link


class Joined:
    """Routes are known here by their places in `Routes.all`, so that it holds nothing of its view."""

    def __init__(self, view: View) -> None:
        self.router = Router(_served(view, {}))
        self.by_path: dict[str, dict[Request, Reached]] = {}
        self._services: dict[str, str] = {}
        self._join(view, {})

    def after(self, view: View, changes: list[Change]) -> "Joined":
        has_same_paths = all(map(all, changes))
        services = self._services if has_same_paths else {}
        if _served(view, services) != self.router.routes:
            return type(self)(view)
        if self._sent_in(view) == self._requests and has_same_paths:
            return self
        following = copy(self)
        following._join(view, services)
        return following

    def _sent_in(self, view: View) -> list[Request]:
        return view.derived(Requests).all

    def _join(self, view: View, known_services: dict[str, str]) -> None:
        earlier, services = self.by_path, self._services
        self._requests = self._sent_in(view)
        in_files: dict[str, list[Request]] = {}
        for request in self._requests:
            in_files.setdefault(request.file.path, []).append(request)
        self._services = _services_of(view, {*in_files, *(each.path for each in self.router.routes)}, known_services)
        self.by_path = {}
        self.by_route: dict[int, list[tuple[Request, Reached]]] = {}
        self.unknown: list[Request] = []  # calls whose URL is not known
        self.unrouted: list[Request] = []  # calls that match no route, and go to no host on the internet
        called = {(each.through.file.path, each.through.start) for each in self._requests if each.through}
        for path, requests in checked(in_files.items()):
            is_kept = list(earlier.get(path, ())) == requests and services[path] == self._services[path]
            self.by_path[path] = reached = earlier[path] if is_kept else self._in_file(requests, self._services[path])
            placed = {each.start for each, found in reached.items() if found.numbers or found is _REPEATED}
            for request, found in reached.items():
                for number in found.numbers:
                    self.by_route.setdefault(number, []).append((request, found))
                if found.numbers or request.kind != "call" or not request.is_sure or (path, request.start) in called:
                    continue
                if request.start not in placed and not is_elsewhere(address := request.address):
                    if address.route_name or address.path == "/" or spelled_part(address.path).strip("/"):
                        self.unrouted.append(request)
                    elif not is_generated(request.file):  # there it is the plumbing of the requests that are known
                        self.unknown.append(request)

    def _in_file(self, requests: list[Request], service: str) -> dict[Request, Reached]:
        router = self.router
        found = {each: router.reached(each, service) for each in requests}
        # What one file sends from one base URL goes to one service, so the clear requests settle the doubtful ones.
        usual: dict[tuple[str, str], set[str]] = {}
        for request, reached in found.items():
            if reached.confidence == "high" and request.address.path:
                usual.setdefault(request.address[1:3], set()).update(router.routes[n].service for n in reached.numbers)
        for request, reached in found.items():
            services = usual.get(request.address[1:3], set())
            if reached.confidence == "low" and len(services) == 1:
                settled = router.reached(request, service, *services)
                found[request] = reached = settled if settled.numbers else reached
            inner = request.through
            if inner and not inner.is_handed and reached.numbers:
                own = router.reached(inner, service)
                if {*own.numbers} >= {*reached.numbers} and (own.confidence != "low" or reached.confidence == "low"):
                    found[request] = _REPEATED
        return found


class ProductJoined(Joined):
    """Without the requests of tests."""

    def _sent_in(self, view: View) -> list[Request]:
        return in_order(view.derived(ProductRequests))


def sent_from(view: View, path: str) -> dict[Request, Reached]:
    return view.derived(Joined if is_test_path(path) else ProductJoined).by_path.get(path, {})


def _services_of(view: View, paths: set[str], known: dict[str, str]) -> dict[str, str]:
    project = view.derived(Graph).project
    return {path: known[path] if path in known else service_of(project, path) for path in paths}


def _served(view: View, known_services: dict[str, str]) -> list[Served]:
    routes = view.derived(Routes).all
    services = _services_of(view, {each.symbol.path for each in routes}, known_services)
    return [
        Served(each.method, each.pattern, each.names, each.symbol.path, services[each.symbol.path]) for each in routes
    ]
