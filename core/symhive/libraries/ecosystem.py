"""What a language says about its packages. A folder of `languages/` exports its `Ecosystem` from `packages.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from msgspec import Struct

from symhive.libraries.host_files import HostFiles
from symhive.model.facts import Span
from symhive.model.registry import exported
from symhive.resolve.project import Project
from symhive.snapshot.symbol import Symbol

# Words for `plain_type` to write.
CALL = "$call"  # the field that holds the call signature of a type that is written in place
MODULE = "$module"  # a module that a type imports by itself. Its name follows, in hexadecimal


class Package(Struct, frozen=True):
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()


class Locked(Struct, frozen=True):
    """What a project says it installs."""

    package: Package  # the version may be a range, or empty
    path: str  # of the lock file or the manifest


@dataclass(frozen=True)
class Ecosystem:
    """The functions that take `HostFiles` run on the folder's host. They read metadata, and never run anything."""

    kin: str
    manifests: tuple[str, ...]  # file names that mark a folder which may have packages of its own
    # The package folders of the project in this very folder, such as its `node_modules`.
    homes: Callable[[HostFiles, str], Iterable[str]]
    # The files of a module, given the importer's path. A folder stands for a namespace, and ends in `/`.
    locate: Callable[[HostFiles, str, str], Sequence[str]]
    # The package that a file belongs to. A file that belongs to none is never served.
    package_of: Callable[[HostFiles, str], Package | None]
    # The package that has a module according to the repository's own files, given the importer's path.
    locked: Callable[[Project, str, str], Locked | None]
    is_standard: Callable[[str], bool]  # whether a module comes with the language
    # How code reaches a package: an import's text names a file, a path starts with its name, or it fills a namespace.
    reached_by: Literal["import", "path", "namespace"] = "import"
    # The files that may add members to a type, or define a macro, given a file of the package and the name.
    extending: Callable[[HostFiles, str, str], Sequence[str]] | None = None
    stub_of: Callable[[str], str] | None = None  # the file that may declare what a module's own file does not
    plain_type: Callable[[str], str] | None = None  # rewrites a library's type into what the resolver can read
    call_signatures: Callable[[Symbol], Sequence[Span]] | None = None  # where a type says how its values are called
    descriptor: str = ""  # the method that runs when a field which holds the object is read
    missing: str = "which is not installed"  # said of a package that is not found
    missing_standard: str = "whose source is not read"  # said of the standard library
    separator: str = "."  # between the names of a path


@cache
def ecosystems() -> dict[str, Ecosystem]:
    """By the family of languages that each serves."""
    return {each.kin: each for each in exported("packages", Ecosystem)}
