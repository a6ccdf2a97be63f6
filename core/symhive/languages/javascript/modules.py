"""How a JavaScript import names a file: relative paths, `tsconfig` paths, and packages of this repository."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from symhive.graph.limits import MAX_EXTENDS
from symhive.graph.project import Project, folder_of, folders_above, join, nearest
from symhive.parsing.facts import Import

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte", ".json")
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(?:dist|lib|build|out|esm|cjs)(?:/(?:esm|cjs|types|src))?(?=/|$)")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/')
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')
_CUSTOMARY_ALIASES = {"@/": "src", "~/": "src", "$lib/": "src/lib"}


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    return project.remember(_locate, each.module.partition("?")[0], folder_of(importer))


def _locate(project: Project, spec: str, folder: str) -> list[str]:
    places = [join(folder, spec)] if spec.startswith(".") else _places(project, spec, folder)
    return next(filter(None, (_file_at(project, place) for place in places)), [])


def _file_at(project: Project, path: str) -> list[str]:
    stem = _COMPILED.sub("", path)  # TypeScript imports name the compiled file
    spellings = [path, *(stem + extension for extension in _EXTENSIONS), *(path + each for each in _EXTENSIONS)]
    return project.first(*spellings, *(join(path, f"index{extension}") for extension in _EXTENSIONS))


def _places(project: Project, spec: str, folder: str) -> Iterator[str]:
    above = folders_above(f"{folder}/")
    names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
    for config in (join(each, name) for each in above for name in names):
        if config in project:
            base, home, paths = project.remember(_compiler_paths, config, 0)
            yield from (join(home if base is None else base, target) for target in _mapped(paths, spec))
            if base is not None:
                yield join(base, spec)
    for manifest in project.first(*(join(each, "package.json") for each in above)):
        for target in _mapped(_object(_json(project, manifest), "imports"), spec):
            yield join(folder_of(manifest), target)
        for prefix, source in _CUSTOMARY_ALIASES.items():
            if spec.startswith(prefix):
                yield join(folder_of(manifest), source, spec.removeprefix(prefix))
    yield from _in_package(project, spec, folder)


def _in_package(project: Project, spec: str, folder: str) -> Iterator[str]:
    parts = spec.split("/")
    depth = 2 if spec.startswith("@") else 1
    name, inner = "/".join(parts[:depth]), "/".join(parts[depth:])
    for path in nearest(project.remember(_packages).get(name, []), f"{folder}/"):
        manifest = _json(project, path)
        exports = manifest.get("exports")
        subpaths = (
            exports if isinstance(exports, dict) and any(key.startswith(".") for key in exports) else {".": exports}
        )
        targets = [*_mapped(subpaths, f"./{inner}" if inner else ".")]
        targets += [inner] if inner else _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
        for target in map(posixpath.normpath, [*targets, f"src/{inner}", inner]):
            # What a package publishes is often built from `src`, and not in the repository.
            yield from (join(folder_of(path), each) for each in (_BUILT.sub("src", target), target))


def _packages(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.ending("package.json"):
        found.setdefault(str(_json(project, path).get("name")), []).append(path)
    return found


def _compiler_paths(project: Project, config: str, depth: int) -> tuple[str | None, str, dict[str, Any]]:
    """`baseUrl`, the folder of the file that gives `paths`, and `paths`."""
    settings, folder = _json(project, config), folder_of(config)
    base: str | None = None
    home, paths = folder, dict[str, Any]()
    for parent in _strings(settings.get("extends")) if depth < MAX_EXTENDS else ():
        places = [join(folder, parent)] if parent.startswith(".") else _in_package(project, parent, folder)
        for path in project.first(*(each for place in places for each in (place, f"{place}.json"))):
            inherited_base, inherited_home, inherited = _compiler_paths(project, path, depth + 1)
            base = base if inherited_base is None else inherited_base
            home, paths = (inherited_home, inherited) if inherited else (home, paths)
    options = _object(settings, "compilerOptions")
    if isinstance(options.get("baseUrl"), str):
        base = join(folder, options["baseUrl"])
    return (base, folder, _object(options, "paths")) if "paths" in options else (base, home, paths)


def _mapped(patterns: dict[str, Any], spec: str) -> Iterator[str]:
    """The targets of the patterns that match, the most exact first."""
    for pattern in sorted(patterns, key=lambda each: ("*" in each, -each.find("*"))):
        prefix, star, suffix = pattern.partition("*")
        if spec == pattern or (star and spec.startswith(prefix) and spec.endswith(suffix)):
            middle = spec[len(prefix) : len(spec) - len(suffix)]
            yield from (target.replace("*", middle) for target in _strings(patterns[pattern]))


def _strings(value: object) -> list[str]:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [each for item in inner for each in _strings(item)]


def _object(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def _json(project: Project, path: str) -> dict[str, Any]:
    return project.remember(_read_json, path)


def _read_json(project: Project, path: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed. A broken manifest is reported by its own shard."""
    try:
        value = json.loads(_TRAILING_COMMA.sub(r"\1", _NOT_JSON.sub(r"\1", project.text(path))))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
