"""Which files import which, and the cycles among them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symhive.base.deadline import checked, in_time
from symhive.features.analysis.scan import code_files, kept_with_view
from symhive.indexes.imports import import_graph_of
from symhive.indexes.links import Link
from symhive.resolve.files import language_in
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

Edges = Mapping[tuple[str, str], int]


class Imports(NamedTuple):
    files: list[str]
    edges: dict[tuple[str, str], bool]  # importer and imported, with whether the import runs when the file loads
    external: Counter[str]  # how many files import each outside package


class FileImports(NamedTuple):
    paths: dict[str, bool]  # each with whether it is imported when the file loads, rather than in a function
    packages: list[str]  # from outside the repository


@kept_with_view
def imports_in(view: View) -> Imports:
    files = code_files(view)
    found = Imports([file.path for file in files], {}, Counter())
    for file, imports in imports_of(view, files):
        found.edges.update(((file.path, path), is_eager) for path, is_eager in imports.paths.items())
        found.external.update(imports.packages)
    return found


def imports_of(view: View, files: Sequence[File]) -> Iterator[tuple[File, FileImports]]:
    """Files that there was no time to read are left out."""
    graph = import_graph_of(view)
    for file in in_time(files):
        yield file, _summed(file, graph.links_of(file))


def _summed(file: File, links: Iterable[Link]) -> FileImports:
    paths: dict[str, bool] = {}
    packages = set()
    for each in links:
        if not each.paths and not each.symbols:
            packages.add(package_of(file, each.module))
        paths |= {path: each.is_eager or paths.get(path, False) for path in each.used}
    return FileImports(paths, sorted(packages - {""}))


def package_of(importer: File, module: str) -> str:
    """The package that a module belongs to: `a` for `a.b.c` or `a::b`, and `@a/b` for `@a/b/c`."""
    if "/" in module:
        parts = module.split("/")
        return (
            "" if parts[0] in (".", "..") else "/".join(parts[: 3 if "." in parts[0] else 2 if module[0] == "@" else 1])
        )
    parts = module.replace("::", ".").replace("\\", ".").split(".")
    return ".".join(parts[: 2 if parts[0] in language_in(importer).customs.shared_roots else 1])


def grouped(edges: Iterable[tuple[str, str]], group_of: Callable[[str], str]) -> Counter[tuple[str, str]]:
    pairs = ((group_of(source), group_of(target)) for source, target in edges)
    return Counter(pair for pair in pairs if pair[0] != pair[1])


class Cycle(NamedTuple):
    members: list[str]  # each imports every other, directly or not
    example: list[str]  # one short cycle among them


def cycles_in(edges: Iterable[tuple[str, str]]) -> list[Cycle]:
    import networkx  # slow to import

    edges = sorted(edges)
    groups = [sorted(each) for each in networkx.strongly_connected_components(networkx.DiGraph(edges)) if len(each) > 1]
    leader = {member: members[0] for members in groups for member in members}
    # Without the imports that leave a cycle, the search for its example cannot wander through the rest.
    graph = networkx.DiGraph([edge for edge in edges if edge[0] in leader and leader[edge[0]] == leader.get(edge[1])])
    found = []
    for members in checked(groups):
        ways = networkx.single_source_shortest_path(graph, members[0])
        found.append(Cycle(members, min((ways[each] for each in graph.predecessors(members[0])), key=len)))
    return sorted(found, key=lambda each: (-len(each.members), each.members))


def levels_of(nodes: Iterable[str], edges: Edges) -> dict[str, int]:
    """Level 0 imports nothing here, and each level imports only those below it.

    Where two nodes import each other, the one with more such imports is put above.
    """
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    for source, target in sorted(edges, key=lambda edge: (-edges[edge], edge)):
        if not networkx.has_path(graph, source, target):
            graph.add_edge(target, source)
    return {node: level for level, nodes in enumerate(networkx.topological_generations(graph)) for node in nodes}
