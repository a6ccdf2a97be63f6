"""Which project an agent works in, and what a server calls it."""

import re
import tempfile
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from symhive.errors import SymhiveError
from symhive.git import git
from symhive.privacy import holds_a_home
from symhive.text import decode

MANIFESTS = (
    "pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml", "pom.xml", "build.gradle",
    "build.gradle.kts", "composer.json", "Gemfile", "mix.exs", "pubspec.yaml", "Package.swift",
)  # fmt: skip
_OWNER_AND_NAME = re.compile(r"(?:\w+://[^/]+/|[^/]+:/?)(.+?)(?:\.git)?/?")


def project_of(folder: Path) -> Path | None:
    """The checkout that holds `folder`, else the nearest folder with a manifest, else `folder` itself."""
    folder, scratch = folder.resolve(), Path(tempfile.gettempdir()).resolve()
    upwards = list(takewhile(lambda each: each != scratch and not holds_a_home(each), (folder, *folder.parents)))
    checkout = next((each for each in upwards if (each / ".git").exists()), None)
    if checkout == folder or (checkout and not _git(checkout, "check-ignore", str(folder))):
        return checkout
    inside = [each for each in upwards if not checkout or checkout in each.parents]
    built = [each for each in inside if any((each / name).exists() for name in MANIFESTS)]
    return next(iter(built or inside), None)


def published_names(project: Path) -> list[str]:
    """What its origin is called on a server, best first: `owner/name@branch`, then `owner/name`."""
    if not (found := _OWNER_AND_NAME.fullmatch(_git(project, "config", "remote.origin.url"))):
        return []
    branch = _git(project, "symbolic-ref", "HEAD").removeprefix("refs/heads/")
    return [f"{found[1]}@{branch}", found[1]]


def _git(folder: Path, command: str, argument: str) -> str:
    with suppress(SymhiveError):
        return decode(git(folder, command, argument)).strip()
    return ""
