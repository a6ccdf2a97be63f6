"""Chooses the routes that a request reaches, among those of one view.

First the service is chosen, by the URL's host or base and by where the sender lies. Then the most exact route wins, as
it does in a server. Where that leaves routes of several services, the request is linked to none and counted for all.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symhive.extract.routes.framework import ANY
from symhive.features.links.http.request import HOLE, Request
from symhive.features.links.http.services import hint_of, is_elsewhere, named_by, telling_words
from symhive.features.links.matching import Fit, Match, literals_of, match, segments_of
from symhive.resolve.project import folder_of, nearest
from symhive.resolve.reference import Confidence
from symhive.snapshot.origin import is_test_path

_PROXY_PREFIX = re.compile(r"/api(?=/)")  # a front end's development server often strips it


class Served(NamedTuple):
    """All that matters of a route here."""

    method: str
    pattern: str
    names: tuple[str, ...]
    path: str  # of the file that declares it
    service: str


class Reached(NamedTuple):
    numbers: tuple[int, ...] = ()  # of the routes, in the order in which they were given
    confidence: Confidence = "low"  # at `low`, the request may as well reach none of them


class Router:
    def __init__(self, routes: Sequence[Served]) -> None:
        self.routes = routes
        self._services = {each.service for each in routes if not is_test_path(each.path)}
        self._by_word: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        for number, route in enumerate(routes):
            words = {word for part in literals_of(route.pattern) for word in re.findall(r"[^\W_]+", part)}
            for word in words or {""}:
                self._by_word.setdefault(word, []).append(number)
            for name in route.names:
                self._by_name.setdefault(name, []).append(number)

    def reached(self, request: Request, service: str | None) -> Reached:
        """`service` is the sender's, or `None` where it lies in another repository."""
        if request.address.route_name:
            return self._by_route_name(request, service)
        if not request.address.path or (request.stays_inside and service is None):
            return Reached()
        path, named = request.address.path, named_by(request.address, self._services)
        matches = self._matches(request, path, service, named)
        is_sure = request.is_sure
        if not matches and service not in self._services and _PROXY_PREFIX.match(path):
            matches, is_sure = self._matches(request, _PROXY_PREFIX.sub("", path, count=1), service, named), False
        if not matches:
            return Reached()
        best = self._best(request, matches)
        fit, chosen = matches[best[0]], self._nearest(request, best, service)
        services = {self.routes[each].service for each in chosen}
        rivals = {
            self.routes[each].service for each, other in matches.items() if other.spells_any and not other.assumed
        }
        if not fit.is_likely or len(services | rivals) > 1 or self._may_be_foreign(request, chosen, service, named):
            return Reached(tuple(best), "low")
        is_exact = not fit.assumed and (fit.spells_any or path == "/") and Fit.PARTLY not in fit.fits[:-1]
        is_proven = is_sure and is_exact and request.method != ANY and (bool(named) or not hint_of(request.address))
        is_one = len({self.routes[each].path for each in chosen}) == 1
        if not is_one and not any(self.routes[each].method != ANY for each in chosen):
            is_proven = False
        return Reached(self._first_declared(chosen, request), "high" if is_proven and len(chosen) == 1 else "medium")

    def _by_route_name(self, request: Request, service: str | None) -> Reached:
        name = request.address.route_name
        numbers = self._by_name.get(name, [])
        if name.startswith("."):  # a name within the sender's own group of routes
            numbers = [number for own, each in self._by_name.items() if own.endswith(name) for number in each]
        numbers = self._visible(request, numbers, service) if service is not None else []
        numbers = self._nearest(request, self._own(numbers, service), service)
        # Where routes of several methods share a name, a bare use of it most likely is a link.
        method = "GET" if request.method == ANY else request.method
        fitting = [each for each in numbers if _takes(self.routes[each], method)]
        if request.method == ANY and len(fitting) < len(numbers):
            return Reached(tuple(fitting or numbers), "medium" if len(numbers) > 1 else "high")
        return Reached(tuple(fitting), "high" if request.is_sure else "medium")

    def _matches(self, request: Request, path: str, service: str | None, named: list[str]) -> dict[int, Match]:
        words = {"", *(word for segment in segments_of(path) for word in re.findall(r"[^\W_]+", segment))}
        numbers = sorted({number for word in words for number in self._by_word.get(word, ())})
        numbers = [
            each for each in self._visible(request, numbers, service) if _takes(self.routes[each], request.method)
        ]
        is_inside = request.stays_inside or (request.kind == "link" and not request.address.host)
        if named and not is_inside:
            numbers = [each for each in numbers if self.routes[each].service in named]
        elif is_inside and service in self._services:
            numbers = [each for each in numbers if self.routes[each].service == service]
        # A client may have been given a base URL where that is not seen, unless the URL has a host.
        has_base = bool(request.address.base) or not (is_inside or request.address.host)
        found = {each: fit for each in numbers if (fit := match(self.routes[each].pattern, path, has_base))}
        if hint_of(request.address) and not named:
            return found
        own = {each: fit for each, fit in found.items() if self.routes[each].service == service}
        return own if any(each.spells_any and each.is_likely and not each.assumed for each in own.values()) else found

    def _visible(self, request: Request, numbers: Iterable[int], service: str | None) -> list[int]:
        """A route that a test declares serves only the tests in its own folder and below."""
        sender = request.file.path
        folders = {each: folder_of(path) for each in numbers if is_test_path(path := self.routes[each].path)}
        hidden = {each for each, folder in folders.items() if service is None or not sender.startswith(folder)}
        return [each for each in numbers if each not in hidden]

    def _own(self, numbers: list[int], service: str | None) -> list[int]:
        return [each for each in numbers if self.routes[each].service == service] or numbers

    def _best(self, request: Request, matches: dict[int, Match]) -> list[int]:
        path = request.address.path
        holes = telling_words(" ".join(HOLE.findall(path)))

        def rank(number: int) -> tuple[object, ...]:
            route, fit = self.routes[number], matches[number]
            is_local = route.path == request.file.path and is_test_path(route.path)
            has_same_end = route.pattern.endswith("/") == path.endswith("/")
            parameters = telling_words(route.pattern) - telling_words(" ".join(literals_of(route.pattern)))
            exactness = fit.is_likely, fit.spells_any, -fit.assumed, fit.fits
            return is_local, *exactness, has_same_end, route.method == request.method, len(holes & parameters)

        ranks = {number: rank(number) for number in matches}
        best = max(ranks.values())
        return [number for number, each in ranks.items() if each == best]

    def _nearest(self, request: Request, numbers: list[int], service: str | None) -> list[int]:
        """Of equal routes in several files: those in a folder that the URL names, or else those nearest the sender."""
        paths, sender = sorted({self.routes[each].path for each in numbers}), request.file.path
        hint = hint_of(request.address)
        named = [path for path in paths if hint & telling_words(folder_of(path))]
        kept = named or ([sender] if sender in paths else paths if service is None else nearest(paths, sender))
        return [each for each in numbers if self.routes[each].path in kept]

    def _may_be_foreign(self, request: Request, chosen: list[int], service: str | None, named: list[str]) -> bool:
        """A server seldom calls itself, so `${GITHUB_API}/user` in its own code is not its own `/user`."""
        route, hint = self.routes[chosen[0]], hint_of(request.address)
        if named or hint & telling_words(folder_of(route.path)):
            return is_elsewhere(request.address) and not named
        is_from_server = route.service == service and _extension(route.path) == _extension(request.file.path)
        return is_elsewhere(request.address) or (bool(hint) and is_from_server and not is_test_path(request.file.path))

    def _first_declared(self, numbers: list[int], request: Request) -> tuple[int, ...]:
        """Of a file's routes for one method that differ only in their parameters, a server takes the first."""
        first: dict[tuple[str, str, tuple[str, ...]], int] = {}
        for each in numbers:
            route = self.routes[each]
            first.setdefault((route.path, route.method, tuple(literals_of(route.pattern))), each)
        return tuple(first.values())


def _takes(route: Served, method: str) -> bool:
    return ANY in (method, route.method) or route.method in (method, method.replace("HEAD", "GET"))


def _extension(path: str) -> str:
    return path.rpartition(".")[2]
