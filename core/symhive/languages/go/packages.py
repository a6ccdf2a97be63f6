"""Go's installed packages: `vendor`, the module cache at the versions in `go.mod`, and the standard library."""

import os
import re
import shutil
from collections.abc import Iterator
from typing import TypeVar

from symhive.libraries.ecosystem import Ecosystem, Locked, Package
from symhive.libraries.host_files import Home, HostFiles, in_user_home
from symhive.resolve.project import Project, folder_of, folders_above, join

T = TypeVar("T")

_REQUIRED = re.compile(r'^\s*(?:require\s+)?"?([^\s"()]+)"?\s+(v\d\S*)[ \t\r]*(?://.*)?$', re.MULTILINE)
_REPLACED = re.compile(r"(\S+)(?: +v\d\S*)? +=> +(\S+)(?: +(v\d\S*))?")
_EXCLUDED = re.compile(r"^exclude\s*(?:\([^)]*\)|.*)", re.MULTILINE)
_VENDORED = re.compile(r"^# (\S+) (v\S+)", re.MULTILINE)
_CAPITAL = re.compile(r"[A-Z]")


def homes(files: HostFiles, folder: str) -> Iterator[str]:
    if not files.is_file(join(folder, "go.mod")):
        return
    if files.is_file(join(folder, "vendor/modules.txt")):
        yield join(folder, "vendor")
    workspace = os.environ.get("GOPATH", "").partition(os.pathsep)[0] or "~/go"
    yield in_user_home(os.environ.get("GOMODCACHE") or f"{workspace}/pkg/mod")
    program = shutil.which("go")
    toolchain = os.environ.get("GOROOT") or (folder_of(folder_of(files.real(program))) if program else "")
    if toolchain and files.is_folder(join(toolchain, "src/runtime")):
        yield toolchain


def is_standard(module: str) -> bool:
    return "." not in module.partition("/")[0]


def locate(files: HostFiles, module: str, importer: str) -> list[str]:
    for home in files.homes_for(importer):
        for prefix, (folder, _) in _with_prefix(files.remember(_modules, home), module):
            inside = join(folder, module[len(prefix) :].lstrip("/"))
            if names := [
                name for name in files.names(inside) if name.endswith(".go") and not name.endswith("_test.go")
            ]:
                return [join(inside, name) for name in names]
    return []


def package_of(files: HostFiles, path: str) -> Package | None:
    """The cache holds the modules of every project on the machine, but only this one's are served."""
    modules = (each for home in files.homes if home.holds(path) for each in files.remember(_modules, home).values())
    holding = [(folder, package) for folder, package in modules if path.startswith(f"{folder}/")]
    return max(holding, key=lambda each: len(each[0]))[1] if holding else None


def _modules(files: HostFiles, home: Home) -> dict[str, tuple[str, Package]]:
    """By the start of their import paths, each with its folder."""
    if home.path == join(home.project, "vendor"):
        listed = _VENDORED.findall(files.text(join(home.path, "modules.txt")))
        return {name: (join(home.path, name), Package(name, version)) for name, version in listed}
    if files.is_folder(join(home.path, "src/runtime")):
        version = files.text(join(home.path, "VERSION")).partition("\n")[0]
        return {"": (join(home.path, "src"), Package("std", version))}
    required = _required(files.text(join(home.project, "go.mod")))
    return {name: (join(home.path, _escaped(f"{each.name}@{each.version}")), each) for name, each in required.items()}


def _required(manifest: str) -> dict[str, Package]:
    """By the name that code imports. A module that is replaced by a folder is no installed one."""
    found = {name: Package(name, version) for name, version in _REQUIRED.findall(_EXCLUDED.sub("", manifest))}
    for name, other, version in _REPLACED.findall(re.sub("//.*", "", manifest)):
        if found.pop(name, None) and version:
            found[name] = Package(other, version)
    return found


def _escaped(name: str) -> str:
    return _CAPITAL.sub(lambda letter: f"!{letter[0].lower()}", name)


def _with_prefix(modules: dict[str, T], path: str) -> list[tuple[str, T]]:
    """Those that may hold an import path, the longest name first."""
    prefixes = (each for each in folders_above(f"{path}/") if each or is_standard(path))
    return [(each, modules[each]) for each in prefixes if each in modules]


def locked(project: Project, module: str, importer: str) -> Locked | None:
    for path in project.first(*(join(folder, "go.mod") for folder in folders_above(importer))):
        for _, package in _with_prefix(project.remember(_required_by, path), module):
            return Locked(package, path)
    return None


def _required_by(project: Project, path: str) -> dict[str, Package]:
    return _required(project.text(path))


GO_PACKAGES = Ecosystem(
    kin="go",
    manifests=("go.mod",),
    homes=homes,
    locate=locate,
    package_of=package_of,
    locked=locked,
    is_standard=is_standard,
    missing_standard="which is read only for a folder, and only with `go` on the service's PATH or GOROOT set",
)
