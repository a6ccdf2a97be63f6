"""Which project an agent works in, and what a server calls it."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, Self

from symhive.base.address import is_on_this_machine
from symhive.base.checkout import Checkout
from symhive.base.errors import SymhiveError
from symhive.base.git import git
from symhive.base.text import decode

MANIFESTS = (
    "pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml", "pom.xml", "build.gradle",
    "build.gradle.kts", "composer.json", "Gemfile", "mix.exs", "pubspec.yaml", "Package.swift",
    "requirements.txt", "setup.cfg", "deno.json", "build.sbt", "CMakeLists.txt", "meson.build", "*.sln", "*.csproj",
)  # fmt: skip
# The port of a web address is kept. That of an ssh address says nothing about the one that a server clones from.
_HOST_AND_NAME = re.compile(
    r"(?:https?://(?:[^/]*@)?([^/]+)/|\w+://(?:[^/]*@)?([^/:]+)[^/]*/|(?:[^/]*@)?([^/]+):/?)(.+?)(?:\.git)?/?"
)

Request = Callable[[str, str, object], Any]  # takes a method, a path and a body, and returns the answer's JSON


class Source(NamedTuple):
    """What a server answers from."""

    repo: str
    path: str  # of a folder on the server's machine
    commit: str
    snapshot: str = ""
    revision: str = ""  # of this checkout's working copy there

    @classmethod
    def of(cls, found: Mapping[str, str]) -> Self:
        return cls(*(found.get(name, "") for name in cls._fields))


def project_of(folder: Path, *, is_root: bool = False) -> Path | None:
    """The checkout that holds `folder`, else the nearest folder with a manifest.

    A root that the client named is a project even without either. A working folder may be anywhere, and is not.
    """
    from symhive.base.privacy import holds_a_home  # slow to load, and hooks need only the rest of this file

    folder, scratch = folder.resolve(), Path(tempfile.gettempdir()).resolve()
    upwards = list(takewhile(lambda each: each != scratch and not holds_a_home(each), (folder, *folder.parents)))
    checkout = next((each for each in upwards if (each / ".git").exists()), None)
    if checkout == folder or (checkout and not _git(checkout, "check-ignore", str(folder))):
        return checkout
    inside = [each for each in upwards if not checkout or checkout in each.parents]
    built = [each for each in inside if any(any(each.glob(name)) for name in MANIFESTS)]
    return next(iter(built or inside * is_root), None)


def worktree_holding(project: Path, path: Path) -> Path:
    """The project's worktree in which the path lies, or else the project itself."""
    path = Path(os.path.realpath(path))
    top = next((each for each in (path, *path.parents) if os.path.lexists(each / ".git")), project)
    if top == project:
        return project
    listed = _git(project, "worktree", "list", "--porcelain").splitlines()
    trees = (Path(each.removeprefix("worktree ")).resolve() for each in listed if each.startswith("worktree "))
    return top if top in trees else project


def published_names(project: Path) -> list[str]:
    """What its origin is called on a server, best first, down to `owner/name`.

    The host tells namesakes apart. It is also tried without, since an ssh alias or a mirror has another host.
    """
    if not (found := _HOST_AND_NAME.fullmatch(_git(project, "config", "remote.origin.url"))):
        return []
    branch = _git(project, "symbolic-ref", "HEAD").removeprefix("refs/heads/")
    host, name = filter(None, found.groups())
    return [f"{host}/{name}@{branch}", f"{host}/{name}", f"{name}@{branch}", name]


def is_folder_of(source: Source, project: Path, url: str) -> bool:
    """Whether the server at `url` reads the project's own files."""
    folder = Path(source.path)
    overlaps = folder.is_relative_to(project) or (project.is_relative_to(folder) and not (project / ".git").exists())
    return bool(source.path) and overlaps and is_on_this_machine(url)


def compare(project: Path, source: Source) -> Checkout | None:
    """How the project's files differ from `source`, or `None` if it is not a checkout of that repository."""
    if not source.commit or not (project / ".git").exists():
        return None
    try:
        return Checkout(source.repo, source.commit, _count_differing(project, source.commit))
    except SymhiveError:  # the commit is not here, so only the name can show that it is the same project
        origins = {each.lower() for name in published_names(project)[-1:] for each in (name, name.rpartition("/")[2])}
        if source.repo.partition("@")[0].lower() not in origins:
            return None
    uncommitted = 0
    with suppress(SymhiveError):
        uncommitted = _count_differing(project, "HEAD")
    return Checkout(source.repo, source.commit, uncommitted, is_fetched=False)


def _count_differing(project: Path, commit: str) -> int:
    changed = git(project, "diff", "--name-only", "--no-renames", "-z", operands=[f"{commit}^{{commit}}"], paths=["."])
    untracked = git(project, "ls-files", "--others", "--exclude-standard", "-z")
    return len(set((changed + untracked).split(b"\0")[:-1]))


def _git(folder: Path, *command: str) -> str:
    with suppress(SymhiveError):
        return decode(git(folder, *command)).strip()
    return ""
