"""What a server asks about a repository's packages, and how its host answers."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Protocol, TypeVar

from msgspec import Struct

from symhive.base.privacy import SkippedError
from symhive.libraries.ecosystem import Package, ecosystems
from symhive.libraries.host_files import Home, HostFiles
from symhive.snapshot.content import Content
from symhive.snapshot.view import View

T = TypeVar("T")


class Request(Struct, frozen=True):
    """Any of the lists may be empty. Each has its answers in the `Reply`, under the same name."""

    kin: str
    homes: Sequence[Home]
    imports: Sequence[tuple[str, str]] = ()  # a module, and the path of a file that imports it
    types: Sequence[tuple[str, str]] = ()  # a type's path and name, for the files that add to it
    folders: Sequence[str] = ()
    files: Sequence[str] = ()


class Reply(Struct):
    imports: list[list[str]]
    types: list[list[str]]
    folders: list[list[str]]
    files: dict[str, Package]  # those that could be read
    skipped: dict[str, str]  # why a file of a package could not
    stamps: dict[str, str]


class Check(Struct, frozen=True):
    """Asks where the packages are, and whether what was read of them still holds."""

    kin: str
    projects: Sequence[str]  # the folders that have a manifest
    stamps: Mapping[str, str]


class State(Struct, frozen=True):
    homes: list[Home]
    is_unchanged: bool


class Host(Protocol):
    """Both methods block, and raise `UnavailableError` if no worker answers."""

    def check(self, check: Check) -> State: ...
    def ask(self, request: Request) -> tuple[Reply, Mapping[str, Content]]: ...


class Visit:
    """One question's way to the host. The disk is checked once a visit, so a question sees one state of it."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.checked: set[object] = set()
        self.failure = ""  # once the host has not answered, the question does not wait for it again


current_visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def visiting(host: Host, work: Callable[[View], T], view: View) -> T:
    """Runs the work, and lets it read the repository's installed packages."""
    token = current_visit.set(Visit(host))
    try:
        return work(view)
    finally:
        current_visit.reset(token)


def state_of(root: str, check: Check) -> State:
    """It only looks at names and stamps, so a server on the same host may run it too."""
    files, ecosystem = HostFiles(root), ecosystems()[check.kin]
    folders = dict.fromkeys(each for project in check.projects for each in files.above(project))
    homes = [
        Home(real, folder)
        for folder in folders
        for path in ecosystem.homes(files, folder)
        if files.is_folder(path) and ((real := files.real(path)) == path or path.startswith("/"))
    ]
    return State(homes, all(stamp and files.stamp(path) == stamp for path, stamp in check.stamps.items()))


def reply_to(root: str, request: Request) -> tuple[Reply, dict[str, bytes]]:
    """The reply, and the text of its files with their secrets masked."""
    files, ecosystem = HostFiles(root, request.homes), ecosystems()[request.kin]

    def in_homes(paths: Sequence[str]) -> list[str]:
        return [real + "/" * path.endswith("/") for path in paths if files.home_of(real := files.real(path))]

    reply = Reply(
        imports=[in_homes(ecosystem.locate(files, *each)) for each in request.imports],
        types=[in_homes(ecosystem.extending(files, *each)) if ecosystem.extending else [] for each in request.types],
        folders=[files.names(each) if in_homes([each]) == [each] else [] for each in request.folders],
        files={},
        skipped={},
        stamps=files.stamps,
    )
    sources = {}
    for path in request.files:
        if in_homes([path]) == [path] and files.is_file(path) and (package := ecosystem.package_of(files, path)):
            try:
                sources[path], reply.files[path] = files.source(path), package
            except SkippedError as reason:
                reply.skipped[path] = str(reason)
            except OSError as error:
                reply.skipped[path] = f"unreadable ({error.strerror})"
    return reply, sources
