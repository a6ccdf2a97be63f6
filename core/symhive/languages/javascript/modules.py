"""How a JavaScript import names a file: relative paths, aliases, and packages of this repository."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from symhive.base import jsonc
from symhive.languages.javascript.bundlers import aliases_in
from symhive.model.facts import Import
from symhive.model.language import words
from symhive.resolve.limits import MAX_EXTENDS
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join, nearest

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte", ".json")
# React Native's bundler takes `a.ios.js` in place of `a.js`.
_FOR_PLATFORMS = [f".{name}{ending}" for name in ("native", "ios", "android", "web") for ending in _EXTENSIONS[:4]]
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(?:dist|lib|build|out|esm|cjs)(?:/(?:esm|cjs|types|src))?(?=/|$)")
# Each alias that frameworks give without being told, with its folder and the dependency that makes it certain.
_CUSTOMARY_ALIASES = (
    ("$lib/", "src/lib", "@sveltejs/kit"),
    ("@/", "src", "@vue/cli-service"),
    ("~/", "src", ""),
    *((prefix, folder, "nuxt") for prefix in ("@/", "~/") for folder in ("app", "")),
)
_DEPENDENCY_KEYS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_ENTRY_KEYS = ("source", "module", "main", "types")
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", "portal:")
_RENAMED = re.compile(r"workspace:(@?[^@.][^@]*)@|npm:(@?[a-z][^@]*)")
_FOLDER = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?/))(.*)")
_ARCHIVES = (".tgz", ".tar", ".tar.gz")
_SCHEME = re.compile(r"[a-z]+:")
_NODE_MODULES = words("""
    assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
    stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib
""")


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    return project.remember(_locate, each.module.partition("?")[0], folder_of(importer))


def _locate(project: Project, spec: str, folder: str) -> list[str]:
    """An import that leads to no file is a third party's only where a manifest or the runtime says so."""
    if spec.startswith("."):
        place = join(folder, spec)
        return _first_file(project, (*_entries_of(project, place), place)) or Guess()
    if found := _bundled(project, spec, folder):
        return found
    if declared := _first_file(project, _places(project, spec, folder)):
        return declared
    package = split_package(spec)[0]
    version = _version_of(project, package, folder)
    if packaged := _first_file(project, _in_package(project, spec, folder)):
        # `npm:` may fetch a published version of a package that is also here.
        return Guess(packaged) if version and version.startswith("npm:") else packaged
    if found is None and (customary := _customary(project, spec, folder)):
        return customary
    is_installed = version is not None and (not version.startswith(_LOCAL_VERSIONS) or version.endswith(_ARCHIVES))
    return [] if is_installed or package in _NODE_MODULES or _SCHEME.match(spec) else Guess()


def _entries_of(project: Project, folder: str) -> Iterator[str]:
    """`require("..")` loads what the folder's manifest names, unless a file has the folder's name."""
    manifest = join(folder, "package.json")
    if manifest in project and not project.first(*(folder + each for each in _EXTENSIONS)):
        yield from _sources(manifest, _strings([_json(project, manifest).get(key) for key in _ENTRY_KEYS]))


def _sources(manifest: str, targets: Iterable[str]) -> Iterator[str]:
    """What a package publishes is often built from `src`, and not in the repository."""
    for target in map(posixpath.normpath, targets):
        yield from (join(folder_of(manifest), each) for each in (_BUILT.sub("src", target), target))


def is_builtin(spec: str) -> bool:
    return spec.startswith("node:") or spec.partition("/")[0] in _NODE_MODULES


def _bundled(project: Project, spec: str, folder: str) -> list[str] | None:
    """The files that an import means by the nearest bundler's aliases. `None`: no bundler has an alias for it."""
    for home in folders_above(f"{folder}/"):
        places = {each: place for each in project.remember(aliases_in, home) if (place := each.apply(spec)) is not None}
        if places:
            files = {path: alias for alias, place in places.items() for path in _file_at(project, place)}
            found = nearest([*files], f"{folder}/")[:1]
            return found if len(files) == 1 and files[found[0]].is_plain else Guess(found)
    return None


def _customary(project: Project, spec: str, folder: str) -> list[str]:
    for manifest in project.first(*(join(each, "package.json") for each in folders_above(f"{folder}/"))):
        for prefix, source, framework in _CUSTOMARY_ALIASES:
            place = join(folder_of(manifest), source, spec.removeprefix(prefix))
            if spec.startswith(prefix) and (found := _file_at(project, place)):
                return found if _version_of(project, framework, folder) else Guess(found)
    return []


def _version_of(project: Project, package: str, folder: str) -> str | None:
    return dependency_on(project, package, folder)[0]


def dependency_on(project: Project, package: str, folder: str) -> tuple[str | None, str]:
    """The version of a package, or of its types, that the nearest manifest asks for, and that manifest's folder."""
    for home in folders_above(f"{folder}/"):
        manifest = _json(project, join(home, "package.json"))
        for listed in (_object(manifest, key) for key in _DEPENDENCY_KEYS):
            if (version := listed.get(package, listed.get(f"@types/{package}"))) is not None:
                return str(version), home
    return None, ""


def _first_file(project: Project, places: Iterable[str]) -> list[str]:
    return next(filter(None, (_file_at(project, place) for place in places)), [])


def _file_at(project: Project, path: str) -> list[str]:
    stem = _COMPILED.sub("", path)  # TypeScript imports name the compiled file
    spellings = [path, *(stem + extension for extension in _EXTENSIONS), *(path + each for each in _EXTENSIONS)]
    found = project.first(*spellings, *(join(path, f"index{extension}") for extension in _EXTENSIONS))
    stems = [_COMPILED.sub("", each) for each in found] or [stem, join(path, "index")]
    return found + [each + ending for each in stems for ending in _FOR_PLATFORMS if each + ending in project]


def _places(project: Project, spec: str, folder: str) -> Iterator[str]:
    above = folders_above(f"{folder}/")
    names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
    for config in (join(each, name) for each in above for name in names):
        if config in project:
            base, home, paths = project.remember(_compiler_paths, config, 0)
            yield from (join(home if base is None else base, target) for target in targets_of(paths, spec))
            if base is not None:
                yield join(base, spec)
    for manifest in project.first(*(join(each, "package.json") for each in above)):
        for target in targets_of(_object(_json(project, manifest), "imports"), spec):
            yield join(folder_of(manifest), target)


def split_package(spec: str) -> tuple[str, str]:
    """The package's name, and the path inside it."""
    parts, depth = spec.split("/"), 2 if spec.startswith("@") else 1
    return "/".join(parts[:depth]), "/".join(parts[depth:])


def _manifests_of(project: Project, name: str, folder: str) -> list[str]:
    """Of the package that code in the folder knows by this name. A dependency may rename it, or give its place."""
    version, home = dependency_on(project, name, folder)
    if (place := _FOLDER.match(version or "")) and (found := project.first(join(home, place[1], "package.json"))):
        return found
    if renamed := _RENAMED.match(version or ""):
        name = renamed[1] or renamed[2]
    return nearest(project.remember(_packages).get(name, []), f"{folder}/")


def _in_package(project: Project, spec: str, folder: str) -> Iterator[str]:
    name, inner = split_package(spec)
    for path in _manifests_of(project, name, folder):
        manifest = _json(project, path)
        exports = manifest.get("exports")
        subpaths = (
            exports if isinstance(exports, dict) and any(key.startswith(".") for key in exports) else {".": exports}
        )
        targets = [*targets_of(subpaths, f"./{inner}" if inner else ".")]
        targets += [inner] if inner else _strings([manifest.get(key) for key in _ENTRY_KEYS])
        yield from _sources(path, [*targets, f"src/{inner}", inner])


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


def targets_of(patterns: dict[str, Any], spec: str) -> Iterator[str]:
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
    """A broken manifest is reported by its own shard."""
    try:
        value = jsonc.loads(project.text(path))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
