"""Python's installed packages: virtual environments, and what their `dist-info` folders record."""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator

from symhive.languages.python.locks import locked, normalised
from symhive.libraries.ecosystem import Ecosystem, Package
from symhive.libraries.host_files import HostFiles, in_user_home
from symhive.resolve.project import folder_of, join

_INFO = re.compile(r"(.+?)-\d.*\.(?:dist|egg)-info/")
_FIELD = r"(?m)^{}: *(\S+)"
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def homes(files: HostFiles, folder: str) -> Iterator[str]:
    """An environment may have any name. `.venv` is the one that tools choose when there are several."""
    inside = sorted((name for name in files.names(folder) if name.endswith("/")), key=lambda name: name != ".venv/")
    for environment in (*(join(folder, name) for name in inside), *_kept_by_tools(files, folder)):
        if files.is_file(join(environment, "pyvenv.cfg")) or files.is_folder(join(environment, "conda-meta")):
            yield join(environment, "Lib/site-packages")
            library = join(environment, "lib")
            yield from (join(library, name, "site-packages") for name in files.names(library) if name.startswith("py"))


def _kept_by_tools(files: HostFiles, folder: str) -> Iterator[str]:
    """Poetry and Pipenv keep environments in the user's home, each named after a hash of its project's path."""
    full = join(files.root, folder)
    if files.is_file(join(folder, "poetry.lock")):
        cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        kept = os.environ.get("POETRY_VIRTUALENVS_PATH") or f"{cache}/pypoetry/virtualenvs"
        yield from _with_hash(files, kept, full)
    if files.is_file(join(folder, "Pipfile")):
        yield from _with_hash(files, os.environ.get("WORKON_HOME") or "~/.local/share/virtualenvs", f"{full}/Pipfile")


def _with_hash(files: HostFiles, kept: str, path: str) -> list[str]:
    mark = "-" + base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]
    kept = in_user_home(kept)
    return [join(kept, name) for name in files.names(kept) if mark in name]


def locate(files: HostFiles, module: str, importer: str) -> list[str]:
    name = module.lstrip(".")
    levels, path = len(module) - len(name), name.replace(".", "/")
    if levels:
        return _module_at(files, join(folder_of(importer), *[".."] * (levels - 1), path))
    top, slash, inner = path.partition("/")
    for home in () if top in sys.stdlib_module_names else files.homes_for(importer):
        # A compiled module may have stubs in a package of their own.
        for each in (top, f"{top}-stubs"):
            if found := _module_at(files, join(home.path, each + slash + inner)):
                return found
        if found := _of_distribution(files, home.path, name):
            return found
    return []


def _module_at(files: HostFiles, path: str) -> list[str]:
    found = files.first(path + ending for ending in _ENDINGS)
    return found or ([path + _ENDINGS[0]] if files.is_folder(path) else [])  # a namespace package has no file


def _of_distribution(files: HostFiles, home: str, name: str) -> list[str]:
    """The topmost module of a package, given the name under which it is installed: `jwt` for `PyJWT`."""
    info = files.remember(_infos, home).get(normalised(name))
    recorded = [path for path in files.remember(_recorded, info) if path.endswith(".py")] if info else []
    recorded.sort(
        key=lambda path: (not path.endswith("__init__.py"), path.startswith(("_", "test")), path.count("/"), path)
    )
    return [join(home, path) for path in recorded[:1]]


def package_of(files: HostFiles, path: str) -> Package | None:
    if not (home := files.home_of(path)):
        return None
    inner, infos = path[len(home.path) + 1 :], files.remember(_infos, home.path)
    top = inner.partition("/")[0].removesuffix(".py")
    for name in sorted(infos, key=lambda name: normalised(top) not in name):  # the likeliest first
        recorded = files.remember(_recorded, infos[name])
        if inner in recorded or top in recorded:
            metadata = files.text(join(infos[name], "METADATA")) or files.text(join(infos[name], "PKG-INFO"))
            fields = [re.search(_FIELD.format(each), metadata) for each in ("Name", "Version")]
            return Package(fields[0][1] if fields[0] else name, fields[1][1] if fields[1] else "")
    return Package(top, "")


def _infos(files: HostFiles, home: str) -> dict[str, str]:
    return {normalised(found[1]): join(home, name) for name in files.names(home) if (found := _INFO.fullmatch(name))}


def _recorded(files: HostFiles, info: str) -> set[str]:
    """The paths of a package's files. An older kind of record names only its top-level modules."""
    listed = files.text(join(info, "RECORD")) or files.text(join(info, "top_level.txt"))
    return {line.partition(",")[0] for line in listed.splitlines()}


PYTHON_PACKAGES = Ecosystem(
    kin="python",
    manifests=("pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile", "manage.py"),
    homes=homes,
    locate=locate,
    package_of=package_of,
    locked=locked,
    descriptor="__get__",
    stub_of=lambda path: f"{path}i",
    is_standard=lambda module: module.partition(".")[0] in sys.stdlib_module_names,
)
