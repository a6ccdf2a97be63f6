"""How a Python import names a file."""

import sys
from collections.abc import Sequence

from symhive.graph.project import Project, folder_of, folders_above, join, nearest
from symhive.parsing.facts import Import

_PACKAGE_FILE = "__init__.py"


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    name = each.module.lstrip(".")
    levels, path = len(each.module) - len(name), name.replace(".", "/")
    if levels:
        return _module_at(project, join(folder_of(importer), *[".."] * (levels - 1), path))
    return project.remember(_absolute, path, folder_of(importer))


def submodule(path: str, name: str, project: Project) -> Sequence[str]:
    is_package = path.rpartition("/")[2].startswith("__init__.")
    return _module_at(project, join(folder_of(path), name)) if is_package else ()


def _module_at(project: Project, path: str) -> list[str]:
    package = join(path, _PACKAGE_FILE)
    found = project.first(package, f"{path}.py", f"{package}i", f"{path}.pyi")
    return found or ([package] if project.is_folder(path) else [])  # a namespace package has no file


def _absolute(project: Project, path: str, folder: str) -> list[str]:
    """Any folder that is no package can be on `sys.path`: those above the importer, then the nearest."""
    top = path.partition("/")[0]
    is_standard = top in sys.stdlib_module_names
    above = [each for each in folders_above(f"{folder}/") if join(each, _PACKAGE_FILE) not in project]
    for root in above:
        found = _module_at(project, join(root, path))
        if found and found[0] in project:
            return found
    if is_standard:
        return []
    tails = (f"{path}/{_PACKAGE_FILE}", f"{path}.py", f"{path}.pyi")
    roots = {each: each.removesuffix(tail).rstrip("/") for tail in tails for each in project.ending(tail)}
    if elsewhere := [each for each, root in roots.items() if join(root, _PACKAGE_FILE) not in project]:
        return nearest(elsewhere, f"{folder}/")[:1]
    if _PACKAGE_FILE in project and top == project.name:  # the indexed folder is itself the package
        return _module_at(project, path.partition("/")[2])
    namespaces = (join(root, path) for root in (*above, "src"))
    return next(([join(each, _PACKAGE_FILE)] for each in namespaces if project.is_folder(each)), [])
