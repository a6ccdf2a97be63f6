"""Which crate a name means, by Cargo's manifests."""

import tomllib
from typing import Any

from symhive.resolve.project import PUBLISHED, Project, folder_of, folders_above, join, nearest

Table = dict[str, Any]

_DEPENDENCY_KEYS = ("dependencies", "dev-dependencies", "build-dependencies")


def crate_named(project: Project, name: str, importer: str) -> list[str]:
    """The root file of the crate that this file knows by the name."""
    declared = project.remember(_declared, folder_of(importer))
    if name in declared:
        return declared[name]
    return nearest(project.remember(_crates).get(name, []), importer)[:1]


def crate_names(project: Project) -> list[str]:
    """As code writes them, and as a manifest may that gives them another name."""
    return [each for name in project.remember(_crates) if name for each in (name, name.replace("_", "-"))]


def _declared(project: Project, folder: str) -> dict[str, list[str]]:
    """The dependencies that the nearest manifest gives by their folder or renames, each with its root if we have it."""
    homes = [home for home in folders_above(f"{folder}/") if join(home, "Cargo.toml") in project]
    if not homes:
        return {}
    if homes[0] != folder:
        return project.remember(_declared, homes[0])
    manifest, found = project.remember(_manifest, folder), {}
    workspace = next((home for home in homes if "workspace" in project.remember(_manifest, home)), folder)
    shared = _table(project.remember(_manifest, workspace), "workspace", "dependencies")
    for section in (manifest, *_table(manifest, "target").values()):
        for listed in (_table(section, key) for key in _DEPENDENCY_KEYS):
            for name in listed:
                is_shared = _table(listed, name).get("workspace")
                home, entry = (workspace, _table(shared, name)) if is_shared else (folder, _table(listed, name))
                if (roots := _roots_of(project, entry, home)) is not None:
                    found[_as_name(name)] = roots
    return found


def _roots_of(project: Project, dependency: Table, home: str) -> list[str] | None:
    if "path" in dependency and (roots := _library(project, join(home, str(dependency["path"])))[1]):
        return roots
    if "package" not in dependency:
        return None
    # A registry's copy of one of our own crates is another version of it.
    named = project.remember(_crates).get(_as_name(dependency["package"]), [])
    return [path for path in named if path.startswith(PUBLISHED)][:1]


def _crates(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.ending("Cargo.toml"):
        name, roots = _library(project, folder_of(path))
        found.setdefault(name, []).extend(roots)
    return found


def _library(project: Project, folder: str) -> tuple[str, list[str]]:
    """The name and the root file of the library in this folder."""
    manifest = project.remember(_manifest, folder)
    library = {**_table(manifest, "package"), "path": "src/lib.rs", **_table(manifest, "lib")}
    if "name" not in library:
        return "", []
    return _as_name(library["name"]), project.first(join(folder, str(library["path"])))


def _as_name(package: object) -> str:
    return str(package).replace("-", "_")


def _table(value: object, *keys: str) -> Table:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _manifest(project: Project, folder: str) -> Table:
    """A broken manifest is reported by its own shard."""
    try:
        return tomllib.loads(project.text(join(folder, "Cargo.toml")))
    except ValueError:
        return {}
