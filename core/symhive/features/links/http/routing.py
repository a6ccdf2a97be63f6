"""Chooses the routes that a request reaches, among those of one view.

First the service is chosen, by the URL's host or base and by where the sender lies. Then the most exact route wins, as
it does in a server. Where that leaves routes of several services, the request is linked to none and counted for all.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symhive.extract.routes.framework import ANY
from symhive.features.links.http.request import HOLE, UNNAMED, Address, Request, hole
from symhive.features.links.http.services import hint_of, is_elsewhere, named_by, telling_words
from symhive.features.links.matching import Base, Fit, Match, literals_of, match
from symhive.resolve.project import folder_of, nearest
from symhive.resolve.reference import Confidence
from symhive.snapshot.origin import is_test_path

_PROXY_PREFIX = re.compile(r"^/api(?=/)")  # a proxy in front of another service often strips it
_STATIC_FILE = re.compile(r"\.(?:css|m?js|png|jpe?g|gif|svg|ico|webp|woff2?|webmanifest)$")
_WORD = re.compile(r"[^\W\d_]+")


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
    """A sender's `service` is the folder of the one that it lies in, or `None` where it is of another repository."""

    def __init__(self, routes: Sequence[Served]) -> None:
        self.routes = routes
        served = [each for each in routes if not is_test_path(each.path)]
        self._services = {each.service for each in served}
        self._servers = {(each.service, _extension(each.path)) for each in served}
        self._reached: dict[tuple[object, ...], Reached] = {}
        self._by_word: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        for number, route in enumerate(routes):
            for word in {word for part in literals_of(route.pattern) for word in _WORD.findall(part)} or {""}:
                self._by_word.setdefault(word, []).append(number)
            for name in route.names:
                self._by_name.setdefault(name, []).append(number)

    def reached(self, request: Request, service: str | None, usual: str | None = None) -> Reached:
        """`usual` is the service that the requests beside this one go to. It decides where nothing else does."""
        # A file often repeats a request, and most of its requests outlive its saves.
        sent = request.method, request.address, request.kind, request.is_sure, request.stays_inside
        if (key := (request.file.path, service, usual, *sent)) not in self._reached:
            self._reached[key] = self._find(request, service, usual)
        return self._reached[key]

    def _find(self, request: Request, service: str | None, usual: str | None) -> Reached:
        if service is None and (request.stays_inside or request.address.route_name):
            return Reached()
        if request.address.route_name:
            return self._by_route_name(request, service)
        if not (path := request.address.path):
            return Reached()
        named = [] if _is_inside(request) else named_by(request.address, self._services)
        wanted = named or ([] if usual is None else [usual])
        matches = self._matches(request, path, service, wanted)
        is_guess = usual is not None
        if not any(each.spells_any for each in matches.values()) and _PROXY_PREFIX.match(path):
            behind = self._matches(request, _PROXY_PREFIX.sub("", path), service, wanted)
            behind = {n: fit for n, fit in behind.items() if not fit.assumed}  # that would be a second guess
            if behind := {n: fit for n, fit in behind.items() if fit.spells_any and self.routes[n].service != service}:
                matches, is_guess = behind, True
        if not any(each.spells_any for each in matches.values()) and (gated := self._gated(request, service, wanted)):
            matches, wanted = gated
            is_guess = True
        found = self._choice(request, matches, service, bool(wanted)) if matches else Reached()
        is_guess = is_guess or not request.is_sure or request.method == ANY
        return found._replace(confidence="medium") if is_guess and found.confidence == "high" else found

    def _gated(
        self, request: Request, service: str | None, wanted: list[str]
    ) -> tuple[dict[int, Match], list[str]] | None:
        """The matches behind a first segment that names another service, and that service.

        A gateway strips such a segment, or the service's settings put it before all its routes.
        """
        first, _, rest = _PROXY_PREFIX.sub("", request.address.path)[1:].partition("/")
        named = [] if request.stays_inside or HOLE.search(first) else named_by(Address(base=first), self._services)
        if not (named := [each for each in named if each != service and (not wanted or each in wanted)]):
            return None
        found = self._matches(request, "/" + rest, service, named)
        found = {n: fit for n, fit in found.items() if not fit.assumed and (fit.spells_any or Fit.REST not in fit.fits)}
        return (found, named) if found else None

    def _choice(self, request: Request, matches: dict[int, Match], service: str | None, is_told: bool) -> Reached:
        """`is_told`: the service that is meant is known, and the matches are its routes."""
        address, best = request.address, self._most_exact(request, matches)
        fit, chosen = matches[best[0]], self._nearest(request, best, service)
        if is_elsewhere(address) and not is_told:  # it may be this application's own public address
            return Reached(tuple(best) if fit.spells_any and fit.is_likely and request.kind == "call" else ())
        if request.kind == "link" and not fit.spells_any and _STATIC_FILE.search(address.path):
            return Reached()
        if not fit.is_likely:
            return Reached(tuple(n for n, each in matches.items() if each.spells_any))
        serving = self.routes[chosen[0]].service
        rivals = [n for n, each in matches.items() if self.routes[n].service != serving and _rivals(each, fit)]
        if address.path == "/":  # every service may have a root
            is_vague = serving != service and len(self._services) > 1
        else:
            is_vague = not fit.spells_any and bool(address.base or address.host)
        is_hinted = not is_told and bool(hint_of(address))
        if rivals or (is_vague and not is_told) or (is_hinted and self._may_be_foreign(request, chosen, service)):
            return Reached(tuple(dict.fromkeys((*best, *rivals))))
        is_exact = (fit.spells_any or address.path == "/") and not fit.assumed and Fit.PARTLY not in fit.fits[:-1]
        is_proven = is_exact and not is_hinted and len(chosen) == 1
        return Reached(self._first_declared(chosen), "high" if is_proven else "medium")

    def _by_route_name(self, request: Request, service: str | None) -> Reached:
        name = request.address.route_name
        numbers = self._by_name.get(name, [])
        if name.startswith("."):  # a name within the sender's own group of routes
            numbers = [number for own, each in self._by_name.items() if own.endswith(name) for number in each]
        numbers = self._visible(request, numbers, service)
        own = [each for each in numbers if self.routes[each].service == service]
        numbers = self._nearest(request, own if own or service in self._services else numbers, service)
        # Where routes of several methods share a name, a bare use of it most likely is a link.
        method = "GET" if request.method == ANY else request.method
        fitting = [each for each in numbers if _takes(self.routes[each], method)]
        chosen = fitting or (numbers if request.kind == "name" or request.method == ANY else [])
        methods = {self.routes[each].method for each in numbers}
        is_guess = len(numbers) > len(chosen) if request.method == ANY else not fitting
        is_guess = is_guess or (not fitting and len(methods) > 1)
        is_guess = is_guess or len({self.routes[each].path for each in chosen}) > 1 or not request.is_sure
        return Reached(tuple(chosen), "medium" if is_guess else "high") if chosen else Reached()

    def _matches(self, request: Request, path: str, service: str | None, wanted: list[str]) -> dict[int, Match]:
        words = {"", *_WORD.findall(HOLE.sub("/", path).lower())}
        numbers = sorted({number for word in words for number in self._by_word.get(word, ())})
        numbers = self._visible(request, [n for n in numbers if _takes(self.routes[n], request.method)], service)
        numbers = [each for each in numbers if self.routes[each].pattern != f"/{hole()}"]  # nothing is known of it
        if _is_inside(request) and service in self._services:
            wanted = [service]
        numbers = [each for each in numbers if not wanted or self.routes[each].service in wanted]
        base = {"": Base.NONE, UNNAMED: Base.WORDS}.get(request.address.base, Base.ANY)
        found = {n: fit for n in numbers if (fit := match(self.routes[n].pattern, path, base))}
        # A server calls others, but a page or a test calls the service that it lies in.
        if hint_of(request.address) or (self._is_server(request, service) and request.address.host):
            return found
        own = {n: fit for n, fit in found.items() if self.routes[n].service == service}
        is_served = any(each.is_likely and (each.spells_any or path == "/") for each in own.values())
        return own if is_served else found

    def _visible(self, request: Request, numbers: Iterable[int], service: str | None) -> list[int]:
        """A route that a test declares serves only the tests in its own folder and below."""
        sender = request.file.path
        is_test = service is not None and is_test_path(sender)
        paths = {each: self.routes[each].path for each in numbers}
        return [
            n for n, path in paths.items() if not is_test_path(path) or (is_test and sender.startswith(folder_of(path)))
        ]

    def _most_exact(self, request: Request, matches: dict[int, Match]) -> list[int]:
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
        kept = [path for path in paths if hint & telling_words(folder_of(path))]
        if kept or service is None:
            return [each for each in numbers if self.routes[each].path in (kept or paths)]
        if sender not in paths or not is_test_path(sender):
            return [each for each in numbers if self.routes[each].path in nearest(paths, sender)]
        # Each test of a file may build an application of its own.
        return [each for each in numbers if self.routes[each].path == sender]

    def _may_be_foreign(self, request: Request, chosen: list[int], service: str | None) -> bool:
        """A server calls many others, so `${GITHUB_API}/user` in its code is not the `/user` that is served here."""
        is_folder_named = hint_of(request.address) & telling_words(folder_of(self.routes[chosen[0]].path))
        return not is_folder_named and self._is_server(request, service)

    def _is_server(self, request: Request, service: str | None) -> bool:
        return (service, _extension(request.file.path)) in self._servers and not is_test_path(request.file.path)

    def _first_declared(self, numbers: list[int]) -> tuple[int, ...]:
        """Of a file's routes for one method that differ only in their parameters, a server takes the first."""
        first: dict[tuple[object, ...], int] = {}
        for each in numbers:
            route = self.routes[each]
            key = (each,) if is_test_path(route.path) else (route.path, route.method, *literals_of(route.pattern))
            first.setdefault(key, each)
        return tuple(first.values())


def _rivals(other: Match, best: Match) -> bool:
    """Between services, exactness decides nothing: each would serve the request if it were sent there."""
    return other.is_likely and other.assumed == best.assumed and other.spells_any >= best.spells_any


def _is_inside(request: Request) -> bool:
    return request.stays_inside or (request.kind == "link" and not request.address.host)


def _takes(route: Served, method: str) -> bool:
    return ANY in (method, route.method) or route.method in (method, method.replace("HEAD", "GET"))


def _extension(path: str) -> str:
    return path.rpartition(".")[2]
