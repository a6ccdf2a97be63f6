"""Which members a type has, and which type a member belongs to, wherever each is written."""

import re
from collections.abc import Iterator, Sequence

from symhive.model.facts import Span
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.model.written_type import WrittenType
from symhive.resolve.files import files_of, header_of, label_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.placement import added_to, companions_of, written_inside
from symhive.resolve.project import folder_of
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Module, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_GENERIC = re.compile(r"[A-Z][A-Z\d]?|T[A-Z][a-z]\w*")


class Members(Part):
    def overrides(self, one: Symbol, other: Symbol) -> bool:
        """Whether two methods take the same types. A name such as `T` or `TKey` is a generic: any type fills it."""
        first, second = self.signature_of(one), self.signature_of(other)
        if len(first) != len(second) or self.qualifier_of(one) != self.qualifier_of(other):
            return False
        names = zip(first, second, strict=True)
        is_alike = all(a == b or _GENERIC.fullmatch(a) or _GENERIC.fullmatch(b) for a, b in names)
        if not is_alike or any(map(_differ_in_arity, self.parameter_types(one), self.parameter_types(other))):
            return False
        return not (language_in(one.file).calling.exact_arguments and self._take_namesakes(one, other))

    def _take_namesakes(self, one: Symbol, other: Symbol) -> bool:
        """Whether they take two types of one name, as `Door.Listener` and `Lift.Listener` are."""
        types = self.resolver.types
        taken = ([types.written(each.file, listed.type) for listed in parameters_of(each)] for each in (one, other))
        return any(
            a.symbol.name == b.symbol.name and a.symbol.qualified_name != b.symbol.qualified_name
            for a, b in zip(*taken, strict=True)
            if isinstance(a, Instance) and isinstance(b, Instance)
        )

    def qualifier_of(self, method: Symbol) -> str:
        qualifier = language_in(method.file).calling.qualifier
        return qualifier(method) if qualifier else ""

    def parameter_types(self, symbol: Symbol) -> tuple[WrittenType, ...]:
        return tuple(self.resolver.types.parsed(symbol.file, each.type) for each in parameters_of(symbol))

    def signature_of(self, symbol: Symbol) -> tuple[str, ...]:
        """The parameter types as written, which tell an override from an overload."""
        types = self.resolver.types
        return tuple(
            label_of(symbol, each) + types.parsed(symbol.file, each.type).name for each in parameters_of(symbol)
        )

    @remembered(())
    def own(self, container: Symbol, name: str) -> tuple[Symbol, ...]:
        """The members written inside a type, and those added to it from outside."""
        is_own_name = name == container.name and container.kind in TYPE_KINDS
        if is_own_name and language_in(container.file).scoping.class_scope == "methods":
            return ()  # the name means the type, not its constructors
        twins = self.twins(container)
        inside = [
            each
            for twin in twins
            for each in written_inside(twin, name)
            if (twin.kind not in CALLABLE_KINDS or each.kind in ("method", "field"))
            and (twin.kind not in TYPE_KINDS or each.kind != "function")
        ]
        if container.kind in TYPE_KINDS:
            companions = [each for each in self.companions(container) if each != container]
            inside = inside or [member for each in companions for member in self.own(each, name)]
        return (*inside, *(each for each in self._added(container, name) if self.container_of(each) in twins))

    def companions(self, container: Symbol) -> Sequence[Symbol]:
        """Nested objects whose members are read from the class."""
        return companions_of(container)

    def _added(self, container: Symbol, name: str) -> list[Symbol]:
        return [
            each
            for file in self.extending(container, self.view.defining[name])
            for each in added_to(file, self.names_of(container), name)
            if "hidden" not in each.definition.tags
        ]

    def extending(self, container: Symbol, among: Sequence[str] | None = None) -> list[File]:
        """The files that may add members to a type from outside."""
        language = language_in(container.file)
        paths = {path for name in self.names_of(container) for path in self.adding_to(name)}
        if among is not None and paths:
            paths.intersection_update(among)
        if language.importing.package_files:
            folder = folder_of(container.path)
            paths = {path for path in paths if folder_of(path) == folder}
        return files_of(self.view, paths, language.kin)

    @remembered(frozenset())
    def adding_to(self, name: str) -> frozenset[str]:
        """The paths of the files that add to some type of this name. Its heirs, which may be thousands, do not."""
        return frozenset(self.view.extending[name]).difference(self.view.only_inheriting[name])

    def names_of(self, container: Symbol) -> tuple[str, ...]:
        """The names under which members may be added to it."""
        return (
            self._renamed(container.name) if language_in(container.file).typing.extends_renamed else (container.name,)
        )

    @remembered(())
    def _renamed(self, name: str) -> tuple[str, ...]:
        imports = (each for path in self.view.renaming[name] for each in syntax_of(self.view.files[path]).imports)
        return name, *sorted({each.alias for each in imports if each.name == name} - {name})

    def holder_of(self, member: Symbol) -> Value:
        """The type that a member belongs to, wherever it is written."""
        if not member.definition.owner:
            return UNKNOWN if (parent := member.parent) is None else Instance(parent)
        return self.resolver.types.owner(member.file, self.written_owner(member))

    def written_owner(self, member: Symbol) -> Span | None:
        """Where a member that stands outside its type names that type."""
        owner = header_of(member).owner
        if owner or not member.definition.owner:
            return owner
        extension = scopes_of(member.file).around(member.index).fact
        return extension.owner if extension else None

    @remembered(False)
    def declares_conversion(self, container: Symbol) -> bool:
        return any("conversion" in each.definition.tags for twin in self.twins(container) for each in twin.children)

    def container_of(self, member: Symbol) -> Symbol | None:
        holders = self.holder_of(member).options
        return next((each.symbol for each in holders if isinstance(each, Instance)), None)

    @remembered(())
    def twins(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """All parts of a type or module that is written in several places."""
        language, definition = language_in(symbol.file), symbol.definition
        if definition.kind not in TYPE_KINDS and definition.kind != "module":
            return (symbol,)
        if language.importing.package_files:  # a type may be defined once for each platform
            package = Module(frozenset(language.importing.package_files(symbol.path, self.resolver.project)))
            found = symbols_of(self.resolver.modules.in_module(package, symbol.name, Want.TYPE))
            return tuple(found) if symbol in found else (symbol,)
        if not (language.typing.reopens_types or "partial" in definition.tags):
            return (symbol,)
        found = self.namesakes(symbol)
        if language.typing.overloads_types:
            generics = self.resolver.types.generics
            found = [each for each in found if len(generics(each)) == len(generics(symbol))]
        return tuple(dict.fromkeys((symbol, *found)))

    def namesakes(self, symbol: Symbol) -> list[Symbol]:
        """The types and modules of its name in its namespace."""
        language, path = language_in(symbol.file), syntax_of(symbol.file).paths.get(symbol.index)
        if language.global_names and path:
            outer = Namespace(language.kin, path[:-1])
            return symbols_of(self.resolver.modules.in_namespace(outer, path[-1], Want.TYPE))
        return [each for each in symbol.file.named(symbol.name) if each.definition.parent == symbol.definition.parent]

    def principal(self, symbol: Symbol) -> Symbol:
        """Of a module that several files reopen, the one part that stands for them all."""
        language = language_in(symbol.file)
        if symbol.kind != "module" or not (language.typing.reopens_types and language.global_names):
            return symbol
        path = syntax_of(symbol.file).paths.get(symbol.index)
        outer = Namespace(language.kin, path[:-1]) if path else None
        found = self.resolver.modules.in_namespace(outer, path[-1], Want.TYPE) if outer and path else None
        return found.symbols[0] if isinstance(found, Named) else symbol

    @remembered(False)
    def has_members(self, symbol: Symbol) -> bool:
        """Whether a variable is an object with members of its own, such as an object literal."""
        if symbol.kind == "field" and not symbol.children and language_in(symbol.file).objects.literals:
            return False  # it may be assigned many objects, of which one gains members
        return bool(symbol.children or (self.view.extending[symbol.name] and added_to(symbol.file, [symbol.name])))

    def constructors(self, instance: Instance) -> tuple[Symbol, ...]:
        """The class's constructors, or else those of its nearest base that has any."""
        for holder in self._holders(instance, skip_own=False):
            if isinstance(holder, Instance):
                found = [each for each in self.all_of(holder.symbol) if "constructor" in each.definition.tags]
                if header_of(holder.symbol).arguments:  # a class with parameters is a constructor itself
                    found.append(holder.symbol)
                if found:
                    return tuple(found)
        return ()

    def _holders(self, instance: Instance, skip_own: bool) -> Iterator[Instance | Foreign]:
        """The type, then its bases. It is lazy, since most members are found before any base has to be resolved."""
        if not skip_own:
            yield instance
        yield from self.resolver.hierarchy.ancestry(instance)

    @remembered(())
    def all_of(self, container: Symbol) -> tuple[Symbol, ...]:
        """Every member of a type that it does not inherit."""
        twins = self.twins(container)
        added = [
            each
            for file in self.extending(container)
            for each in added_to(file, self.names_of(container))
            if self.container_of(each) in twins
        ]
        return (*(child for twin in twins for child in twin.children if not child.definition.owner), *added)


def _differ_in_arity(one: WrittenType, other: WrittenType) -> bool:
    """As `Func<A, bool>` and `Func<A, B, bool>` do."""
    if one.name != other.name or not (one.arguments and other.arguments):
        return False
    return len(one.arguments) != len(other.arguments) or any(map(_differ_in_arity, one.arguments, other.arguments))
