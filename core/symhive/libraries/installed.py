"""What a server has learned of one repository's installed packages.

Nothing is read until the resolver asks for it, and then the question waits for the host. So every method here gives
the same answer whatever was asked before, and what is kept only saves time. It is kept from one view to the next, and
is dropped whole once anything that it rests on has changed on disk.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Self

from symhive.base.limits import MB
from symhive.libraries.ecosystem import Ecosystem, Package
from symhive.libraries.host import Check, Reply, Request, Visit, current_visit
from symhive.libraries.host_files import Home
from symhive.resolve.project import Project, folder_of, join
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

MAX_KEPT_BYTES = 100 * MB  # of source, which is held compressed. With more, the next question starts anew
FILES_AT_ONCE = 100  # so that a saved file never waits long for the worker

_numbers = count()


class Installed:
    def __init__(self, ecosystem: Ecosystem, homes: list[Home]) -> None:
        self.ecosystem = ecosystem
        self.homes = homes
        self.number = next(_numbers)  # tells it from earlier states of the disk
        self.stamps: dict[str, str] = {}
        self.size = 0
        self.packages: dict[str, Package] = {}  # by the path of each file that was read
        self.skipped: dict[str, str] = {}
        self._files: dict[str, File | None] = {}
        self._located: dict[tuple[str, str], list[str]] = {}
        self._extending: dict[tuple[str, str], list[str]] = {}
        self._names: dict[str, frozenset[str]] = {}
        self._prefixes = tuple(f"{each.path}/" for each in homes)

    def holds(self, path: str) -> bool:
        """Whether the path is in a package folder. There may be no such file."""
        return path.startswith(self._prefixes)

    def has(self, file: File) -> bool:
        return self._files.get(file.path) is file

    def locate(self, modules: Sequence[str], importer: str) -> list[list[str]]:
        """The files of each module. All files of one folder import alike."""
        if not self.holds(importer):  # and so do all that have the same homes
            projects = (each.project for each in self.homes if each.serves(importer) and ".." not in each.project)
            importer = join(max(projects, key=len, default=""), "_")
        keys = [(module, join(folder_of(importer), "_")) for module in modules]
        if missing := [each for each in keys if each not in self._located]:
            self._located.update(zip(missing, self._ask(imports=missing)[0].imports, strict=True))
        return [self._located[each] for each in keys]

    def extending(self, path: str, name: str) -> list[str]:
        if (path, name) not in self._extending:
            [self._extending[path, name]] = self._ask(types=[(path, name)])[0].types
        return self._extending[path, name]

    def names(self, folder: str) -> frozenset[str]:
        """Those of folders end in `/`."""
        if folder not in self._names:
            self._names[folder] = frozenset(self._ask(folders=[folder])[0].folders[0])
        return self._names[folder]

    def files(self, paths: Iterable[str]) -> list[File]:
        """Those of the paths that are files of a package, and may be read."""
        paths = list(filter(self.holds, paths))
        missing = [path for path in dict.fromkeys(paths) if path not in self._files]
        for start in range(0, len(missing), FILES_AT_ONCE):
            reply, contents = self._ask(files=(batch := missing[start : start + FILES_AT_ONCE]))
            self.packages.update(reply.files)
            self.skipped.update(reply.skipped)
            self.size += sum(each.size for each in contents.values())
            for path in batch:  # a file is told by its identity, so the first thread's stays
                self._files.setdefault(path, File(path, contents[path]) if path in contents else None)
        return [file for path in paths if (file := self._files[path])]

    def _ask(self, **wanted: Any) -> tuple[Reply, Mapping[str, Content]]:
        visit = current_visit.get()
        assert visit is not None, "packages are read only during a visit"
        reply, contents = visit.host.ask(Request(self.ecosystem.kin, self.homes, **wanted))
        for path, stamp in reply.stamps.items():
            self.stamps.setdefault(path, stamp)
        return reply, contents


class Installations:
    """`view.derived(Installations)`"""

    def __init__(self, view: View) -> None:
        self._by_kin: dict[str, Installed] = {}

    def after(self, view: View, changes: list[Change]) -> Self:
        return self

    def of(self, ecosystem: Ecosystem, project: Project, visit: Visit) -> Installed:
        """As the disk has it now."""
        known = self._by_kin.get(ecosystem.kin)
        if known and known in visit.checked:
            return known
        folders = sorted({"", *(folder_of(path) for name in ecosystem.manifests for path in project.ending(name))})
        state = visit.host.check(Check(ecosystem.kin, folders, known.stamps.copy() if known else {}))
        if not (known and state.is_unchanged and state.homes == known.homes and known.size < MAX_KEPT_BYTES):
            known = self._by_kin[ecosystem.kin] = Installed(ecosystem, state.homes)
        visit.checked.add(known)
        return known
