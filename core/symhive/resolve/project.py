"""A view's paths and manifests, as a language needs them to follow an import."""

import posixpath
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any, TypeVar, TypeVarTuple

from symhive.base.lazy import lazy
from symhive.base.text import BOM, decode
from symhive.snapshot.view import Change, View

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

PUBLISHED = "@published"  # the folder in which a view holds other repositories whose packages it uses


class Guess(list[str]):
    """The files that an import names only by custom or by their name. With none, it still may be ours."""


def join(*parts: str) -> str:
    """A path of the view. The root is the empty path."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def is_top(folder: str) -> bool:
    """Whether it is the top of a repository: of this one, or of one that was put beside it."""
    return not folder or folder_of(folder) == PUBLISHED


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(path: str) -> list[str]:
    """From the file's own folder up to the root."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def nearest(paths: Sequence[str], to: str) -> list[str]:
    """Those of `paths` that share the most folders with `to`."""
    if len(paths) < 2:
        return list(paths)
    parts = to.split("/")
    shared = {path: len(posixpath.commonprefix([path.split("/"), parts])) for path in paths}
    most = max(shared.values())
    return sorted(path for path, count in shared.items() if count == most)


class Project:
    def __init__(self, view: View) -> None:
        self._name = posixpath.basename(view.root or view.repo.partition("@")[0])
        self.name_if_read: str | None = None
        self._files = view.files
        self.manifests: set[str] = set()  # the paths whose text has been read
        self._remembered: dict[Hashable, Any] = {}

    def after(self, view: View, changes: list[Change]) -> "Project":
        """What it has worked out holds while no path comes or goes and no manifest changes."""
        following = copy(self)
        following._files = view.files
        # In this order, since another thread may be reading a manifest and remembering what it says.
        following._remembered = self._remembered.copy()
        following.manifests = self.manifests.copy()
        if any(before is None or after is None or before.path in following.manifests for before, after in changes):
            return Project(view)
        return following

    @property
    def name(self) -> str:
        """Of the top folder. It differs between worktrees, so they share nothing that was worked out from it."""
        self.name_if_read = self._name
        return self._name

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def first(self, *paths: str) -> list[str]:
        """The first of `paths` that exists, as a list of one or none."""
        return next(([path] for path in paths if path in self), [])

    def text(self, path: str) -> str:
        """Reading a file makes it a manifest: its next change drops all that was remembered."""
        self.manifests.add(path)
        file = self._files.get(path)
        return decode(file.content.source.removeprefix(BOM)) if file else ""

    def remember(self, compute: Callable[["Project", *Arguments], T], *arguments: *Arguments) -> T:
        key = (compute, arguments)
        if key not in self._remembered:
            self._remembered[key] = compute(self, *arguments)
        result: T = self._remembered[key]
        return result

    def files_in(self, folder: str) -> Sequence[str]:
        return self._by_folder.get(folder, ())

    def ending(self, tail: str) -> list[str]:
        """The files whose last whole path parts are `tail`."""
        named = self._by_name.get(posixpath.basename(tail), ())
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    def with_extension(self, extension: str) -> list[str]:
        return sorted(path for path in self._files if path.endswith(extension))

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    @lazy
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(part=0)

    @lazy
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(part=2)

    @lazy
    def _folders(self) -> set[str]:
        return {above for folder in self._by_folder for above in folders_above(f"{folder}/")}

    def _grouped(self, part: int) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in sorted(self._files):
            groups.setdefault(path.rpartition("/")[part], []).append(path)
        return groups
