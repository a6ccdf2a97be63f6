"""A repository's routes, with the prefixes and handlers that other files give them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symhive.base.lazy import lazy
from symhive.extract.routes.declaration import HandlerClue
from symhive.extract.routes.framework import ANY, METHODS, Framework
from symhive.features.links.candidates import may_handle
from symhive.features.links.declared import DeclaredRoutes
from symhive.features.links.found_handlers import FoundHandlers, Served
from symhive.features.links.matching import literals_of, serves
from symhive.resolve.graph import Graph
from symhive.resolve.watching import WatchedView
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_REQUEST = re.compile(
    rf"(?i)\s*(?:({'|'.join((*METHODS, ANY))})\s+)?(?:https?://[^/\s]+)?(/[^\s#]*?)(?:\?\w\S*|#\S*)?\s*"
)


@dataclass(frozen=True, eq=False)
class Route:
    method: str
    pattern: str  # the full path
    symbol: Symbol  # named as far as its own file knows the path; for a route by file, its handler
    framework: Framework
    names: tuple[str, ...]  # by which a program asks for its URL, such as `blog:post`
    _clue: HandlerClue
    _routes: "Routes"

    @property
    def name(self) -> str:
        return f"{self.method} {self.pattern}"

    @property
    def handler(self) -> Symbol | None:
        """`None` where it is written inside the route, or is not of this repository. Few questions need it."""
        return self._served.handler

    def reached_by(self, method: str) -> list[Symbol]:
        """What a request with this method runs: the handler, and in a class of views, its methods for the request."""
        methods = [each for own, members in self._served.methods.items() if method in (own, ANY) for each in members]
        return [self.handler or self.symbol, *dict.fromkeys(methods)]

    @lazy
    def _served(self) -> Served:
        return self._routes.served(self.symbol.file, self.framework, self._clue)


class Routes:
    """`view.derived(Routes)`. Most saves keep what it is made from: the paths, and the handlers found."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._declaring = frozenset(view.index.paths("kinds", "route"))

    @lazy
    def all(self) -> list[Route]:
        return [
            Route(method, pattern, symbol, framework, names, clue, self)
            for method, pattern, symbol, framework, clue, names in self._view.derived(DeclaredRoutes).all
        ]

    def served(self, file: File, framework: Framework, clue: HandlerClue) -> Served:
        return self._view.derived(FoundHandlers).of(self._watched.derived(Graph), file, framework, clue)

    @lazy
    def _watched(self) -> WatchedView:
        return WatchedView(self._view, self._view.derived(FoundHandlers).consulted)

    def handled_by(self, symbol: Symbol) -> list[Route]:
        """The routes that lead to a function, to a class of views, or to its method for one of them."""
        is_worth_asking = "_by_handler" in vars(self) or may_handle(self._view, self._declaring, symbol)
        return self._by_handler.get(symbol, []) if is_worth_asking else []

    def named(self, name: str) -> list[Route]:
        return self._by_name.get(name, [])

    @lazy
    def _by_name(self) -> dict[str, list[Route]]:
        found: dict[str, list[Route]] = {}
        for route in self.all:
            for name in route.names:
                found.setdefault(name, []).append(route)
        return found

    @lazy
    def _by_handler(self) -> dict[Symbol, list[Route]]:
        found: dict[Symbol, list[Route]] = {}
        for route in self.all:
            for symbol in route.reached_by(route.method):
                found.setdefault(symbol, []).append(route)
        return found


def is_request(query: str) -> bool:
    return _REQUEST.fullmatch(query[:2000]) is not None


def routes_matching(view: View, query: str) -> list[Route]:
    """The routes that serve a request such as `GET /users/42`, the most exact first.

    People often leave out outer prefixes such as `/api`. So where no route serves the request, it gives those that
    would without their first parts.
    """
    request = _REQUEST.fullmatch(query[:2000])
    if request is None:
        return []
    method, path = (request[1] or ANY).upper(), request[2]
    routes = [each for each in view.derived(Routes).all if ANY in (method, each.method) or method == each.method]
    found = [each for each in routes if serves(each.pattern, path)]
    if path != "/" and not any(literals_of(each.pattern) for each in found):
        nearly = [each for each in routes if any(serves(tail, path) for tail in _tails(each.pattern))]
        found = list(dict.fromkeys(nearly + found))
    return sorted(found, key=_rank)


def _tails(pattern: str) -> Iterator[str]:
    tails = (pattern[slash.start() :] for slash in re.finditer("(?<=.)/", pattern))
    return filter(literals_of, tails)


def _rank(route: Route) -> tuple[bool, int, bool, int]:
    exactness = sum(map(len, literals_of(route.pattern)))
    return is_test_path(route.symbol.path), -exactness, route.method == ANY, len(route.pattern)
