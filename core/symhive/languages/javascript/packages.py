"""Installed npm packages: `node_modules`, as npm, Yarn, Bun and pnpm lay it out.

An import leads where the TypeScript compiler would take it: to a package's own declarations, else to those in
`@types`, and to its JavaScript only if there are none. Links are resolved first, as Node does. That is all that pnpm
needs, since it puts a package's dependencies beside the package's real folder.
"""

import re
from collections.abc import Iterator
from typing import Any

from symhive.base import jsonc
from symhive.languages.javascript.declarations import call_signatures, plain_type
from symhive.languages.javascript.locks import locked
from symhive.languages.javascript.modules import is_builtin, split_package, targets_of
from symhive.libraries.ecosystem import Ecosystem, Package
from symhive.libraries.host_files import HostFiles
from symhive.resolve.project import folder_of, folders_above, join

_MODULES = "node_modules"
_PACKAGE_FOLDER = re.compile(rf"(?:.*/)?{_MODULES}/((?:@[^/]+/)?[^/.][^/]*)(?=/)")
_ENDING = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_CONDITIONS = ("types", "import", "node", "default", "require")
_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".vue", ".svelte")


def locate(files: HostFiles, module: str, importer: str) -> list[str]:
    module = module.partition("?")[0]
    places = [join(folder_of(importer), module)] if module.startswith(".") else list(_places(files, module, importer))
    declarations = (each for place in places for each in _declarations(place))
    return files.first(declarations) or files.first(each for place in places for each in _scripts(place))


def _places(files: HostFiles, module: str, importer: str) -> Iterator[str]:
    name, inner = ("node", module.removeprefix("node:")) if is_builtin(module) else split_package(module)
    beside = (join(each, _MODULES) for each in folders_above(importer) if files.home_of(each))
    homes = [*beside, *(each.path for each in files.homes_for(importer))]
    typed = f"@types/{name.removeprefix('@').replace('/', '__')}"
    for package in (typed,) if is_builtin(module) else (name, typed):
        for path in files.first(join(home, package, "package.json") for home in homes):
            folder = files.real(folder_of(path))
            yield from (join(folder, each) for each in _entries(files.remember(_manifest, folder), inner))
            # A path in a package may have a manifest of its own.
            yield from (join(folder, inner, each) for each in _entries(_manifest(files, join(folder, inner)), ""))


def _entries(manifest: dict[str, Any], inner: str) -> Iterator[str]:
    exports = manifest.get("exports")
    subpaths = exports if isinstance(exports, dict) and any(key.startswith(".") for key in exports) else {".": exports}
    yield from targets_of({key: _for_types(value) for key, value in subpaths.items()}, f"./{inner}" if inner else ".")
    fields = () if inner else (manifest.get(key) for key in ("types", "typings", "module", "main"))
    yield from (each for each in fields if isinstance(each, str))
    yield inner


def _for_types(target: object) -> object:
    """Leaves out the conditions that a compiler does not meet, such as `react-native`."""
    if not isinstance(target, dict):
        return target
    return [_for_types(target[condition]) for condition in _CONDITIONS if condition in target]


def _declarations(place: str) -> list[str]:
    ending = _ENDING.search(place)
    stem, kind = (place[: ending.start()], ending[1]) if ending else (place, "")
    return [
        f"{stem}.d.{kind}ts",
        f"{stem}.d.ts",
        f"{stem}.ts",
        f"{stem}.tsx",
        f"{place}/index.d.ts",
        f"{place}/index.ts",
    ]


def _scripts(place: str) -> list[str]:
    return [
        *([place] if place.endswith(_SCRIPTS) else []),
        *(stem + each for stem in (place, f"{place}/index") for each in _SCRIPTS),
    ]


def package_of(files: HostFiles, path: str) -> Package | None:
    found = _PACKAGE_FOLDER.match(path)
    manifest = files.remember(_manifest, found[0]) if found else None
    return (
        Package(str(manifest.get("name", found[1])), str(manifest.get("version", ""))) if found and manifest else None
    )


def _manifest(files: HostFiles, folder: str) -> dict[str, Any]:
    try:
        value = jsonc.loads(files.text(join(folder, "package.json")))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


NPM_PACKAGES = Ecosystem(
    kin="javascript",
    manifests=("package.json",),
    homes=lambda files, folder: [join(folder, _MODULES)],
    locate=locate,
    package_of=package_of,
    locked=locked,
    is_standard=is_builtin,
    plain_type=plain_type,
    call_signatures=call_signatures,
)
