"""Where a folder is compiled as one package, only the tests of the packages that import it can run its code."""

import posixpath
from collections.abc import Iterable

from symhive.base.deadline import checked
from symhive.features.analysis.suite.runners import Suite
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of
from symhive.snapshot.symbol import File, fetched

MAX_READ = 600  # files that may import one of the packages


def folders_importing(graph: Graph, changed: Iterable[File]) -> set[str] | None:
    """Their own folders, and those that import them however indirectly. `None`: any folder may."""
    view, tests = graph.view, graph.view.derived(Suite).paths
    packages = list({folder_of(each.path): each for each in changed}.values())
    if not all(language_in(each).importing.package_files for each in packages):
        return None
    followed = {folder_of(each.path) for each in packages}
    found, read = set(followed), set[File]()
    for package in packages:
        folder = folder_of(package.path)
        names = {syntax_of(package).package, posixpath.basename(folder)} - {""}
        files = {file for name in names for file in view.naming(name) if language_in(file) is language_in(package)}
        read |= files
        if len(read) > MAX_READ:
            return None
        for file in checked(fetched(files)):
            located = (graph.meanings.located(file, each) for each in syntax_of(file).imports)
            if any(paths and folder_of(paths[0]) == folder for paths in located):
                found.add(its := folder_of(file.path))
                if its not in followed and file.path not in tests:
                    followed.add(its)
                    packages.append(file)
    return found
