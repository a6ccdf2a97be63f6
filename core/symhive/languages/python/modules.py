"""How a Python import names a file."""

import sys
from collections.abc import Sequence

from symhive.languages.python.requirements import is_required
from symhive.model.facts import Import
from symhive.resolve.project import Guess, Project, folder_of, folders_above, is_top, join, nearest

_PACKAGE_FILE = "__init__.py"
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")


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
    """Any folder that is no package can be on `sys.path`: those above the importer, then the nearest.

    Only a project's own source root is sure to be. A file elsewhere gives way to an installed package of its name.
    """
    top = path.partition("/")[0]

    def is_installed() -> bool:
        return top in sys.stdlib_module_names or is_required(project, top, folder)

    above = [each for each in folders_above(f"{folder}/") if join(each, _PACKAGE_FILE) not in project]
    for root in above:
        found = _module_at(project, join(root, path))
        if found and found[0] in project and (_is_source_root(project, root) or not is_installed()):
            return found
    if top in sys.stdlib_module_names:
        return []
    tails = (f"{path}/{_PACKAGE_FILE}", f"{path}.py", f"{path}.pyi")
    roots = {each: each.removesuffix(tail).rstrip("/") for tail in tails for each in project.ending(tail)}
    elsewhere = [each for each, root in roots.items() if join(root, _PACKAGE_FILE) not in project]
    if published := nearest([each for each in elsewhere if _is_source_root(project, roots[each])], f"{folder}/"):
        return published[:1] if len({roots[each] for each in published}) == 1 else Guess(published[:1])
    if _PACKAGE_FILE in project and top == project.name:  # the indexed folder is itself the package
        return _module_at(project, path.partition("/")[2])
    if is_installed():
        return []
    if elsewhere:
        return Guess(nearest(elsewhere, f"{folder}/")[:1])
    namespaces = (join(root, path) for root in (*above, "src"))
    found = next(([join(each, _PACKAGE_FILE)] for each in namespaces if project.is_folder(each)), [])
    return found or (Guess() if roots else [])  # a script may put a package's own folder on the path


def _is_source_root(project: Project, folder: str) -> bool:
    """The top of the repository or of a project in it, or the `src` or `lib` there."""
    homes = (folder, folder_of(folder)) if folder.rpartition("/")[2] in ("src", "lib") else (folder,)
    return any(is_top(home) or project.first(*(join(home, each) for each in _PROJECT_FILES)) for home in homes)
