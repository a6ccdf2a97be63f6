"""The head of the map: an application's entry points, routes and models, in a few lines each."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from symhive.extract.routes.framework import ANY
from symhive.features.purpose import Purpose
from symhive.tools.budget import most_that_fit
from symhive.tools.tokens import is_within

# Of the tokens that the head may take.
ENTRY_SHARE, ROUTE_SHARE, MODEL_SHARE = 0.15, 0.6, 0.25
MAX_PREFIX_PARTS, HEADING_TOKENS = 4, 15
_OUTER = re.compile(r"/(?:api|v\d+)$")
_PARAMETER = re.compile(r"[:{<\[*(]")


class RouteGroup(Struct):
    """The routes under one prefix, or a single one."""

    prefix: str
    count: int
    methods: list[str]
    place: str  # the file or the folder that declares them

    def words(self) -> str:
        methods = "" if self.methods == [ANY] else f"{','.join(self.methods)} "
        return f"{methods}{self.prefix}" + f" ({self.count})" * (self.count > len(self.methods))


class ModelFile(Struct):
    path: str
    names: list[str]


class PurposeRows(Struct):
    entry_points: list[str]
    routes: list[RouteGroup]
    models: list[ModelFile]
    totals: dict[str, int]  # of each sort, shown or not

    @classmethod
    def of(cls, purpose: Purpose, tokens: int) -> Self:
        entries, routes, models = purpose
        totals = {"entry_points": len(entries), "routes": len(routes), "models": len(models)}

        nothing = cls([], [], [], totals)

        def most(count: int, share: float, first: Callable[[int], PurposeRows]) -> PurposeRows:
            room = int(share * tokens)
            return first(most_that_fit(min(count, room), lambda n: "\n".join(first(n).lines()), room))

        def first_models(count: int) -> PurposeRows:
            files = groupby(by_file[:count], lambda each: each.path)
            return replace(nothing, models=[ModelFile(path, [each.name for each in inside]) for path, inside in files])

        sizes = Counter(each.path for each in models)
        by_file = sorted(models, key=lambda each: -sizes[each.path])
        groups = _groups(purpose, int(ROUTE_SHARE * tokens))
        return cls(
            most(len(entries), ENTRY_SHARE, lambda count: replace(nothing, entry_points=entries[:count])).entry_points,
            most(len(groups), ROUTE_SHARE, lambda count: replace(nothing, routes=groups[:count])).routes,
            most(len(models), MODEL_SHARE, first_models).models,
            totals,
        )

    def lines(self) -> Iterator[str]:
        if self.entry_points:
            yield f"Entry points{self._count('entry_points', len(self.entry_points))}: {', '.join(self.entry_points)}"
        if self.routes:
            shown = self._count("routes", sum(each.count for each in self.routes))
            yield f"Routes{shown}; search_symbols kind=route lists them:"
            yield from _route_lines(self.routes)
        if self.models:
            yield f"Models{self._count('models', sum(len(each.names) for each in self.models))}:"
            for folder, group in groupby(self.models, lambda each: posixpath.dirname(each.path)):
                files = list(group)
                is_one_each = len(files) > 1 and all(len(each.names) == 1 for each in files)
                if is_one_each:
                    yield f" {folder}/: {', '.join(each.names[0] for each in files)}"
                else:
                    yield from (f" {each.path}: {', '.join(each.names)}" for each in files)

    def _count(self, sort: str, shown: int) -> str:
        return f" ({shown} of {self.totals[sort]})" if shown < self.totals[sort] else ""


def _route_lines(groups: list[RouteGroup]) -> Iterator[str]:
    by_place: dict[str, list[str]] = {}
    for group in groups:
        by_place.setdefault(group.place, []).append(group.words())
    return (f" {place}: {'; '.join(words)}" for place, words in by_place.items())


def _groups(purpose: Purpose, tokens: int) -> list[RouteGroup]:
    """Each route alone if all fit, and otherwise the routes of each resource together, the largest group first."""
    routes = [(each.method, each.pattern, each.symbol.path) for each in purpose.routes]
    alone = _grouped(routes, lambda pattern: pattern)
    if len(alone) < tokens and is_within("\n".join(_route_lines(alone)), tokens - HEADING_TOKENS):
        return alone
    starts = Counter(prefix for _, pattern, _ in routes for prefix in _prefixes(pattern))

    def resource_of(pattern: str) -> str:
        """A prefix that very many routes share, such as `/api`, says too little."""
        prefixes = _prefixes(pattern) or [pattern]
        return next(
            (each for each in prefixes if 3 * starts[each] < len(routes) and not _OUTER.search(each)), prefixes[-1]
        )

    return sorted(_grouped(routes, resource_of), key=lambda each: -each.count)


def _grouped(routes: list[tuple[str, str, str]], key: Callable[[str], str]) -> list[RouteGroup]:
    found: dict[str, list[tuple[str, str, str]]] = {}
    for route in routes:
        found.setdefault(key(route[1]), []).append(route)
    groups = []
    for prefix, inside in found.items():
        methods, patterns, paths = (list(dict.fromkeys(column)) for column in zip(*inside, strict=True))
        place = paths[0] if len(paths) == 1 else f"{posixpath.commonpath(paths) or '.'}/"
        label, methods = (patterns[0], methods) if len(patterns) == 1 else (f"{prefix.rstrip('/')}/…", [ANY])
        groups.append(RouteGroup(label, len(inside), methods, place))
    return groups


def _prefixes(pattern: str) -> list[str]:
    """`/api` and `/api/users` for `/api/users/{id}`."""
    parts = _PARAMETER.split(pattern, maxsplit=1)[0].strip("/").split("/")[:MAX_PREFIX_PARTS]
    return ["/" + "/".join(parts[: at + 1]) for at, part in enumerate(parts) if part]
