"""SwiftPM's targets: a file sees its own target and those that it imports."""

import re

from symhive.model.facts import Import
from symhive.resolve.project import Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|/\*[\s\S]*?\*/')
_DEPENDENCIES = re.compile(r"dependencies\s*:\s*\[(?:[^\[\]]|\[[^\[\]]*\])*\]")
_TARGET = re.compile(r'\b(?:target|\w+Target|macro)\s*\([^()"]*?\bname\s*:\s*"([^"]+)"[^()]*?\bpath\s*:\s*"([^"]+)"')
_PARENTS = ("Sources", "Source", "src", "Tests", "Plugins")


def _declared_folders(project: Project, manifest: str) -> dict[str, str]:
    text = _DEPENDENCIES.sub("", _COMMENT.sub(r"\1", project.text(manifest)))
    return {join(folder_of(manifest), path): name for name, path in _TARGET.findall(text)}


def _target_of(project: Project, path: str) -> tuple[str, str] | None:
    """The folder and name of the target that holds a file."""
    folders = folders_above(path)
    root = next((each for each in folders if join(each, "Package.swift") in project), None)
    if root is None:
        return None
    declared = project.remember(_declared_folders, join(root, "Package.swift"))
    if (folder := next((each for each in folders if each in declared), None)) is not None:
        return folder, declared[folder]
    parents = [join(root, each) for each in _PARENTS]
    if (folder := next((each for each in folders if folder_of(each) in parents), None)) is None:
        return None
    name, manifest = folder.rpartition("/")[2], project.text(join(root, "Package.swift"))
    is_left_to_xcode = folder_of(folder) == join(root, "Tests") and ".testTarget" not in manifest
    return None if is_left_to_xcode else (folder, name)


def _files_by_target(project: Project) -> dict[str, dict[str, list[str]]]:
    """By name, then by folder, since two packages may use one name."""
    found: dict[str, dict[str, list[str]]] = {}
    for path in project.with_extension(".swift"):
        if target := project.remember(_target_of, path):
            found.setdefault(target[1].replace("-", "_"), {}).setdefault(target[0], []).append(path)
    return found


def locate(each: Import, importer: str, project: Project) -> list[str]:
    by_folder = project.remember(_files_by_target).get(each.module, {})
    return [path for folder in nearest(list(by_folder), importer) for path in by_folder[folder]]


def sees(ask: Questions, file: File, symbol: Symbol) -> bool:
    if {"private", "fileprivate"}.intersection(symbol.modifiers) and "set" not in symbol.modifiers:
        return False

    def is_own(other: Symbol) -> bool:
        remember = ask.project.remember
        return remember(_target_of, other.path) == remember(_target_of, file.path)

    if is_own(symbol):
        return True
    is_shadowed = _is_global_type(symbol) and any(
        _is_global_type(each) and is_own(each) for each in ask.view.named(symbol.name)
    )
    return not is_shadowed and ask.includes(file, symbol.path)


def _is_global_type(symbol: Symbol) -> bool:
    return symbol.kind != "function" and symbol.parent is None and not symbol.definition.owner
