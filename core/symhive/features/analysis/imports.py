"""Which files import which, and the cycles among them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from symhive.features.analysis.analysis import Steps, code_files
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Dependency, Graph
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

Edges = Mapping[tuple[str, str], int]


class Imports(NamedTuple):
    files: list[str]
    edges: dict[tuple[str, str], bool]  # whether it runs when the file loads, rather than in a function
    external: Counter[str]  # files that import each outside package


def imports_in(view: View) -> Steps[Imports]:
    graph, files = view.derived(Graph), code_files(view)
    found = Imports([file.path for file in files], {}, Counter())
    for file in files:
        outside = set()
        for each in graph.imports_of(file):
            if not each.paths and not each.symbols:
                outside.add(package_of(each.statement.module))
            for path in _targets(view, file, each):
                found.edges[file.path, path] = found.edges.get((file.path, path)) or _is_eager(file, each)
        found.external.update(outside - {""})
        yield
    return found


def _targets(view: View, file: File, dependency: Dependency) -> Iterable[str]:
    """Of a package or namespace, the files that define something that the importer calls or extends."""
    language = language_in(file)
    if len(dependency.paths) < 2 or not (language.importing.package_files or language.global_names):
        return dependency.paths
    summary = file.content.summary()
    definers = {path for name in (*summary.called, *summary.extended) for path in view.defining[name]}
    return [path for path in dependency.paths if path in definers] or dependency.paths[:1]


def _is_eager(file: File, dependency: Dependency) -> bool:
    start, source = dependency.statement.start, file.content.source
    around = file.symbol_at(start)
    if (around and around.kind in CALLABLE_KINDS) or source.startswith((b"import type ", b"import("), start):
        return False
    guard = source.rfind(b"\nif ", 0, start) if source[start - 1 : start] in (b" ", b"\t") else -1
    return guard < 0 or b"TYPE_CHECKING" not in source[guard : source.find(b"\n", guard + 1)]


def package_of(module: str) -> str:
    """`a.b.c`, `a::b`, `@a/b/c` and `host.org/a/b/c` without what lies inside the package."""
    if "/" in module:
        parts = module.split("/")
        return (
            "" if parts[0] in (".", "..") else "/".join(parts[: 3 if "." in parts[0] else 2 if module[0] == "@" else 1])
        )
    parts = module.replace("::", ".").replace("\\", ".").split(".")
    return ".".join(parts[: 2 if parts[0] in ("org", "com", "net", "io", "java", "javax") else 1])


def grouped(edges: Iterable[tuple[str, str]], group_of: Callable[[str], str]) -> Counter[tuple[str, str]]:
    pairs = ((group_of(source), group_of(target)) for source, target in edges)
    return Counter(pair for pair in pairs if pair[0] != pair[1])


class Cycle(NamedTuple):
    members: list[str]  # all that reach each other
    example: list[str]  # a short way round


def cycles_in(edges: Iterable[tuple[str, str]]) -> list[Cycle]:
    import networkx  # slow to import

    graph, found = networkx.DiGraph(sorted(edges)), []
    for members in map(sorted, networkx.strongly_connected_components(graph)):
        if len(members) > 1:
            ways = networkx.single_source_shortest_path(graph, members[0])
            example = min((ways[each] for each in graph.predecessors(members[0]) if each in ways), key=len)
            found.append(Cycle(members, example))
    return sorted(found, key=lambda each: (-len(each.members), each.members))


def levels_of(nodes: Iterable[str], edges: Edges) -> dict[str, int]:
    """0 imports nothing here, and each level imports only those below. Of two that import each other, the
    one that does so more stands above."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    for source, target in sorted(edges, key=lambda edge: (-edges[edge], edge)):
        if not networkx.has_path(graph, source, target):
            graph.add_edge(target, source)
    return {node: level for level, nodes in enumerate(networkx.topological_generations(graph)) for node in nodes}
