"""A repository's routes, with the prefixes and handlers that other files give them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symhive.base.lazy import lazy
from symhive.features.links.frameworks import ANY, METHODS
from symhive.features.links.matching import literals_of, serves
from symhive.features.links.outline import declarations_in
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_VIEW_METHODS = {*map(str.lower, METHODS), "list", "create", "retrieve", "update", "partial_update", "destroy"}
_REQUEST = re.compile(
    rf"(?i)\s*(?:({'|'.join((*METHODS, ANY))})\s+)?(?:https?://[^/\s]+)?(/[^\s#]*?)(?:\?\w\S*|#\S*)?\s*"
)


@dataclass(frozen=True, eq=False)
class Route:
    method: str
    pattern: str  # the full path
    symbol: Symbol  # named as far as its own file knows the path
    _find_handler: Callable[[], Symbol | None]

    @property
    def name(self) -> str:
        return f"{self.method} {self.pattern}"

    @lazy
    def handler(self) -> Symbol | None:
        """`None`: it is written inside the route, or is not of this repository."""
        return self._find_handler()


class Routes:
    """`view.derived(Routes)`. Any file may give a part of any route, so a change drops them all."""

    def __init__(self, view: View) -> None:
        self._view = view

    @lazy
    def all(self) -> list[Route]:
        view = self._view
        paths = view.index.paths("kinds", "route")
        return [route for path in sorted(paths) for route in self._declared_in(view.files[path])]

    def _declared_in(self, file: File) -> Iterator[Route]:
        unclaimed: dict[int, list[Symbol]] = {}
        for symbol in file.symbols():
            if symbol.kind == "route":
                unclaimed.setdefault(symbol.definition.name_start, []).append(symbol)
        for each in declarations_in(self._view, file) if unclaimed else ():
            if symbols := unclaimed.get(each.site.start):
                symbol = symbols.pop(0)
                for pattern in dict.fromkeys(each.paths):
                    yield Route(each.method, pattern, symbol, each.find_handler)

    def handled_by(self, symbol: Symbol) -> list[Route]:
        """The routes that lead to a function, to a class of views, or to its method for one of them."""
        return self._by_handler.get(symbol, [])

    @lazy
    def _by_handler(self) -> dict[Symbol, list[Route]]:
        found: dict[Symbol, list[Route]] = {}
        for route in self.all:
            handler = route.handler or route.symbol
            served = [each for each in handler.children if handler.kind == "class" and _serves(each, route)]
            for symbol in (handler, *served):
                found.setdefault(symbol, []).append(route)
        return found


def _serves(member: Symbol, route: Route) -> bool:
    """A class of views has a method for each HTTP method, or for each action on a resource."""
    return member.name.upper() == route.method or (route.method == ANY and member.name in _VIEW_METHODS)


def routes_matching(view: View, query: str) -> list[Route]:
    """The routes that serve a request such as `GET /users/42`, the most exact first.

    Where none does, those that would if it had their outer prefixes, which people leave out.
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
