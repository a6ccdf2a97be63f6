"""What `value.name` means."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from symhive.graph.files import (
    best,
    files_of,
    fits,
    header_of,
    label_of,
    language_in,
    parameters_of,
    scopes_of,
    syntax_of,
)
from symhive.graph.memory import Part, remembered
from symhive.graph.modules import DEFAULT
from symhive.graph.project import folder_of
from symhive.graph.values import (
    NULL,
    UNKNOWN,
    Either,
    Foreign,
    Instance,
    Literal,
    Module,
    Named,
    Namespace,
    Record,
    Super,
    Value,
    Want,
    either,
    symbols_of,
)  # fmt: skip
from symhive.languages.language import Language
from symhive.languages.registry import detect_language, language_of
from symhive.parsing.facts import Span
from symhive.parsing.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.parsing.written_type import FUNCTION
from symhive.view.symbol import File, Symbol


class Members(Part):
    def find(self, value: Value, name: str, want: Want) -> Value:
        if isinstance(value, Named):
            value = self.resolver.variables.settle(value)
        if isinstance(value, Either):
            return either(self.find(option, name, want) for option in value.choices)
        if value is UNKNOWN or value is NULL:
            return UNKNOWN
        if name.isdecimal() and len(name) < 4:
            return self.resolver.libraries.item(value, int(name))
        return self.ours(value, name, want) or self._dereferenced(value, name, want) or self._missing(value, name)

    @remembered(None)
    def _dereferenced(self, value: Value, name: str, want: Want) -> Value | None:
        if not isinstance(value, Instance):
            return None
        file = value.symbol.file
        if value.symbol.kind in VALUE_KINDS and (written := header_of(value.symbol).value):
            return self.ours(self.resolver.expressions.held(file, written), name, want)
        target = self.resolver.calls.method_result(value, language_in(file).library.dereference, file)
        return None if target is None else self.find(target, name, want)

    def ours(self, value: Value, name: str, want: Want) -> Value | None:
        """The member, if this repository defines or imports it."""
        match value:
            case Instance():
                value = Instance(self.principal(value.symbol), value.arguments)
                return self._inherited(value, value, name, want)
            case Named():
                first, *others = dict.fromkeys(map(_singleton_beside, value.symbols))
                first = self.principal(first)
                twins = set(self.twins(first) if others else ())  # for which the first answers
                holders = (first, *(each for each in others if each not in twins))
                found = [each for symbol in holders if (each := self.in_container(symbol, name, want))]
                return either(found) if found else None
            case Super():
                return self._inherited(value.of, value, name, want)
            case Module():
                return self._in_module(value, name, want)
            case Namespace():
                return self.resolver.modules.in_namespace(value, name, want)
            case Record():
                return dict(value.fields).get(name)
            case Literal():
                return self.resolver.expressions.property_of(value, name)
            case Foreign():
                return self.resolver.extensions.of_foreign(value, name, want)
        return None

    def implicit(self, own: Value, name: str, want: Want) -> Value | None:
        """A member named without a receiver, which only counts if it suits the use."""
        found = self.ours(own, name, want)
        symbols = symbols_of(found)
        if symbols and not fits(symbols[0], want):
            language = language_in(symbols[0].file)
            if want is Want.TYPE or not (language.locals_shadow_calls or language.calls_without_brackets):
                return None
        return found

    def _in_module(self, module: Module, name: str, want: Want) -> Value | None:
        modules = self.resolver.modules
        if found := modules.in_module(module, name, want):
            return found
        whole = modules.in_module(module, DEFAULT, Want.VALUE)  # as in `module.exports = thing`
        return self.ours(self.resolver.variables.settle(whole), name, want) if whole and name != DEFAULT else None

    def _missing(self, value: Value, name: str) -> Value:
        if isinstance(value, Super):
            value = value.of
        if isinstance(value, Named) and value.symbols[0].kind in TYPE_KINDS:
            if name in language_in(value.symbols[0].file).library.itself:
                return structs.replace(value, indirect=True)
            value = Instance(value.symbols[0])
        if isinstance(value, Record | Literal):
            return UNKNOWN
        if isinstance(value, Foreign):
            return Foreign(name, sure=value.sure, subject=value, module=value.module)
        if not isinstance(value, Instance):  # what the root namespace lacks is built in
            return Foreign(name, sure=isinstance(value, Namespace) and not value.path)
        language = language_in(value.symbol.file)
        if name in language.library.copy:
            return Foreign(FUNCTION, (value,))
        above = (*self.resolver.hierarchy.ancestry(value), self.resolver.types.underlying(value))
        bases = sorted((each for each in above if isinstance(each, Foreign)), key=lambda each: not each.arguments)
        if not bases and not language.is_typed:
            return UNKNOWN
        # The code may have tested for a subclass in a way that we do not follow.
        heirs = self.resolver.guesses.of_heirs(value.symbol, name)
        return Named(heirs, sure=False) if heirs else Foreign(name, sure=False, subject=next(iter(bases), None))

    def in_container(self, symbol: Symbol, name: str, want: Want) -> Value | None:
        """A member read from a class or module itself."""
        language, modules = language_in(symbol.file), self.resolver.modules
        if "alias" in symbol.definition.tags:
            meant = self.resolver.types.instantiate(Named((symbol,)), (), symbol.file)
            symbol = meant.symbol if isinstance(meant, Instance) else symbol
        is_namespace = "namespace" in symbol.definition.tags
        if not is_namespace and (found := self._inherited(Instance(symbol), Named((symbol,)), name, want)):
            return found
        if language.global_names:
            path = syntax_of(symbol.file).paths.get(symbol.index)
            return modules.in_namespace(Namespace(language.kin, path), name, want) if path else None
        if symbol.kind != "module":
            return None
        passed = modules.exported(symbol.file, symbol.index, name, want, wildcards=True)
        return either(passed) if passed else None

    @remembered(None)
    def _inherited(self, instance: Instance, subject: Value, name: str, want: Want) -> Value | None:
        if not self.view.defining[name]:
            return None
        language = language_in(instance.symbol.file)
        found: list[Symbol] = []
        unfit: list[Symbol] = []
        for holder in self._holders(instance, skip_own=isinstance(subject, Super)):
            if isinstance(holder, Foreign):
                if not language.is_typed and name in language.library.common_methods and holder.name.islower():
                    break
                symbols = symbols_of(self.resolver.extensions.of_foreign(holder, name, want))
            else:
                symbols = list(self.own(holder.symbol, name))
            unfit = unfit or symbols
            symbols = [each for each in symbols if fits(each, want) or not language.fields_apart]
            found += [each for each in symbols if not any(self.overrides(heir, each) for heir in found)]
            if found and not (language.overloads and found[0].kind in CALLABLE_KINDS):
                break
        found = [*dict.fromkeys(map(self.principal, found or unfit))]
        if len(found) > 1 and not language.overloads:
            on_class = isinstance(subject, Named)
            found = [each for each in found if ("static" in each.definition.tags) == on_class] or found
        return Named(best(found, want), subject.of if isinstance(subject, Super) else subject) if found else None

    def _holders(self, instance: Instance, skip_own: bool) -> Iterator[Instance | Foreign]:
        """Lazy, since most members are found before any base is resolved."""
        if not skip_own:
            yield instance
        yield from self.resolver.hierarchy.ancestry(instance)

    def overrides(self, one: Symbol, other: Symbol) -> bool:
        """Whether two methods take the same types. A short capital name is a generic: any type fills it."""
        first, second = self.signature_of(one), self.signature_of(other)
        return len(first) == len(second) and all(
            a == b or any(len(name) <= 2 and name.isupper() for name in (a, b))
            for a, b in zip(first, second, strict=True)
        )

    def signature_of(self, symbol: Symbol) -> tuple[str, ...]:
        """The parameter types as written, which tell an override from an overload."""
        types = self.resolver.types
        return tuple(
            label_of(symbol, each) + types.parsed(symbol.file, each.type).name for each in parameters_of(symbol)
        )

    @remembered(())
    def own(self, container: Symbol, name: str) -> tuple[Symbol, ...]:
        """The members written inside a type, and those added to it from outside."""
        if name == container.name and container.kind in TYPE_KINDS and language_in(container.file).overloads:
            return ()  # the name means the type, not its constructors
        twins = self.twins(container)
        inside = [
            each
            for twin in twins
            for each in twin.file.named(name)
            if each.definition.parent == twin.index
            and not each.definition.owner
            and (twin.kind not in CALLABLE_KINDS or each.kind == "method")
            and (twin.kind not in TYPE_KINDS or each.kind != "function")
        ]
        if container.kind in TYPE_KINDS:
            companions = [each for each in self.companions(container) if each != container]
            inside = inside or [member for each in companions for member in self.own(each, name)]
        return (*inside, *(each for each in self._added(container, name) if self.container_of(each) in twins))

    def companions(self, container: Symbol) -> Sequence[Symbol]:
        """Nested objects whose members are read from the class."""
        tagged = container.file.content.tagged.get("companion", ())
        return [each for index in tagged if (each := Symbol(container.file, index)).parent == container]

    def _added(self, container: Symbol, name: str) -> list[Symbol]:
        return [
            each
            for file in self.extending(container, self.view.defining[name])
            for each in file.named(name)
            if each.definition.owner in self.names_of(container) and "hidden" not in each.definition.tags
        ]

    def extending(self, container: Symbol, among: Sequence[str] | None = None) -> list[File]:
        """The files that may add members to a type from outside."""
        language = language_in(container.file)
        paths = {path for name in self.names_of(container) for path in self.view.extending[name]}
        if among is not None and paths:
            paths.intersection_update(among)
        if language.package_files:
            folder = folder_of(container.path)
            paths = {path for path in paths if folder_of(path) == folder}
        return files_of(self.view, paths, language.kin)

    def names_of(self, container: Symbol) -> tuple[str, ...]:
        """The names under which members may be added to it."""
        return self._renamed(container.name) if language_in(container.file).extends_renamed else (container.name,)

    @remembered(())
    def _renamed(self, name: str) -> tuple[str, ...]:
        imports = (each for path in self.view.renaming[name] for each in syntax_of(self.view.files[path]).imports)
        return name, *sorted({each.alias for each in imports if each.name == name} - {name})

    def holder_of(self, member: Symbol) -> Value:
        """The type that a member belongs to, wherever it is written."""
        if not member.definition.owner:
            return UNKNOWN if (parent := member.parent) is None else Instance(parent)
        owner: Span | None = header_of(member).owner
        if owner is None and (extension := scopes_of(member.file).around(member.index).fact) is not None:
            owner = extension.owner
        return self.resolver.types.owner(member.file, owner)

    def container_of(self, member: Symbol) -> Symbol | None:
        holders = self.holder_of(member).options
        return next((each.symbol for each in holders if isinstance(each, Instance)), None)

    @remembered(())
    def twins(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """All parts of a type or module that is written in several places."""
        language, definition = language_in(symbol.file), symbol.definition
        if definition.kind not in TYPE_KINDS and definition.kind != "module":
            return (symbol,)
        if language.package_files:  # one for each platform
            package = Module(frozenset(language.package_files(symbol.path, self.resolver.project)))
            found = symbols_of(self.resolver.modules.in_module(package, symbol.name, Want.TYPE))
            return tuple(found) if symbol in found else (symbol,)
        if not (language.reopens_types or "partial" in definition.tags):
            return (symbol,)
        path = syntax_of(symbol.file).paths.get(symbol.index)
        if language.global_names and path:
            found = symbols_of(
                self.resolver.modules.in_namespace(Namespace(language.kin, path[:-1]), path[-1], Want.TYPE)
            )
        else:
            found = [each for each in symbol.file.named(symbol.name) if each.definition.parent == definition.parent]
        return tuple(dict.fromkeys((symbol, *found)))

    def principal(self, symbol: Symbol) -> Symbol:
        """The part that answers for a module, which every file of a project may reopen."""
        language = language_in(symbol.file)
        if symbol.kind != "module" or not (language.reopens_types and language.global_names):
            return symbol
        path = syntax_of(symbol.file).paths.get(symbol.index)
        outer = Namespace(language.kin, path[:-1]) if path else None
        found = self.resolver.modules.in_namespace(outer, path[-1], Want.TYPE) if outer and path else None
        return found.symbols[0] if isinstance(found, Named) else symbol

    @remembered(False)
    def has_members(self, symbol: Symbol) -> bool:
        """Whether a variable is an object with members of its own, such as an object literal."""
        return bool(symbol.children) or any(
            each.owner == symbol.name for each in symbol.file.content.definitions if self.view.extending[symbol.name]
        )

    def constructors(self, instance: Instance) -> tuple[Symbol, ...]:
        """Those of the class, or else of its nearest base that has any."""
        for holder in self._holders(instance, skip_own=False):
            if isinstance(holder, Instance):
                found = [each for each in self.all_of(holder.symbol) if "constructor" in each.definition.tags]
                if header_of(holder.symbol).arguments:  # a class with parameters is a constructor itself
                    found.append(holder.symbol)
                if found:
                    return tuple(found)
        return ()

    @remembered(())
    def all_of(self, container: Symbol) -> tuple[Symbol, ...]:
        """Every member of a type that it does not inherit."""
        twins = self.twins(container)
        added = [
            each
            for file in self.extending(container)
            for each in file.symbols()
            if each.definition.owner in self.names_of(container) and self.container_of(each) in twins
        ]
        return (*(child for twin in twins for child in twin.children if not child.definition.owner), *added)

    def language_at(self, path: str) -> Language:
        file = self.view.files.get(path)
        return language_in(file) if file else language_of(detect_language(path, b""))


def _singleton_beside(symbol: Symbol) -> Symbol:
    """What is read from a class's name is in the object of that name, where there is one."""
    namesakes = (each for each in symbol.file.named(symbol.name) if each.parent == symbol.parent)
    return next((each for each in namesakes if "singleton" in each.definition.tags), symbol)
