"""The disk of a repository's host, as far as finding its packages needs it.

A path is written as a view writes it: relative to the repository's root, and with `../` where the root is only part of
a checkout. A path outside the checkout, as in a cache that the whole machine shares, is absolute.

A *home* is a folder of installed packages. Metadata and links come from strangers, so the invariant is that source is
served only where its real path lies in a home, and that a home in the checkout is reached through no link. Whatever is
looked at leaves a stamp, by which a server can tell later that nothing has been installed or changed since.
"""

import os
import posixpath
import time
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from msgspec import Struct

from symhive.base.lazy import lazy
from symhive.base.privacy import SkippedError, check_path, read_regular, storable
from symhive.base.stamps import stamp_of
from symhive.base.text import BOM, decode, printable
from symhive.libraries.archives import folders_in, read_member, split_archive
from symhive.resolve.project import folder_of, join

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MISSING = "-"  # the stamp of what is not there


def in_user_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (`Path` raises for a user without a home)


class Home(Struct, frozen=True):
    path: str
    project: str  # the folder whose code uses these packages

    def holds(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.path}/")

    def serves(self, path: str) -> bool:
        return self.project.partition("/")[0] in ("", "..") or path.startswith(f"{self.project}/")


class HostFiles:
    def __init__(self, root: str, homes: Sequence[Home] = ()) -> None:
        self.root = root
        self.homes = homes
        self.stamps: dict[str, str] = {}
        self._remembered: dict[Hashable, Any] = {}

    def homes_for(self, path: str) -> list[Home]:
        """Where a file's imports are looked for, the nearest first. A library uses those of its project."""
        projects = {each.project for each in self.homes if each.holds(path)}
        found = [each for each in self.homes if (each.project in projects if projects else each.serves(path))]
        return sorted(found, key=lambda each: -len(join(self.root, each.project)))

    def home_of(self, path: str) -> Home | None:
        return next((each for each in self.homes if each.holds(path)), None)

    def above(self, folder: str) -> list[str]:
        """From a folder of the checkout up to its top."""
        found = [folder]
        while (full := join(self.root, found[-1])).startswith(f"{self._top}/"):
            found.append(self._written(folder_of(full)))
        return found

    def real(self, path: str) -> str:
        """With its links resolved."""
        return self._written(os.path.realpath(join(self.root, path.replace("\0", "?"))))

    def is_file(self, path: str) -> bool:
        if split_archive(path):
            return path.rpartition("/")[2] in self._in_archive(folder_of(path))
        self._watch(folder_of(path))
        return os.path.isfile(join(self.root, path))  # noqa: PTH113 (`Path` raises for a name that is too long)

    def is_folder(self, path: str) -> bool:
        if split_archive(path):
            return bool(self._in_archive(path))
        self._watch(folder_of(path))
        return os.path.isdir(join(self.root, path))  # noqa: PTH112 (as above)

    def first(self, paths: Iterable[str]) -> list[str]:
        """The first of `paths` that is a file, as a list of one or none."""
        return next(([path] for path in paths if self.is_file(path)), [])

    def names(self, folder: str) -> list[str]:
        """What a folder holds. The names of folders end in `/`, and a link to one does not count as one."""
        self._watch(folder)
        try:
            with os.scandir(join(self.root, folder)) as entries:
                found = [each.name + "/" * each.is_dir(follow_symlinks=False) for each in entries]
        except (OSError, ValueError):
            return []
        return sorted(name for name in found if printable(name) == name)

    def text(self, path: str) -> str:
        """Metadata, from the checkout or a home. Empty if it cannot be read."""
        try:
            real = self.real(path)
            return "" if real.startswith("/") and not self.home_of(real) else decode(self._read(real).removeprefix(BOM))
        except (OSError, ValueError, SkippedError):
            return ""

    def source(self, path: str) -> bytes:
        """What may be stored of a file in a home. Raises `SkippedError` or `OSError`."""
        if self.real(path) != path or not self.home_of(path):
            raise SkippedError("not in a package folder")
        return storable(path, self._read(path))

    def remember(self, compute: Callable[["HostFiles", *Arguments], T], *arguments: *Arguments) -> T:
        """For one request."""
        if (key := (compute, arguments)) not in self._remembered:
            self._remembered[key] = compute(self, *arguments)
        result: T = self._remembered[key]
        return result

    def stamp(self, path: str) -> str:
        try:
            return stamp_of(os.stat(posixpath.join(self.root, path)), time.time_ns())  # noqa: PTH116 (`Path` is slow)
        except (OSError, ValueError):
            return MISSING

    def _read(self, real: str) -> bytes:
        check_path(real)
        path, inner = split_archive(real) or (real, None)
        self.stamps.setdefault(path, self.stamp(path))
        return read_regular(join(self.root, path)) if inner is None else read_member(join(self.root, path), inner)

    def _in_archive(self, folder: str) -> Container[str]:
        archive, inner = split_archive(f"{folder}/") or ("", "")
        if archive not in self.stamps:
            self.stamps[archive] = self.stamp(archive)
        is_regular = os.path.isfile(full := join(self.root, archive))  # noqa: PTH113 (as in `is_file`)
        return folders_in(full, self.stamps[archive]).get(inner.rstrip("/"), ()) if is_regular else ()

    def _watch(self, folder: str) -> None:
        """A folder's stamp changes when a name in it comes or goes. The project's own folders change too often."""
        if folder not in self.stamps and self.home_of(folder):
            self.stamps[folder] = self.stamp(folder)

    def _written(self, full: str) -> str:
        return join(posixpath.relpath(full, self.root)) if f"{full}/".startswith(f"{self._top}/") else full

    @lazy
    def _top(self) -> str:
        folders = (Path(self.root), *Path(self.root).parents[:-1])
        return str(next((each for each in folders if os.path.lexists(each / ".git")), self.root))
