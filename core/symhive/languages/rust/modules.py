"""Rust's module tree and its crates."""

import tomllib
from collections.abc import Sequence

from symhive.model.facts import Import
from symhive.resolve.files import syntax_of
from symhive.resolve.project import Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import Module, Named, Value, Want
from symhive.snapshot.symbol import File

_ROOT_NAMES = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    if "crate" in each.tags:
        return _crate_named(project, each.module, importer)
    if "file" not in each.tags:
        return None
    # A crate's root and a `mod.rs` keep their modules beside them, other files in a folder of their name.
    homes = (importer.removesuffix(".rs"), folder_of(importer))
    return project.first(*(join(home, each.module) + tail for home in homes for tail in (".rs", "/mod.rs")))


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    project = ask.project
    if name in ("self", "super"):
        around = file.symbol_at(at)
        inline = []
        while around is not None:
            inline += [around] if around.kind == "module" else []
            around = around.parent
        outward: list[Value] = [*(Named((each,)) for each in inline), Module(frozenset({file.path}))]
        outward += [Module(frozenset({path})) for path in parent_of(file.path, project)]
        return next(iter(outward[name == "super" :]), None)
    paths = _root_of(file.path, project) if name in ("crate", "$crate") else _crate_named(project, name, file.path)
    if paths:
        return Module(frozenset(paths))
    # Before 2018 a `use` path began at the crate's root.
    is_in_use = any(each.start <= at < each.end for each in syntax_of(file).imports)
    root = Module(frozenset(_root_of(file.path, project)))
    return ask.in_module(root, name, Want.TYPE) if is_in_use else None


def submodule(path: str, name: str, project: Project) -> Sequence[str]:
    return parent_of(path, project) if name == "super" else ()


def parent_of(path: str, project: Project) -> list[str]:
    folder, _, name = path.rpartition("/")
    if name in _ROOT_NAMES or (
        folder.rpartition("/")[2] in _TARGET_FOLDERS
        and join(folder, "mod.rs") not in project
        and f"{folder}.rs" not in project
    ):
        return []
    folder = folder_of(folder) if name == "mod.rs" else folder
    return project.first(f"{folder}.rs", *(join(folder, each) for each in ("mod.rs", *_ROOT_NAMES)))


def _root_of(path: str, project: Project) -> list[str]:
    for _ in folders_above(f"{path}/"):
        path = next(iter(parent_of(path, project)), path)
    return [path]


def _crate_named(project: Project, name: str, importer: str) -> list[str]:
    return nearest(project.remember(_crates).get(name, []), importer)[:1]


def _crates(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.ending("Cargo.toml"):
        try:
            manifest = tomllib.loads(project.text(path))
            library = {**manifest["package"], "path": "src/lib.rs", **manifest.get("lib", {})}
            roots = project.first(join(folder_of(path), library["path"]))
            found.setdefault(library["name"].replace("-", "_"), []).extend(roots)
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # a workspace's manifest, or one that is being edited
    return found
