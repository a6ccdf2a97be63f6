"""Imports, modules and namespaces.

A name from another file arrives in one of two ways. A `Module` is a set of files, which the language's `locate` finds
from an import's text. A `Namespace` is a path such as `a.b`, to which any file may add names, and is found through
the view's tables of names. An import that leads to neither is `Foreign`.
"""

from collections.abc import Iterable, Sequence

from symhive.model.facts import GLOBAL, Import
from symhive.model.identifiers import Path, words_in
from symhive.model.registry import detect_language
from symhive.model.shard import CALLABLE_KINDS, NO_PARENT, TYPE_KINDS, VALUE_KINDS
from symhive.model.written_type import ROOT
from symhive.resolve.files import best, files_of, language_in, scopes_of, syntax_of
from symhive.resolve.language import LanguageRules
from symhive.resolve.project import Guess, Project, nearest
from symhive.resolve.registry import rules_of
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import (
    UNKNOWN,
    Foreign,
    Module,
    Named,
    Namespace,
    Value,
    Want,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

DEFAULT = "default"


class Modules(Part):
    def located(self, file: File, each: Import) -> Sequence[str] | None:
        """The files that an import's module names. `None`: it names none by itself."""
        return language_in(file).importing.locate(each, file.path, self.resolver.project) if each.module else None

    def at(self, paths: Sequence[str]) -> Module:
        """The module whose files an import was found to name."""
        return Module(frozenset(paths), sure=not isinstance(paths, Guess))

    def by_package_name(self, file: File, name: str) -> Module | None:
        """The import, among those without an alias of their own, whose files declare this package."""
        for each in syntax_of(file).imports:
            paths = self.located(file, each) if each.alias_start < 0 and name[0].islower() else None
            if paths and syntax_of(self.view.files[paths[0]]).package == name:
                return self.at(paths)
        return None

    @remembered(UNKNOWN)
    def imported(self, file: File, index: int, want: Want) -> Value:
        """What a file's import at this index binds."""
        each = syntax_of(file).imports[index]
        if not each.module:
            return self.resolver.names.with_receiver(file, each.name, each.name_start, want)
        module = self.module_of(file, each, Want.TYPE if each.name else want)
        if each.name == DEFAULT:  # a CommonJS module is its own default
            if isinstance(module, Module) and "whole" not in each.tags:
                return self.in_module(module, DEFAULT, want) or module
            return module
        found = self.resolver.members.find(module, each.name, want) if each.name else module
        return self.resolver.linkage.nearest_to(file, found)

    def module_of(self, file: File, each: Import, want: Want) -> Value:
        """What an import takes its name from."""
        paths = self.located(file, each)
        if paths:
            return self.at(paths)
        parts = words_in(each.module)
        found: Value | None = None
        if paths is None and "in_scope" in each.tags:
            found = self.resolver.types.class_named(file, each.module, each.start)
            found = found or self.resolver.names.path(file, parts or (ROOT,), each.start, want)
        elif paths is None:
            found = Namespace(language_in(file).kin, ())
            for position, part in enumerate(parts, 1):
                found = self.resolver.members.find(found, part, want if position == len(parts) else Want.TYPE)
        if found is None or isinstance(found, Foreign):
            return Foreign(parts[-1] if parts else "", module=each.module, sure=not isinstance(paths, Guess))
        return found

    def through_wildcards(self, file: File, indexes: Iterable[int], name: str, at: int, want: Want) -> Value | None:
        """A name that one of these `*` imports brings in."""
        imports, found = syntax_of(file).imports, []
        # Without a compiler to forbid it, two wildcards may bring the same name, and either may win at run time.
        may_clash = not language_in(file).typing.is_typed and len(self.view.defining[name]) > 1
        for index in indexes:
            if imports[index].start <= at < imports[index].end and language_in(file).global_names:
                break  # an import sees only those before it, or each would wait for all the others
            if not imports[index].start <= at < imports[index].end and f"-{name}" not in imports[index].tags:
                source = self.imported(file, index, Want.TYPE)
                if (member := self.resolver.members.ours(source, name, want)) is not None:
                    found.append(self.resolver.linkage.nearest_to(file, member))
                    if not may_clash:
                        break
        return either(found) if found else None

    def beyond_file(self, file: File, name: str, at: int, want: Want) -> Value | None:
        """A name that the file does not declare: from its package, its namespaces, wildcards, or global imports."""
        language, scopes, linkage = language_in(file), scopes_of(file), self.resolver.linkage
        if language.importing.package_files and (found := self._in_own_package(file, name, want)):
            return found
        enclosing = self._enclosing_namespaces(file, at) if language.global_names else []
        for path in enclosing:
            if found := linkage.seen_from(file, self.in_namespace(Namespace(language.kin, path), name, want)):
                return found
        if found := self.through_wildcards(file, scopes.wildcards.get(scopes.root, ()), name, at, want):
            return found
        if language.global_names and (found := self.in_namespace(Namespace(language.kin, ()), name, want)):
            return linkage.seen_from(file, found)
        return self._imported_globally(file, name, want)

    def _imported_globally(self, file: File, name: str, want: Want) -> Value | None:
        for other in self.with_global_imports(file):
            for index, each in enumerate(syntax_of(other).imports):
                if GLOBAL in each.tags and each.alias == name:
                    return self.imported(other, index, want)
                if GLOBAL in each.tags and (
                    found := each.alias == "*" and self.through_wildcards(other, [index], name, -1, want)
                ):
                    return found
        return None

    @remembered(())
    def with_global_imports(self, file: File) -> tuple[File, ...]:
        """The files whose `global` imports hold in this one: those that it includes, or the nearest that have any."""
        language, having = language_in(file), self.view.renaming[GLOBAL]
        if language.importing.includes_files:
            is_needed = having and language.importing.sees_outer_namespaces
            included = self.resolver.linkage.included(file.path).intersection(having) if is_needed else ()
            return tuple(each for each in files_of(self.view, included, language.kin) if each is not file)
        paths = [each.path for each in files_of(self.view, having, language.kin)]
        return tuple(self.view.files[path] for path in nearest(paths, file.path))

    def _in_own_package(self, file: File, name: str, want: Want) -> Value | None:
        """One folder can hold several packages, such as a package and its external tests."""
        found = self.in_module(self.resolver.project.remember(_package, language_in(file), file.path), name, want)
        package = syntax_of(file).package
        same = tuple(each for each in symbols_of(found) if syntax_of(each.file).package == package)
        return Named(same) if same else None

    def _enclosing_namespaces(self, file: File, at: int) -> list[Path]:
        syntax = syntax_of(file)
        indexes = [scope.index for scope in scopes_of(file).at(at).outwards()]
        path = next(syntax.paths[index] for index in sorted(indexes, reverse=True) if index in syntax.paths)
        if language_in(file).importing.sees_outer_namespaces:
            return [path[:depth] for depth in range(len(path), 0, -1)]
        return [syntax.paths[NO_PARENT]] if syntax.package else []

    def macro(self, file: File, name: str) -> Value:
        """A macro that is marked as one where it is called, and that needs no import."""
        files = files_of(self.view, self.view.defining[name], language_in(file).kin)
        macros = [each for other in files for each in other.named(name) if each.kind == "macro"]
        macros = [
            each for each in macros if each.file is file or not (each.parent and each.parent.kind in CALLABLE_KINDS)
        ]
        paths = self.resolver.linkage.nearest_paths(file, macros) if macros else []
        found = tuple(each for each in macros if each.path in paths)
        return Named(found, sure=len(paths) == 1) if found else Foreign(name)

    def local(self, symbols: tuple[Symbol, ...], want: Want) -> Value:
        """What definitions in the file itself stand for.

        Declarations, overloads and namespaces may continue elsewhere.
        """
        first = symbols[0]
        language, definition = language_in(first.file), first.definition
        is_overloaded = language.calling.overloads and first.kind == "function" and _namespace_of(first) is not None
        if language.global_names and (is_overloaded or {"declaration", "namespace"} & set(definition.tags)):
            outer = _namespace_of(first) or ()
            if found := self.in_namespace(Namespace(language.kin, outer), first.name, want):
                return self.resolver.linkage.nearest_to(first.file, found)
        return self.resolver.linkage.nearest_to(first.file, Named(symbols))

    @remembered(None)
    def in_module(self, module: Module, name: str, want: Want) -> Value | None:
        """What a module defines or passes on under a name."""
        found = self._in_files(module, name, want)
        return found and following(module, found)

    def defining_in(self, module: Module, name: str) -> list[File]:
        """Those of a module's files that may define a name."""
        return [self.view.files[path] for path in sorted(module.paths.intersection(self.view.defining[name]))]

    def _in_files(self, module: Module, name: str, want: Want) -> Value | None:
        files = self.view.files
        symbols = [each for file in self.defining_in(module, name) for each in file.named(name) if _is_top_level(each)]
        sources = [files[path] for path in sorted(module.paths) if path in files]
        if sources and language_in(sources[0]).importing.package_files:
            return Named(best(symbols, want)) if symbols else None
        found: list[Value] = [Named(best(symbols, want))] if symbols else []
        for file in sources:
            found += self.exported(file, NO_PARENT, name, want, wildcards=not found)
        value = either(found)
        if value is UNKNOWN or isinstance(value, Foreign):  # `from . import a` looks `a` up in the package itself
            return self._submodule(module, name) or (value if found else None)
        return value

    def exported(self, file: File, parent: int, name: str, want: Want, wildcards: bool) -> list[Value]:
        """What a module's own imports pass on under `name`."""
        syntax = syntax_of(file)
        passed = [
            (index, each)
            for index, each in enumerate(syntax.imports)
            if each.alias in (name, "*")
            and ("export" in each.tags or language_in(file).importing.imports_are_exported)
            and (not each.module or file.content.definition_at(each.start) == parent)
            and not (each.name == each.alias and self.located(file, each) == [file.path])  # it imports itself
        ]
        if named := [self.imported(file, index, want) for index, each in passed if each.alias == name]:
            return named
        if name == DEFAULT:  # only `module.exports = require("./a")` passes that on
            passed = [(index, each) for index, each in passed if "whole" in each.tags]
        if not (wildcards and passed):
            return []
        found = self.through_wildcards(file, [index for index, _ in passed], name, -1, want)
        return [] if found is None else [found]

    def _submodule(self, module: Module, name: str) -> Module | None:
        for path in sorted(module.paths):
            # A folder without a file of its own, such as `__init__.py`, is given by the path that the file would have.
            file = self.view.files.get(path)
            language = language_in(file) if file else rules_of(detect_language(path, b""))
            if paths := language.importing.submodule(path, name, self.resolver.project):
                return Module(frozenset(paths))
        return None

    @remembered(None)
    def in_namespace(self, namespace: Namespace, name: str, want: Want) -> Value | None:
        """What any file declares under a name in a namespace, which may be a further namespace."""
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
        if not symbols and declaring:  # it may be defined under a dotted name, as by `defmodule A.B`
            tails = [tail for at in range(len(path) - 1) for tail in _spellings(path[at:])]
            symbols = [each for tail in tails for each in view.named(tail) if self._path_of(each) == path]
        symbols = [each for each in symbols if "namespace" not in each.definition.tags]
        if want is Want.TYPE:  # a method hides no type of its name
            symbols = [each for each in symbols if each.kind != "method"]
        if declaring and want is Want.TYPE:  # a build script's `val shop` does not hide the package
            symbols = [each for each in symbols if each.kind not in VALUE_KINDS]
        if symbols:
            return Named(best(symbols, want))
        is_ours = any(language_in(view.files[each]).kin == namespace.kin for each in declaring)
        return Namespace(namespace.kin, path) if is_ours else None

    def _path_of(self, symbol: Symbol) -> Path | None:
        return syntax_of(symbol.file).paths.get(symbol.index)


def _package(project: Project, language: LanguageRules, path: str) -> Module:
    package_files = language.importing.package_files
    return Module(frozenset(package_files(path, project) if package_files else ()))


def _is_top_level(symbol: Symbol) -> bool:
    definition = symbol.definition
    if definition.parent != NO_PARENT or definition.owner or "unexported" in definition.tags:
        return False
    # A method without a class belongs to an object literal, which may be what the module exports.
    return definition.kind != "method" or not scopes_of(symbol.file).around(symbol.index).parent


def _namespace_of(symbol: Symbol) -> Path | None:
    definition = symbol.definition
    if GLOBAL in definition.tags:
        return ()
    if definition.kind == "field" and not definition.owner:  # saves reading the many files with such a field
        return None
    if definition.kind == "function" and symbol.parent and symbol.parent.kind in TYPE_KINDS:
        return None  # local to a block in the type's body
    outer = syntax_of(symbol.file).paths.get(definition.parent)
    if outer is None or "hidden" in definition.tags:
        return None
    return outer if "extension" in definition.tags else outer + words_in(definition.owner)


def _spellings(path: Path) -> list[str]:
    return [separator.join(path) for separator in (".", "::", "\\")]
