"""Rust's module tree."""

from collections.abc import Sequence

from symhive.languages.rust.crates import crate_named
from symhive.model.facts import Import
from symhive.resolve.files import syntax_of
from symhive.resolve.project import Project, folder_of, folders_above, join
from symhive.resolve.questions import Questions
from symhive.resolve.values import Module, Named, Value, Want
from symhive.snapshot.symbol import File

_ROOT_NAMES = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    if "crate" in each.tags:
        return crate_named(project, each.module, importer)
    if "file" not in each.tags:
        return None
    if _is_by_path(each):
        return project.first(join(folder_of(importer), each.module))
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
        outward += [Module(frozenset({path})) for path in _declarer_of(ask, file.path)]
        return next(iter(outward[name == "super" :]), None)
    paths = _root_of(ask, file.path) if name in ("crate", "$crate") else crate_named(project, name, file.path)
    if paths:
        return Module(frozenset(paths))
    # Before 2018 a `use` path began at the crate's root.
    is_in_use = any(each.start <= at < each.end for each in syntax_of(file).imports)
    root = Module(frozenset(_root_of(ask, file.path)))
    return ask.in_module(root, name, Want.TYPE) if is_in_use else None


def submodule(path: str, name: str, project: Project) -> Sequence[str]:
    return parent_of(path, project) if name == "super" else ()


def _is_root(path: str, project: Project) -> bool:
    folder, _, name = path.rpartition("/")
    return name in _ROOT_NAMES or (
        folder.rpartition("/")[2] in _TARGET_FOLDERS
        and join(folder, "mod.rs") not in project
        and f"{folder}.rs" not in project
    )


def parent_of(path: str, project: Project) -> list[str]:
    if _is_root(path, project):
        return []
    folder, _, name = path.rpartition("/")
    folder = folder_of(folder) if name == "mod.rs" else folder
    return project.first(f"{folder}.rs", *(join(folder, each) for each in ("mod.rs", *_ROOT_NAMES)))


def _is_by_path(each: Import) -> bool:
    return "file" in each.tags and "." in each.module


def _declarer_of(ask: Questions, path: str) -> list[str]:
    """The parent module. Where the layout's parent does not declare the file, one above may do so with `#[path]`."""
    project, name = ask.project, path.removesuffix(".rs").removesuffix("/mod").rpartition("/")[2]
    usual = parent_of(path, project)

    def modules_in(other: str) -> list[Import]:
        return [each for each in syntax_of(ask.view.files[other]).imports if "file" in each.tags]

    if _is_root(path, project) or any(each.module == name for other in usual for each in modules_in(other)):
        return usual
    for folder in folders_above(path):
        for other in (each for each in project.files_in(folder) if each.endswith(".rs") and each != path):
            if any(_is_by_path(each) and join(folder, each.module) == path for each in modules_in(other)):
                return [other]
    return usual


def _root_of(ask: Questions, path: str) -> list[str]:
    seen = set()
    while path not in seen:
        seen.add(path)
        path = next(iter(_declarer_of(ask, path)), path)
    return [path]
