"""Inheritance, embedding, traits and mixins.

A file only records the bases that its own types name. Going up resolves those names. Going down uses the view's table
of the files that name a type as a base, and resolves the bases in just those files, so a type that merely shares the
name is never taken for a base. Where interfaces are structural, a type also implements each one whose methods it has,
by name and number of parameters.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import files_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import Foreign, Instance, Value
from symhive.snapshot.symbol import File, Symbol, fetched

Base = Instance | Foreign


class Hierarchy(Part):
    @remembered(())
    def bases(self, instance: Instance) -> tuple[Base, ...]:
        types = self.resolver.types
        given = types.arguments_by_name(instance)
        facts = list(self.base_facts(instance.symbol))
        mixins = [each for each in reversed(facts) if "overrides" in each[1].settings]
        found = [
            option
            for file, fact, at in mixins + facts
            for option in types.written(file, (fact.span[0], (fact.generics or fact.span)[1]), given, at).options
            if isinstance(option, Foreign) or (isinstance(option, Instance) and option.symbol != instance.symbol)
        ]
        return tuple(dict.fromkeys(found))

    def base_facts(self, symbol: Symbol) -> Iterator[tuple[File, Fact, int]]:
        """Each base as written, with the place from which its name is looked up."""
        members = self.resolver.members
        twins = members.twins(symbol)
        for twin in twins:
            definition = twin.definition
            for fact in syntax_of(twin.file).within("base", (definition.start, definition.end)):
                if self._holder(twin.file, fact) == twin:
                    yield twin.file, fact, definition.name_start
        for file in members.extending(symbol):
            for name in members.names_of(symbol):
                for fact in self._added_bases(file).get(name, ()):
                    if self._holder(file, fact) in twins:
                        yield file, fact, fact.span[0]

    @remembered({})
    def _added_bases(self, file: File) -> Mapping[str, Sequence[Fact]]:
        """The bases that a file adds to types through extensions, by the name of the type."""
        syntax = syntax_of(file)
        found: dict[str, list[Fact]] = defaultdict(list)
        for extension in syntax.facts("extension"):
            if bases := syntax.within("base", extension.span):
                found[self.resolver.types.parsed(file, extension.owner).name] += bases
        return found

    def _holder(self, file: File, base: Fact) -> Symbol | None:
        """The type that a base is written for."""
        for scope in scopes_of(file).at(base.span[0]).outwards():
            if scope.fact is not None and scope.fact.form == "extension":
                owner = self.resolver.types.owner(file, scope.fact.owner)
                return owner.symbol if isinstance(owner, Instance) else None
            if scope.index >= 0 and not scope.is_function:
                return Symbol(file, scope.index)
        return None

    @remembered(())
    def ancestry(self, instance: Instance) -> tuple[Base, ...]:
        """All bases, in the order in which members are sought: a shared base comes after all its heirs."""
        order: list[Base] = []
        for base in self.bases(instance):
            order += [base, *(self.ancestry(base) if isinstance(base, Instance) else ())]
        if language_in(instance.symbol.file).typing.structural_interfaces:  # embedding: the shallowest wins
            order = [*dict.fromkeys([*self.bases(instance), *order])]
        lasts: dict[Symbol | str, Base] = {}
        for each in reversed(order):
            lasts.setdefault(_identity(each), each)
        lasts.pop(instance.symbol, None)
        kept = [*reversed(lasts.values())]
        if language_in(instance.symbol.file).typing.is_typed:  # a class's method comes before an interface's
            kept.sort(key=lambda each: isinstance(each, Instance) and each.symbol.kind == "interface")
        return tuple(kept)

    def ancestors(self, value: Value) -> list[Symbol]:
        """Those of its bases, near and far, that this repository defines."""
        above = self.ancestry(value) if isinstance(value, Instance) else ()
        return [each.symbol for each in above if isinstance(each, Instance)]

    def foreign_ancestors(self, value: Value) -> list[Foreign]:
        """Those of its bases, near and far, that come from outside."""
        above = self.ancestry(value) if isinstance(value, Instance) else ()
        return [each for each in above if isinstance(each, Foreign)]

    def supertypes(self, symbol: Symbol) -> list[Symbol]:
        """Direct bases in this repository, and the interfaces that it satisfies without saying so."""
        declared = [each.symbol for each in self.bases(Instance(symbol)) if isinstance(each, Instance)]
        return list(dict.fromkeys([*declared, *self._satisfied_by(symbol)]))

    @remembered(())
    def subtypes(self, symbol: Symbol) -> tuple[Symbol, ...]:
        twins = self.resolver.members.twins(symbol)
        paths = {*self.view.extending[symbol.name], *self.view.renaming[symbol.name]}
        if DEFAULT in {each.alias for each in syntax_of(symbol.file).imports if each.name == symbol.name}:
            paths.update(self.view.renaming[DEFAULT])
        files = files_of(self.view, paths, language_in(symbol.file).kin)
        in_files = map(self._heirs_in, files)
        found = [heir for heirs in in_files for base in heirs.keys() & twins for heir in heirs[base]]
        return tuple(sorted({*found, *self._satisfying(symbol)}, key=lambda each: (each.path, each.index)))

    @remembered({})
    def _heirs_in(self, file: File) -> Mapping[Symbol, Sequence[Symbol]]:
        """The types for which this file declares a base, grouped by each direct base."""
        found: dict[Symbol, list[Symbol]] = defaultdict(list)
        for heir in dict.fromkeys(self._holder(file, fact) for fact in syntax_of(file).facts("base")):
            for base in self.bases(Instance(heir)) if heir else ():
                if heir and isinstance(base, Instance):
                    found[base.symbol].append(heir)
        return found

    def descendants(self, symbol: Symbol) -> list[Symbol]:
        found = list(self.subtypes(symbol))
        seen = {symbol, *found}
        for heir in found:
            fresh = [each for each in self.subtypes(heir) if each not in seen]
            seen.update(fresh)
            found += fresh
        return found

    @remembered(())
    def overridden(self, method: Symbol) -> tuple[Symbol, ...]:
        """The methods of base types and interfaces through which a call can arrive here."""
        container = self._container_of(method)
        if container is None:
            return ()
        above = self.ancestors(Instance(container))
        return self._counterparts(method, [*above, *self._satisfied_by(container, method.name)])

    @remembered(())
    def overriders(self, method: Symbol) -> tuple[Symbol, ...]:
        container = self._container_of(method)
        return () if container is None else self._counterparts(method, self.descendants(container))

    def _container_of(self, method: Symbol) -> Symbol | None:
        """The type through which the method may override or be overridden.

        A module counts, where modules have bases.
        """
        if len(self.view.defining[method.name]) == 1 and len(method.file.content.indexes_by_name[method.name]) == 1:
            return None  # nothing else has its name
        is_in_module = method.kind == "function" and method.parent and method.parent.kind == "module"
        return self.resolver.members.container_of(method) if method.kind == "method" or is_in_module else None

    def _counterparts(self, method: Symbol, types: list[Symbol]) -> tuple[Symbol, ...]:
        members, found = self.resolver.members, []
        for container in types:
            namesakes = [each for each in members.own(container, method.name) if each.kind in CALLABLE_KINDS]
            if language_in(method.file).calling.overloads:
                namesakes = [each for each in namesakes if members.overrides(each, method)]
            found += namesakes
        return tuple(each for each in dict.fromkeys(found) if each != method)

    @remembered(frozenset())
    def _method_set(self, symbol: Symbol) -> frozenset[tuple[str, int]]:
        above = self.ancestors(Instance(symbol))
        methods = [each for holder in (symbol, *above) for each in self.resolver.members.all_of(holder)]
        return frozenset((each.name, len(parameters_of(each))) for each in methods if each.kind == "method")

    @remembered(())
    def _with_method(self, name: str, kin: str, interfaces: bool) -> tuple[Symbol, ...]:
        """The interfaces that have a method of this name, or else the other types that do."""
        files = files_of(self.view, self.view.defining[name], kin)
        methods = [each for file in fetched(files) for each in file.named(name) if each.kind == "method"]
        if interfaces:  # interface methods have no `owner`, so this avoids resolving the owners of the rest
            methods = [each for each in methods if not each.definition.owner]
        holders = dict.fromkeys(map(self.resolver.members.container_of, methods))
        return tuple(each for each in holders if each and (each.kind == "interface") == interfaces)

    def _satisfying(self, interface: Symbol) -> list[Symbol]:
        if interface.kind != "interface" or not language_in(interface.file).typing.structural_interfaces:
            return []
        wanted = self._method_set(interface)
        if not wanted:
            return []
        rarest = min(sorted(name for name, _ in wanted), key=lambda name: len(self.view.defining[name]))
        candidates = list(self._with_method(rarest, language_in(interface.file).kin, False))
        embedders = [heir for each in candidates for heir in self.descendants(each)]
        return [each for each in dict.fromkeys(candidates + embedders) if wanted <= self._method_set(each)]

    def _satisfied_by(self, symbol: Symbol, through: str = "") -> list[Symbol]:
        if symbol.kind == "interface" or not language_in(symbol.file).typing.structural_interfaces:
            return []
        names = [through] if through else sorted({name for name, _ in self._method_set(symbol)})
        interfaces = [each for name in names for each in self._with_method(name, language_in(symbol.file).kin, True)]
        return [each for each in dict.fromkeys(interfaces) if self._method_set(each) <= self._method_set(symbol)]


def _identity(base: Base) -> Symbol | str:
    return base.symbol if isinstance(base, Instance) else base.name
