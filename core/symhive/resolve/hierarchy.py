"""Inheritance, embedding, traits and mixins."""

from collections import Counter
from collections.abc import Iterator

from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import files_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import Foreign, Instance, Value
from symhive.snapshot.symbol import File, Symbol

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
            syntax = syntax_of(file)
            for extension in syntax.facts("extension"):
                if self.resolver.types.parsed(file, extension.owner).name in members.names_of(symbol):
                    for fact in syntax.within("base", extension.span):
                        if self._holder(file, fact) in twins:
                            yield file, fact, fact.span[0]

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
        left = Counter(_identity(each) for each in order)
        kept = []
        for each in order:
            left[_identity(each)] -= 1
            if not left[_identity(each)] and _identity(each) != instance.symbol:
                kept.append(each)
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
        heirs = {
            self._holder(file, fact)
            for file in files_of(self.view, paths, language_in(symbol.file).kin)
            for fact in syntax_of(file).facts("base")
        }
        found = [
            heir
            for heir in heirs
            if heir and any(isinstance(base, Instance) and base.symbol in twins for base in self.bases(Instance(heir)))
        ]
        return tuple(sorted({*found, *self._satisfying(symbol)}, key=lambda each: (each.path, each.index)))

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
        """A module's function overrides too, where modules have bases."""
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

    def _with_method(self, name: str, like: Symbol) -> list[Symbol]:
        """The types that define a method of this name."""
        files = files_of(self.view, self.view.defining[name], language_in(like.file).kin)
        methods = [each for file in files for each in file.named(name) if each.kind == "method"]
        return [each for each in dict.fromkeys(map(self.resolver.members.container_of, methods)) if each]

    def _satisfying(self, interface: Symbol) -> list[Symbol]:
        if interface.kind != "interface" or not language_in(interface.file).typing.structural_interfaces:
            return []
        wanted = self._method_set(interface)
        if not wanted:
            return []
        rarest = min(sorted(name for name, _ in wanted), key=lambda name: len(self.view.defining[name]))
        candidates = [each for each in self._with_method(rarest, interface) if each.kind != "interface"]
        embedders = [heir for each in candidates for heir in self.descendants(each)]
        return [each for each in dict.fromkeys(candidates + embedders) if wanted <= self._method_set(each)]

    def _satisfied_by(self, symbol: Symbol, through: str = "") -> list[Symbol]:
        if symbol.kind == "interface" or not language_in(symbol.file).typing.structural_interfaces:
            return []
        offered = self._method_set(symbol)
        names = [through] if through else sorted({name for name, _ in offered})
        interfaces = [each for name in names for each in self._with_method(name, symbol) if each.kind == "interface"]
        return [each for each in dict.fromkeys(interfaces) if self._method_set(each) <= offered]


def _identity(base: Base) -> Symbol | str:
    return base.symbol if isinstance(base, Instance) else base.name
