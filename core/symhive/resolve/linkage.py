"""Global names: which of their definitions a file reaches, and which definition a prototype stands for.

A repository can hold several programs, each with its own `init`, and we do not know how they are built. So a file is
taken to mean its own definition, else one that it includes, else the nearest by folder. If that leaves definitions in
several files, all are kept and none is `sure`.
"""

from collections.abc import Iterable, Sequence

from msgspec import structs

from symhive.model.facts import unpack_facts
from symhive.model.identifiers import Path, words_in
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import files_of, language_in, syntax_of
from symhive.resolve.inclusions import Inclusions
from symhive.resolve.project import nearest
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import Named, Namespace, Value, one_of
from symhive.snapshot.symbol import File, Symbol, fetch_shards


class Linkage(Part):
    @remembered(None)
    def seen_from(self, file: File, found: Value | None) -> Value | None:
        """What a file can use of a meaning. `None`: all of it is private to other files."""
        if isinstance(found, Named) and not any(self.reaches(file, each) for each in found.symbols):
            return None
        return found and self.nearest_to(file, found)

    def nearest_to(self, file: File, found: Value) -> Value:
        """Narrows a global name that is defined more than once to the definitions that a file most likely means."""
        language = language_in(file)
        if not isinstance(found, Named) or len(found.symbols) < 2 or not language.global_names:
            return found
        symbols = [each for each in found.symbols if self.reaches(file, each)] or list(found.symbols)
        if all(each.kind in CALLABLE_KINDS for each in symbols):
            if language.importing.includes_files:
                symbols = [each for each in symbols if self.includes(file, each.path)] or symbols
            # Among overloads, the arguments choose before nearness does.
            if language.calling.overloads and any(each.kind != "macro" for each in symbols):
                return structs.replace(found, symbols=tuple(symbols))
            kept = self.defined(symbols, file)
        else:
            paths = self.nearest_paths(file, symbols)
            kept = [each for each in symbols if each.path in paths]
        is_one = len({each.path for each in kept}) == 1 or len(self.resolver.members.twins(kept[0])) > 1
        return structs.replace(found, symbols=tuple(kept)) if is_one else one_of(found, kept)

    def nearest_paths(self, file: File, symbols: Iterable[Symbol]) -> list[str]:
        paths = sorted({each.path for each in symbols})
        if file.path in paths or len(paths) == 1:
            return [file.path] if file.path in paths else paths
        return nearest([path for path in paths if self.includes(file, path)] or paths, file.path)

    def defined(self, functions: Sequence[Symbol], file: File) -> list[Symbol]:
        """Replaces each prototype by its definition. Of definitions with one signature, keeps the nearest."""
        bodies = [each for each in functions if not _is_declaration(each)]
        signatures = {self._signature(each) for each in bodies}
        paths = self.nearest_paths(file, bodies) if len(signatures) == 1 else [each.path for each in bodies]
        found = [each for each in bodies if each.path in paths]
        for prototype in filter(_is_declaration, functions):
            definitions = self.counterparts(prototype)
            paths = self.nearest_paths(file, definitions)
            found += [each for each in definitions if each.path in paths]
        return list(dict.fromkeys(found or functions))

    @remembered(())
    def counterparts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The definitions of a declaration, or the declarations of a definition."""
        language = language_in(symbol.file)
        if not language.global_names or symbol.kind in ("macro", "field", "module"):
            return ()
        paths = [symbol.path] if _is_private(symbol) else self.view.defining[symbol.name]
        return tuple(
            each
            for file in files_of(self.view, paths, language.kin)
            for each in self._named(file, symbol.name, not _is_declaration(symbol))
            if each.kind not in ("macro", "field")
            and (each.kind in CALLABLE_KINDS) == (symbol.kind in CALLABLE_KINDS)
            and (_is_private(symbol) or not _is_private(each))
            and self._place(each) == self._place(symbol)
            and self._agree(each, symbol)
        )

    @remembered(())
    def _named(self, file: File, name: str, declarations: bool) -> tuple[Symbol, ...]:
        """Its declarations of a name, or else its definitions."""
        return tuple(each for each in file.named(name) if _is_declaration(each) == declarations)

    def _place(self, symbol: Symbol) -> Symbol | Path:
        """Its type, or else its namespace."""
        definition = symbol.definition
        if "friend" in definition.tags and not definition.owner and symbol.parent:  # it is no member of its class
            return syntax_of(symbol.file).paths.get(symbol.parent.definition.parent, ())
        if symbol.kind == "method" and (container := self.resolver.members.container_of(symbol)):
            return container
        if definition.owner and isinstance(holder := self.resolver.members.holder_of(symbol), Namespace):
            return holder.path
        return syntax_of(symbol.file).paths.get(definition.parent, ()) + words_in(definition.owner)

    def _agree(self, one: Symbol, other: Symbol) -> bool:
        """Whether a declaration and a definition are the same function.

        One type can be spelled in two ways, so the parameters' types count only where overloads have as many
        parameters.
        """
        first, second = self._signature(one), self._signature(other)
        if self.resolver.members.qualifier_of(one) != self.resolver.members.qualifier_of(other):
            return False
        if any(each.kind == "method" and not (each.definition.owner or _is_declaration(each)) for each in (one, other)):
            return first == second  # what is defined inside its class has no prototype there
        if first is None or second is None or first == second:
            return True
        return len(first) == len(second) and not (self._has_rival(one) or self._has_rival(other))

    def _has_rival(self, symbol: Symbol) -> bool:
        """Whether its file has another overload with as many parameters."""
        own = self._signature(symbol) or ()
        others = [
            self._signature(each) or ()
            for each in symbol.file.named(symbol.name)
            if each.qualified_name == symbol.qualified_name and _is_declaration(each) == _is_declaration(symbol)
        ]
        return any(each != own and len(each) == len(own) for each in others)

    def _signature(self, symbol: Symbol) -> tuple[str, ...] | None:
        return self.resolver.members.signature_of(symbol) if language_in(symbol.file).calling.overloads else None

    def reaches(self, file: File, symbol: Symbol) -> bool:
        if symbol.file is not file and (sees := language_in(file).hooks.sees):
            return sees(self.resolver.questions, file, symbol)
        return not _is_private(symbol) or self.includes(file, symbol.path)

    def includes(self, file: File, path: str) -> bool:
        """Whether a file is the one at `path`, or takes it in whole, directly or not."""
        direct = self._included_directly(file)
        return path == file.path or path in direct or self._inclusions().includes(file.path, path)

    @remembered(None)
    def _inclusions(self) -> Inclusions:
        files = self.view.files
        return Inclusions(
            lambda path: self._included_directly(files[path]), lambda paths: fetch_shards(map(files.__getitem__, paths))
        )

    @remembered(frozenset())
    def included_with(self, file: File) -> frozenset[str]:
        """The files that some file takes in along with this one."""
        groups = self._included_groups(language_in(file).kin)
        return frozenset().union(*(group for group in groups if file.path in group))

    @remembered(())
    def _included_groups(self, kin: str) -> tuple[frozenset[str], ...]:
        return tuple(self.included(each.path) for each in files_of(self.view, self.view.files, kin))

    @remembered(frozenset())
    def included(self, path: str) -> frozenset[str]:
        seen = fresh = {path}
        while fresh:
            fresh = set().union(*(self._included_directly(self.view.files[each]) for each in fresh)) - seen
            seen = seen | fresh
        return frozenset(seen)

    @remembered(())
    def _included_directly(self, file: File) -> tuple[str, ...]:
        # Thousands of headers are read for this alone, so their source is neither fetched nor kept.
        whole = [each for each in unpack_facts(file.content.shard.syntax).imports if each.alias in ("", "*")]
        located = (self.resolver.modules.located(file, each) or () for each in whole)
        return tuple(path for paths in located for path in paths if path in self.view.files)


def _is_declaration(symbol: Symbol) -> bool:
    return "declaration" in symbol.definition.tags


def _is_private(symbol: Symbol) -> bool:
    return "file_private" in symbol.definition.tags
