"""A repository's components, each with a role and the evidence for it."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from symhive.features.analysis.imports import grouped, imports_in, levels_of
from symhive.features.analysis.scan import kept_with_view
from symhive.features.links.index import Routes
from symhive.model.language import giving
from symhive.resolve.project import folder_of, folders_above
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.view import View

MAX_COMPONENTS = 40
LARGEST_SHARE = 0.25
FLAT_FILES = 40
_ROLES = giving({
    "entry": "cmd bin cli main commands scripts",
    "api": "api routes router routers controllers controller handlers endpoints http rest rpc grpc web views",
    "ui": "ui components pages screens widgets templates forms frontend",
    "service": "service services usecases application jobs workers tasks",
    "core": "core domain engine kernel",
    "data": "db database models model entities repository repositories store storage dao migrations schema",
    "config": "config conf settings",
    "utility": "util utils helpers common shared support",
    "example": "examples example samples demo demos benchmarks docs",
})  # fmt: skip


class Component(Struct):
    component: str
    layer: str
    level: int  # 0 imports no other component
    files: int
    evidence: list[str]
    depends_on: list[str]
    against_the_grain: list[str]  # higher components that it imports


@kept_with_view
def components_in(view: View) -> list[Component]:
    imports = imports_in(view)
    home = homes_in(view)
    sizes = Counter(home.values())
    edges = grouped((edge for edge in imports.edges if edge[1] in home), home.__getitem__)
    levels = levels_of(sizes, edges)
    routes = Counter(home.get(route.symbol.path) for route in view.derived(Routes).all)
    tests = Counter(home[path] for path in home if is_test_path(path))
    found = []
    for name, size in sizes.items():
        uses = [target for (source, target), _ in edges.most_common() if source == name]
        users = [source for source, target in edges if target == name and tests[source] * 2 <= sizes[source]]
        role, reason = _role(name, tests[name] * 2 > size, routes[name], len(uses), len(users))
        evidence = [*reason, f"imports {len(uses)} components, imported by {len(users)}"]
        upward = [each for each in uses if levels[each] > levels[name]]
        found.append(Component(name, role, levels[name], size, evidence, uses, upward))
    return sorted(found, key=lambda each: (each.layer in ("test", "example"), -each.level, each.component))


def homes_in(view: View) -> dict[str, str]:
    """Each file's component, which is a folder.

    A folder that holds much of the code is split into its subfolders. In a small repository without any, each file
    is a component.
    """
    paths = imports_in(view).files
    home = dict.fromkeys(paths, "")
    settled: set[str] = set()
    while sizes := Counter(name for name in home.values() if name not in settled):
        name, size = sizes.most_common(1)[0]
        if name and (size <= LARGEST_SHARE * len(paths) or is_test_path(f"{name}/")):
            settled.add(name)
            continue
        inside = [path for path, each in home.items() if each == name]
        parts = {path: _child_of(name, path) for path in inside}
        if set(parts.values()) == {name} and size == len(paths) <= FLAT_FILES:
            return {path: path for path in paths}
        settled.add(name)
        if not name or len({*home.values(), *parts.values()}) <= MAX_COMPONENTS:
            home |= parts
    return {path: name or "." for path, name in home.items()}


def _child_of(folder: str, path: str) -> str:
    above = folders_above(path)
    return folder if folder_of(path) == folder else above[above.index(folder) - 1]


def _role(name: str, is_test: bool, routes: int, uses: int, users: int) -> tuple[str, Iterable[str]]:
    if is_test:
        return "test", ["mostly test files"]
    words = re.findall(r"[a-z]+", name.lower())
    word = next((each for each in words if _ROLES.get(each) == "example"), None)
    if routes and not word:
        return "api", [f"declares {routes} routes"]
    if word := word or next((each for each in reversed(words) if each in _ROLES), None):
        return _ROLES[word], [f"named {word!r}"]
    if not users:
        return "feature" if uses else "standalone", []
    return "core" if users > uses else "service", []
