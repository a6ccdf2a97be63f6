"""Which files make up a Dart library, and which one a `package:` import means."""

import re

from symhive.model.facts import Import
from symhive.resolve.files import syntax_of
from symhive.resolve.project import Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import Value, Want
from symhive.snapshot.symbol import File, Symbol

_PACKAGE_NAME = re.compile(r"""^name:\s*['"]?(\w+)""", re.MULTILINE)


def _packages(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for manifest in project.ending("pubspec.yaml"):
        if name := _PACKAGE_NAME.search(project.text(manifest)):
            found.setdefault(name[1], []).append(manifest)
    return found


def locate(each: Import, importer: str, project: Project) -> list[str]:
    if not each.module.startswith("package:"):
        return project.first(join(folder_of(importer), each.module))
    package, _, inner = each.module.removeprefix("package:").partition("/")
    manifests = nearest(project.remember(_packages).get(package, []), importer)
    return project.first(*(join(folder_of(manifest), "lib", inner) for manifest in manifests))


def _library_of(ask: Questions, file: File) -> File:
    """The file that names this one as its `part`, or else itself."""
    files = ask.view.files
    part_of = next((each for each in syntax_of(file).imports if "library" in each.tags), None)
    if part_of is None:
        return file
    nearby = (path for folder in folders_above(file.path)[:3] for path in ask.project.files_in(folder))
    for other in (files[path] for path in ask.located(file, part_of) or nearby if path.endswith(".dart")):
        imports = syntax_of(other).imports
        names_it = any("here" in each.tags and ask.located(other, each) == [file.path] for each in imports)
        if names_it and not any("library" in each.tags for each in imports):
            return other
    return file


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A part sees what its library sees."""
    library = _library_of(ask, file)
    return None if library is file else ask.lookup(library, name, library.content.size, Want.VALUE)


def sees(ask: Questions, file: File, extension: Symbol) -> bool:
    library = _library_of(ask, file)
    located = (path for each in syntax_of(library).imports for path in ask.located(library, each) or ())
    return any(ask.includes(ask.view.files[path], extension.path) for path in (library.path, *located))
