"""A second resolver, which sees the installed packages beside the project.

The project's own resolver never sees a library, so nothing that it lists or counts can hold one. This one is the same
but for where it finds files: an import that leaves the repository leads into a package, whose files are read as they
are needed. The view's tables of names stay the project's. So a library's definition is only ever reached through an
import or a type, never by its name alone, and no answer depends on which files have been read before.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from symhive.base.text import compress
from symhive.libraries.declared_types import DeclarationResolver
from symhive.libraries.ecosystem import MODULE
from symhive.libraries.installed import Installed
from symhive.model.facts import Import
from symhive.model.registry import detect_language
from symhive.model.shard import NO_PARENT, TYPE_KINDS, Shard
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.member_access import MemberAccess
from symhive.resolve.modules import DEFAULT, Modules
from symhive.resolve.project import Project, folder_of, join
from symhive.resolve.scope_lookup import ScopeLookup
from symhive.resolve.values import UNKNOWN, Foreign, InlineType, Module, Named, Namespace, Value, Want, either
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import D, Postings, View


class WideResolver(DeclarationResolver):
    def __init__(self, view: View, installed: Installed) -> None:
        super().__init__(_WideView(view, installed), installed)
        self.own_view = view
        self.project = _WideProject(view, installed)
        self.names = _WideNames(self)
        self.modules = _WideModules(self)
        self.members = _WideMembers(self)

    def module(self, name: str, importer: str) -> Value | None:
        """An installed module, as the file at this path would get it."""
        [paths] = self.installed.locate([name], importer)
        if self.installed.ecosystem.reached_by == "namespace":
            return self._in_namespace(paths, tuple(name.split("."))) if paths else None
        return self.declared_in(paths, name) or Module(frozenset(paths)) if paths else None

    def declared_in(self, paths: Sequence[str], module: str) -> Named | None:
        """A file of declarations may hold a module as a block that bears its name."""
        files = self.installed.files(paths) if len(paths) == 1 else ()
        names = (module, module.rpartition(":")[2])
        blocks = [
            each
            for file in filter(_is_ambient, files)
            for name in names
            for each in file.named(name)
            if _is_named_by_string(each)
        ]
        return Named((max(blocks, key=lambda each: len(each.source)),)) if blocks else None

    def _in_namespace(self, paths: Sequence[str], path: tuple[str, ...]) -> Value | None:
        if paths[0].endswith("/"):
            return Namespace(self.installed.ecosystem.kin, path)
        named = (each for file in self.installed.files(paths) for each in file.named(path[-1]))
        return next((Named((each,)) for each in named if each.definition.parent == NO_PARENT), None)


class _WideFiles(Mapping[str, File]):
    """Only the project's are listed, but a library's may be asked for."""

    def __init__(self, own: Mapping[str, File], installed: Installed) -> None:
        self._own, self._installed = own, installed

    def __getitem__(self, path: str) -> File:
        if path in self._own or not self._installed.holds(path):
            return self._own[path]
        for file in self._installed.files([path]):
            return file
        # A package's file that may not be read is there for its neighbours, but holds nothing.
        return File(path, Content.held("", detect_language(path, b""), 0, compress(b""), Shard()))

    def __contains__(self, path: object) -> bool:
        return path in self._own or bool(self._installed.files([str(path)]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._own)

    def __len__(self) -> int:
        return len(self._own)


class _AtLeast(tuple[str, ...]):
    """The project's files that define a name. It is never false, since a library may define the name too."""

    def __bool__(self) -> bool:
        return True


class _OpenPostings(Postings):
    def __missing__(self, name: str) -> Sequence[str]:
        paths = self[name] = _AtLeast(super().__missing__(name))
        return paths


class _WideView(View):
    def __init__(self, view: View, installed: Installed) -> None:
        super().__init__(view.repo, view.root, view.generation, _WideFiles(view.files, installed), view.index)
        self._own = view
        self.defining = _OpenPostings(view, "defined")

    def derived(self, kind: type[D]) -> D:
        return self._own.derived(kind)


class _WideProject(Project):
    def __init__(self, view: View, installed: Installed) -> None:
        super().__init__(view)
        self._own, self._installed = view.derived(Project), installed
        self.manifests = self._own.manifests

    def __contains__(self, path: str) -> bool:
        return path in self._own or self._is_listed(path, "")

    def is_folder(self, path: str) -> bool:
        return self._own.is_folder(path) or self._is_listed(path, "/")

    def files_in(self, folder: str) -> Sequence[str]:
        if (own := self._own.files_in(folder)) or not self._installed.holds(folder):
            return own
        return sorted(join(folder, name) for name in self._installed.names(folder) if not name.endswith("/"))

    def ending(self, tail: str) -> list[str]:
        return self._own.ending(tail)

    def _is_listed(self, path: str, mark: str) -> bool:
        return self._installed.holds(path) and path.rpartition("/")[2] + mark in self._installed.names(folder_of(path))


class _WideModules(Modules):
    resolver: WideResolver

    def located(self, file: File, each: Import) -> Sequence[str] | None:
        installed = self.resolver.installed
        if installed.ecosystem.reached_by != "import" or not each.module:
            return super().located(file, each)
        own: Sequence[str] | None = []
        if not self.resolver.is_library(file):
            own = language_in(file).importing.locate(each, file.path, self.resolver.own_view.derived(Project))
            if own or each.module.startswith("."):
                return own
        return installed.locate([each.module], file.path)[0] or own

    def module_of(self, file: File, each: Import, want: Want) -> Value:
        found = super().module_of(file, each, want)
        return (isinstance(found, Module) and self.resolver.declared_in([*found.paths], each.module)) or found

    def in_module(self, module: Module, name: str, want: Want) -> Value | None:
        """What is compiled, or is made at run time, may be declared in a stub."""
        found, installed = super().in_module(module, name, want), self.resolver.installed
        stub_of = installed.ecosystem.stub_of
        if stub_of is None or (found and any(isinstance(each, Named | Module) for each in found.options)):
            return found
        stubs = frozenset(file.path for file in installed.files(map(stub_of, module.paths)))
        return (stubs and super().in_module(Module(stubs), name, want)) or found

    def defining_in(self, module: Module, name: str) -> list[File]:
        own = self.resolver.own_view.files
        installed = self.resolver.installed.files(sorted(path for path in module.paths if path not in own))
        return [*super().defining_in(module, name), *installed]

    def through_wildcards(self, file: File, indexes: Iterable[int], name: str, at: int, want: Want) -> Value | None:
        """A package's entry may pass on hundreds of files, which are read together."""
        indexes, installed = list(indexes), self.resolver.installed
        if len(indexes) > 1 and installed.ecosystem.reached_by == "import" and self.resolver.is_library(file):
            located = installed.locate([syntax_of(file).imports[index].module for index in indexes], file.path)
            installed.files(path for paths in located for path in paths)
        return super().through_wildcards(file, indexes, name, at, want)

    def in_namespace(self, namespace: Namespace, name: str, want: Want) -> Value | None:
        found = super().in_namespace(namespace, name, want)
        if found or self.resolver.installed.ecosystem.reached_by != "namespace":
            return found
        # Most names are looked for in namespaces that no package has, which one request tells for them all.
        is_installed = self.resolver.module(".".join(namespace.path), "") if namespace.path else name.islower()
        return self.resolver.module(".".join((*namespace.path, name)), "") if is_installed else None


class _WideNames(ScopeLookup):
    resolver: WideResolver

    def lookup(self, file: File, name: str, at: int, want: Want) -> Value:
        if name.startswith(MODULE) and self.resolver.is_library(file):
            with suppress(ValueError):
                return self.resolver.module(bytes.fromhex(name.removeprefix(MODULE)).decode(), file.path) or UNKNOWN
        found = super().lookup(file, name, at, want)
        is_unknown = isinstance(found, Foreign) and found.name == name and want is Want.TYPE
        if is_unknown and self.resolver.installed.ecosystem.reached_by == "path" and name.islower():
            return self.resolver.module(name, file.path) or found
        return found


class _WideMembers(MemberAccess):
    resolver: WideResolver

    def ours(self, value: Value, name: str, want: Want) -> Value | None:
        found = super().ours(value, name, want)
        if found is None and isinstance(value, Named) and _is_named_by_string(block := value.symbols[0]):
            # As in `declare module "path" { export = path }`.
            whole = either(self.resolver.modules.exported(block.file, block.index, DEFAULT, Want.VALUE, False))
            return None if whole == value else super().ours(self.resolver.variables.settle(whole), name, want)
        return self.resolver.types.read(found) if found and isinstance(value, InlineType) else found

    def twins(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """Declarations may give one type as both an interface and a class."""
        if not (symbol.kind in TYPE_KINDS and _is_ambient(symbol.file) and self.resolver.is_library(symbol.file)):
            return super().twins(symbol)
        return tuple(
            each for each in symbol.file.named(symbol.name) if each.kind in TYPE_KINDS and each.parent == symbol.parent
        )

    def extending(self, container: Symbol, among: Sequence[str] | None = None) -> list[File]:
        file, installed = container.file, self.resolver.installed
        if not self.resolver.is_library(file):
            return super().extending(container, among)
        if package_files := language_in(file).importing.package_files:
            return installed.files(package_files(file.path, self.resolver.project))
        if installed.ecosystem.extending:
            return installed.files(installed.extending(file.path, container.name))
        return [file]


def _is_named_by_string(symbol: Symbol) -> bool:
    return symbol.kind == "module" and symbol.file.content.source[symbol.definition.name_start - 1] in b"\"'"


def _is_ambient(file: File) -> bool:
    """Whether it only declares, as `a.d.ts` and `a.d.mts` do."""
    name, endings = file.path.rpartition("/")[2], language_in(file).importing.ambient_endings
    return any(ending.rpartition(".")[0] + "." in name for ending in endings)
