"""Installed crates: Cargo's registry and `vendor`, at the versions in `Cargo.lock`."""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from symhive.libraries.ecosystem import Ecosystem, Locked, Package
from symhive.libraries.host_files import Home, HostFiles, in_user_home
from symhive.resolve.project import Project, folders_above, join

_ENTRY = re.compile(r'name = "(.+)"\s+version = "(.+)"\s+(source = )?(?:[^\[]*dependencies = \[([^\]]*))?')
_OWN_NAME = re.compile(r'^\[package\][^\[]*?^name *= *"(.+?)"', re.MULTILINE)
_ROOT_FILE = re.compile(r'^\[lib\][^\[]*?^path *= *"(.+?)"', re.MULTILINE)
_RENAMED = r'^(?:\[.*dependencies\.{name}\][^\[]*?|{name} *= *\{{[^}}]*?)\bpackage *= *"(.+?)"'
_NOT_LIBRARY = ("tests/", "benches/", "examples/")


def homes(files: HostFiles, folder: str) -> Iterator[str]:
    if files.is_file(join(folder, "Cargo.toml")) and (lock := _lock_file(files, folder)):
        if any(files.is_file(join(lock, "../.cargo", name)) for name in ("config.toml", "config")):
            yield join(lock, "../vendor")
        registries = in_user_home(join(os.environ.get("CARGO_HOME") or "~/.cargo", "registry/src"))
        yield from (join(registries, name) for name in files.names(registries))


def _lock_file(files: HostFiles, folder: str) -> str:
    return next(iter(files.first(join(each, "Cargo.lock") for each in files.above(folder))), "")


@lru_cache(maxsize=4)
def _entries(lock: str) -> dict[Package, tuple[bool, list[str]]]:
    """For each crate, whether it comes from elsewhere, and what it depends on."""
    found = _ENTRY.findall(lock)
    return {Package(name, version): (bool(source), re.findall('"(.+)"', used)) for name, version, source, used in found}


def _dependency(lock: str, manifest: str, name: str, importer: Package | None = None) -> Package | None:
    """The crate that a manifest's code knows by this name. A lock file may hold several versions of it."""
    pattern = _RENAMED.format(name=re.escape(name).replace("_", "[-_]"))
    wanted = _plain(renamed[1] if (renamed := re.search(pattern, manifest, re.MULTILINE)) else name)
    entries, own = _entries(lock), _OWN_NAME.search(manifest)
    candidates = [each for each, (is_outside, _) in entries.items() if is_outside and _plain(each.name) == wanted]
    importer = importer or next((each for each in entries if own and each.name == own[1]), None)
    used = [each.split()[:2] for each in entries[importer][1]] if importer in entries else []
    return next(
        (each for each in candidates if [each.name, each.version] in used), candidates[-1] if candidates else None
    )


def _plain(name: str) -> str:
    return re.sub("[-_]", "", name)


def _crate_at(files: HostFiles, path: str) -> tuple[str, Package] | None:
    """The folder and the crate of a file. The registry holds those of every project, but only this one's are served."""
    for home in (each for each in files.homes if each.holds(path)):
        name = path[len(home.path) + 1 :].partition("/")[0]
        for crate in _entries(_lock_of(files, home)):
            if name.startswith(crate.name) and (folder := _folder_of(files, home, crate)) == join(home.path, name):
                return folder, crate
    return None


def _lock_of(files: HostFiles, home: Home) -> str:
    return files.remember(HostFiles.text, _lock_file(files, home.project))


def _folder_of(files: HostFiles, home: Home, crate: Package) -> str:
    """In `vendor`, one version of a crate goes without its number."""
    folder = join(home.path, f"{crate.name}-{crate.version}")
    return folder if files.is_folder(folder) else join(home.path, crate.name)


def locate(files: HostFiles, module: str, importer: str) -> list[str]:
    folder, own = _crate_at(files, importer) or (None, None)
    for home in files.homes_for(importer):
        manifest = files.text(join(home.project if folder is None else folder, "Cargo.toml"))
        if crate := _dependency(_lock_of(files, home), manifest, module, own):
            inside = _folder_of(files, home, crate)
            declared = _ROOT_FILE.findall(files.text(join(inside, "Cargo.toml")))
            if found := files.first(join(inside, each) for each in (*declared, "src/lib.rs")):
                return found
    return []


def package_of(files: HostFiles, path: str) -> Package | None:
    found = _crate_at(files, path)
    return found[1] if found else None


def extending(files: HostFiles, path: str, name: str) -> list[str]:
    """An `impl` or an exported macro may be in any file of its crate."""
    found, pattern = _crate_at(files, path), re.compile(rf"\b(?:impl\b[^{{;]*|macro_rules! *)\b{re.escape(name)}\b")
    return list(_holding(files, found[0], pattern.search)) if found else []


def _holding(files: HostFiles, folder: str, search: Callable[[str], object]) -> Iterator[str]:
    for name in files.names(folder):
        if name.endswith("/") and name not in _NOT_LIBRARY:
            yield from _holding(files, join(folder, name), search)
        elif name.endswith(".rs") and search(files.text(join(folder, name))):
            yield join(folder, name)


def locked(project: Project, module: str, importer: str) -> Locked | None:
    return project.remember(_locked, re.split(r"::|\.", module)[0], tuple(folders_above(importer)))


def _locked(project: Project, name: str, folders: tuple[str, ...]) -> Locked | None:
    manifests = project.first(*(join(each, "Cargo.toml") for each in folders))
    manifest = "".join(map(project.text, manifests))
    for path in project.first(*(join(each, "Cargo.lock") for each in folders)):
        crate = _dependency(project.text(path), manifest, name)
        return Locked(crate, path) if crate else None
    written = re.escape(name).replace("_", "[-_]")
    listed = re.search(
        rf'^({written})(?: *= *(?:"(.+?)"|\{{(?:.*version *= *"(.+?)")?)|\.workspace)', manifest, re.MULTILINE
    )
    return Locked(Package(listed[1], listed[2] or listed[3] or ""), manifests[0]) if listed else None


RUST_PACKAGES = Ecosystem(
    kin="rust",
    manifests=("Cargo.toml",),
    homes=homes,
    locate=locate,
    package_of=package_of,
    locked=locked,
    is_standard=lambda module: module.partition("::")[0] in ("std", "core", "alloc"),
    reached_by="path",
    extending=extending,
    separator="::",
)
