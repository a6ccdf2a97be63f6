"""What an application is for: where it starts, what it serves, and what it stores."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from symhive.features.flow.models import Model, Models, is_of_the_product
from symhive.features.links.by_file import RoutesByFile
from symhive.features.links.index import Route, Routes
from symhive.features.places import FileNames
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import View

MAX_ENTRY_FILES, FEW_FILES = 200, 20
LEADING_FILES = 3  # of models, and of routes
HELPER_DELAY = 5  # how many times further down an application's user interface helpers stand
_HELPERS = re.compile(r"(?:^|/)(?:components|hooks|ui|widgets|icons|styles)/")
_ENTRY_NAMES = ("main", "Main")
# Files that start a program by their name alone.
_ENTRY_FILES = frozenset({"main", "__main__", "manage", "wsgi", "asgi", "Program"})


class Purpose(NamedTuple):
    entry_points: list[str]  # paths, the shallowest first
    routes: list[Route]
    models: list[Model]


def purpose_of(view: View, admits: Callable[[File], bool]) -> Purpose:
    def is_wanted(path: str) -> bool:
        return is_of_the_product(path) and admits(view.files[path])

    # A framework's own routes are all in its tests, and reading so many would be wasted.
    declaring = view.index.paths("kinds", "route")
    has_routes = len(declaring) <= FEW_FILES or any(map(is_wanted, declaring)) or RoutesByFile(view.derived(Graph)).all
    routes = [each for each in view.derived(Routes).all if is_wanted(each.symbol.path)] if has_routes else []
    models = [each for each in view.derived(Models).all if is_wanted(each.path)]
    return Purpose(_entry_points(view, is_wanted), routes, models)


def in_order_of(purpose: Purpose, ranked: list[File]) -> list[File]:
    """In an application, the files with the most models and handlers go first, and those of buttons and hooks later."""
    if not (purpose.routes or purpose.models):
        return ranked
    storing = Counter(each.path for each in purpose.models).most_common(LEADING_FILES)
    routing = Counter(each.symbol.file for each in purpose.routes).most_common(2 * LEADING_FILES)
    # A file that is only a table of routes would repeat the list of routes.
    handling = [file.path for file, _ in routing if not CALLABLE_KINDS.isdisjoint(file.content.summary().kinds)]
    leading = {*(path for path, _ in storing), *handling[:LEADING_FILES]}

    def place(at: int) -> float:
        path = ranked[at].path
        return 0 if path in leading else (at + 1) * (HELPER_DELAY if _HELPERS.search(path) else 1)

    return [ranked[at] for at in sorted(range(len(ranked)), key=place)]


def _entry_points(view: View, is_wanted: Callable[[str], bool]) -> list[str]:
    def depth(path: str) -> tuple[int, str]:
        return path.count("/"), path

    defining = sorted(filter(is_wanted, {path for name in _ENTRY_NAMES for path in view.defining[name]}), key=depth)
    files = fetched(view.files[path] for path in defining[:MAX_ENTRY_FILES])
    named = (path for path in view.derived(FileNames).with_stems(_ENTRY_FILES) if language_in(view.files[path]).is_code)
    return sorted({*(file.path for file in files if _has_main(file)), *filter(is_wanted, named)}, key=depth)


def _has_main(file: File) -> bool:
    mains = (each for name in _ENTRY_NAMES for each in file.named(name) if not is_test(each))
    return any(
        (each.kind == "function" and each.name == "main" and each.parent is None) or "static" in each.modifiers
        for each in mains
    )
