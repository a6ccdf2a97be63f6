"""Imports, modules and namespaces."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from symhive.graph.files import best, files_of, language_in, scopes_of, syntax_of
from symhive.graph.memory import Part, remembered
from symhive.graph.project import Project, nearest
from symhive.graph.values import UNKNOWN, Foreign, Module, Named, Namespace, Value, Want, either, symbols_of
from symhive.languages.language import Language
from symhive.parsing.facts import Import
from symhive.parsing.names import Path, words_in
from symhive.parsing.shard import CALLABLE_KINDS, NO_PARENT
from symhive.view.symbol import File, Symbol

DEFAULT = "default"


class Modules(Part):
    def located(self, file: File, each: Import) -> Sequence[str] | None:
        """The files that an import's module names. `None`: it names none by itself."""
        return language_in(file).locate(each, file.path, self.resolver.project) if each.module else None

    def imports_in(self, file: File) -> list[Import]:
        return syntax_of(file).imports

    def by_package_name(self, file: File, name: str) -> Module | None:
        """The import, among those without an alias of their own, whose files declare this package."""
        for each in syntax_of(file).imports:
            paths = self.located(file, each) if each.alias_start < 0 and name[0].islower() else None
            if paths and syntax_of(self.view.files[paths[0]]).package == name:
                return Module(frozenset(paths))
        return None

    @remembered(UNKNOWN)
    def imported(self, file: File, index: int, want: Want) -> Value:
        each = syntax_of(file).imports[index]
        if not each.module:
            return self.resolver.names.lookup(file, each.name, each.name_start, want)
        module = self._module(file, each, Want.TYPE if each.name else want)
        if each.name == DEFAULT:  # a CommonJS module is its own default
            if isinstance(module, Module) and "whole" not in each.tags:
                return self.in_module(module, DEFAULT, want) or module
            return module
        found = self.resolver.members.find(module, each.name, want) if each.name else module
        return self.nearest_to(file, found)

    def _module(self, file: File, each: Import, want: Want) -> Value:
        paths = self.located(file, each)
        if paths:
            return Module(frozenset(paths))
        parts = words_in(each.module) or ("",)
        found: Value | None = None
        if paths is None and "in_scope" in each.tags:
            found = self.resolver.names.path(file, parts, each.start, want)
        elif paths is None:
            found = Namespace(language_in(file).kin, ())
            for position, part in enumerate(parts, 1):
                found = self.resolver.members.find(found, part, want if position == len(parts) else Want.TYPE)
        if found is None or isinstance(found, Foreign):
            return Foreign(parts[-1], module=each.module)
        return found

    def through_wildcards(
        self, file: File, indexes: Iterable[int], name: str, at: int, want: Want
    ) -> Value | None:
        imports = syntax_of(file).imports
        for index in indexes:
            if not imports[index].start <= at < imports[index].end:
                source = self.imported(file, index, Want.TYPE)
                if (found := self.resolver.members.ours(source, name, want)) is not None:
                    return self.nearest_to(file, found)
        return None

    def beyond_file(self, file: File, name: str, at: int, want: Want) -> Value | None:
        language, scopes = language_in(file), scopes_of(file)
        if language.package_files and (found := self.in_module(self._package_of(file), name, want)):
            return self._same_package(file, found)
        enclosing = self._enclosing_namespaces(file, at) if language.global_names else []
        for path in enclosing:
            if found := self.in_namespace(Namespace(language.kin, path), name, want):
                return self.nearest_to(file, found) if self._reaches(file, found) else None
        if found := self.through_wildcards(file, scopes.wildcards.get(scopes.root, ()), name, at, want):
            return found
        if language.global_names and (found := self.in_namespace(Namespace(language.kin, ()), name, want)):
            return self.nearest_to(file, found) if self._reaches(file, found) else None
        return None

    def _package_of(self, file: File) -> Module:
        return self.resolver.project.remember(_package, language_in(file), file.path)

    def _same_package(self, file: File, found: Value) -> Value | None:
        """One folder can hold several packages, such as a package and its external tests."""
        package = syntax_of(file).package
        same = tuple(each for each in symbols_of(found) if syntax_of(each.file).package == package)
        return Named(same) if same else None

    def _enclosing_namespaces(self, file: File, at: int) -> list[Path]:
        syntax = syntax_of(file)
        indexes = [scope.index for scope in scopes_of(file).at(at).outwards()]
        path = next(syntax.paths[index] for index in sorted(indexes, reverse=True) if index in syntax.paths)
        if syntax.language.sees_outer_namespaces:
            return [path[:depth] for depth in range(len(path), 0, -1)]
        return [syntax.paths[NO_PARENT]] if syntax.package else []

    def _reaches(self, file: File, found: Value) -> bool:
        return not isinstance(found, Named) or bool(self._reachable(file, found.symbols))

    def _reachable(self, file: File, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Leaves out what is private to a file that this one does not include."""
        return [
            each
            for each in symbols
            if each.file is file
            or "file_private" not in each.definition.tags
            or each.path in self.included(file)
        ]

    @remembered(frozenset())
    def included(self, file: File) -> frozenset[str]:
        """The files that this one takes in whole, directly or not."""
        seen, pending = {file.path}, [file]
        while pending:
            for path in self._included_directly(pending.pop()):
                if path not in seen and path in self.view.files:
                    seen.add(path)
                    pending.append(self.view.files[path])
        return frozenset(seen)

    @remembered(())
    def _included_directly(self, file: File) -> tuple[str, ...]:
        whole = [each for each in syntax_of(file).imports if each.alias in ("", "*")]
        return tuple(path for each in whole for path in self.located(file, each) or ())

    @remembered(frozenset())
    def included_with(self, file: File) -> frozenset[str]:
        """The files that some file takes in along with this one."""
        groups = self._included_groups(language_in(file).kin)
        return frozenset().union(*(group for group in groups if file.path in group))

    @remembered(())
    def _included_groups(self, kin: str) -> tuple[frozenset[str], ...]:
        return tuple(map(self.included, files_of(self.view, self.view.files, kin)))

    def nearest_to(self, file: File, found: Value) -> Value:
        """Global names can be defined twice, as in two programs of one repository."""
        if not isinstance(found, Named) or len(found.symbols) < 2 or not language_in(file).global_names:
            return found
        symbols = self._reachable(file, found.symbols) or list(found.symbols)
        if language_in(file).overloads and all(each.kind in CALLABLE_KINDS for each in symbols):
            return structs.replace(found, symbols=tuple(symbols))
        paths = self.nearest_paths(file, symbols)
        kept = tuple(each for each in symbols if each.path in paths)
        is_one = len(paths) == 1 or self.resolver.members.twins(kept[0])[1:] != ()
        return structs.replace(found, symbols=kept, sure=found.sure and is_one)

    def nearest_paths(self, file: File, symbols: Iterable[Symbol]) -> list[str]:
        paths = sorted({each.path for each in symbols})
        if file.path in paths or len(paths) == 1:
            return [file.path] if file.path in paths else paths
        return nearest([path for path in paths if path in self.included(file)] or paths, file.path)

    def macro(self, file: File, name: str) -> Value:
        """A macro that is marked as one where it is called, and that needs no import."""
        files = files_of(self.view, self.view.defining[name], language_in(file).kin)
        macros = [each for other in files for each in other.named(name) if each.kind == "macro"]
        macros = [
            each
            for each in macros
            if each.file is file or not (each.parent and each.parent.kind in CALLABLE_KINDS)
        ]
        paths = self.nearest_paths(file, macros) if macros else []
        found = tuple(each for each in macros if each.path in paths)
        return Named(found, sure=len(paths) == 1) if found else Foreign(name)

    def local(self, symbols: tuple[Symbol, ...], want: Want) -> Value:
        """Definitions found in the file itself. A declaration or a namespace continues elsewhere."""
        first = symbols[0]
        language, definition = language_in(first.file), first.definition
        if language.global_names and {"declaration", "namespace"}.intersection(definition.tags):
            outer = syntax_of(first.file).paths.get(definition.parent, ())
            if found := self.in_namespace(Namespace(language.kin, outer), first.name, want):
                return self.nearest_to(first.file, found)
        return Named(symbols)

    @remembered(None)
    def in_module(self, module: Module, name: str, want: Want) -> Value | None:
        files = self.view.files
        defining = [files[path] for path in sorted(module.paths.intersection(self.view.defining[name]))]
        symbols = [each for file in defining for each in file.named(name) if _is_top_level(each)]
        sources = [files[path] for path in sorted(module.paths) if path in files]
        if sources and language_in(sources[0]).package_files:
            return Named(best(symbols, want)) if symbols else None
        found: list[Value] = [Named(best(symbols, want))] if symbols else []
        for file in sources:
            found += self.exported(file, NO_PARENT, name, want, wildcards=not found)
        value = either(found)
        if value is UNKNOWN or isinstance(value, Foreign):  # `from . import a` asks the package for itself
            return self._submodule(module, name) or (value if found else None)
        return value

    def exported(self, file: File, parent: int, name: str, want: Want, wildcards: bool) -> list[Value]:
        """What a module's own imports pass on under `name`."""
        syntax = syntax_of(file)
        passed = [
            (index, each)
            for index, each in enumerate(syntax.imports)
            if each.alias in (name, "*")
            and ("export" in each.tags or syntax.language.imports_are_exported)
            and (not each.module or file.content.definition_at(each.start) == parent)
        ]
        if named := [self.imported(file, index, want) for index, each in passed if each.alias == name]:
            return named
        if not wildcards or name == DEFAULT:
            return []
        found = self.through_wildcards(file, [index for index, _ in passed], name, -1, want)
        return [] if found is None else [found]

    def _submodule(self, module: Module, name: str) -> Module | None:
        for path in sorted(module.paths):
            # A folder without a file of its own is named by the file that it would have.
            language = self.resolver.members.language_at(path)
            if paths := language.submodule(path, name, self.resolver.project):
                return Module(frozenset(paths))
        return None

    @remembered(None)
    def in_namespace(self, namespace: Namespace, name: str, want: Want) -> Value | None:
        view, path = self.view, (*namespace.path, name)
        declaring = view.declaring[".".join(path)]
        candidates = set(view.defining[name])
        if namespace.path:
            candidates.intersection_update(view.declaring[".".join(namespace.path)])
        symbols = [
            each
            for file in files_of(view, candidates, namespace.kin)
            for each in file.named(name)
            if _namespace_of(each) == namespace.path
        ]
        if not symbols and declaring:  # its name may be written with its outer parts
            tails = [tail for at in range(len(path) - 1) for tail in _spellings(path[at:])]
            symbols = [each for tail in tails for each in view.named(tail) if self._path_of(each) == path]
        symbols = [each for each in symbols if "namespace" not in each.definition.tags]
        if symbols:
            return Named(best(symbols, want))
        is_ours = any(language_in(view.files[each]).kin == namespace.kin for each in declaring)
        return Namespace(namespace.kin, path) if is_ours else None

    def _path_of(self, symbol: Symbol) -> Path | None:
        return syntax_of(symbol.file).paths.get(symbol.index)


def _package(project: Project, language: Language, path: str) -> Module:
    return Module(frozenset(language.package_files(path, project) if language.package_files else ()))


def _is_top_level(symbol: Symbol) -> bool:
    definition = symbol.definition
    if definition.parent != NO_PARENT or definition.owner or "unexported" in definition.tags:
        return False
    # A method without a class belongs to an object literal, which may be what the module exports.
    return definition.kind != "method" or not scopes_of(symbol.file).around(symbol.index).parent


def _namespace_of(symbol: Symbol) -> Path | None:
    definition, syntax = symbol.definition, syntax_of(symbol.file)
    outer = syntax.paths.get(definition.parent)
    if outer is None or "hidden" in definition.tags:
        return None
    return outer + words_in(definition.owner)


def _spellings(path: Path) -> list[str]:
    return [separator.join(path) for separator in (".", "::", "\\")]
