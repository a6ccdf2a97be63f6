"""Which files need a file."""

from symhive.base.deadline import in_time
from symhive.features.links.boundaries import Links
from symhive.indexes.imports import import_graph_of
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File, Symbol


def dependents_of(graph: Graph, file: File) -> dict[File, tuple[int, list[str]]]:
    """Each file, with the line of its first import or use, and the names that it takes."""
    found: dict[File, tuple[int, list[str]]] = {}

    def add(user: File, line: int, names: list[str]) -> None:
        taken = found.setdefault(user, (line, []))[1]
        taken += [name for name in names if name not in taken]

    language = language_in(file)
    for user, each in () if language.importing.package_files else import_graph_of(graph.view).importers_of(file):
        # An import of a whole namespace says nothing about one of its files; the uses below do.
        if len(each.paths) == 1 or each.symbols:
            add(user, each.line, [symbol.name for symbol in each.symbols if symbol.path == file.path])
    if language.importing.package_files or language.global_names:
        for symbol in in_time(filter(_needs_no_import, file.symbols())):
            for use in graph.references_to(symbol):
                if use.targets and use.file is not file and use.usage != "definition":
                    add(use.file, use.file.content.line_at(use.start), [symbol.name])
    links = graph.view.derived(Links)
    for symbol in in_time(file.symbols()):
        for link in links.into(symbol):
            if link.file is not file:
                add(link.file, link.line, [symbol.name])
    return dict(sorted(found.items(), key=lambda pair: pair[0].path))


def _needs_no_import(symbol: Symbol) -> bool:
    parent = symbol.parent
    return "namespace" not in symbol.definition.tags and (parent is None or parent.kind == "module")
