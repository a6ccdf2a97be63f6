"""The part of `Graph` that says what one name, expression or member means."""

from collections.abc import Iterable, Mapping, Set

from symhive.model.facts import Fact, Import, Span
from symhive.resolve.aliases import spellings
from symhive.resolve.files import language_in
from symhive.resolve.modules import DEFAULT
from symhive.resolve.questions import Questions
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance, Module, Value, Want
from symhive.snapshot.symbol import File, Symbol


class Meanings(Questions):
    """`graph.meanings`: all that a language's rules may ask, and the few more things that only features need."""

    def held_by_chain(self, file: File, end: int) -> Value:
        """The value of a chain such as `a.b()`, given where it ends."""
        return self.resolver.variables.settle(self.resolver.expressions.ending_at(file, end))

    def candidates(self, file: File, call: Fact) -> Value:
        """What the called name means, before the arguments choose among overloads."""
        return self.resolver.calls.candidates(file, call)

    def reference_at(self, file: File, span: Span) -> Reference | None:
        return self.resolver.binder.occurrence(file, span)

    def reference_of_call(self, file: File, call: Fact) -> Reference | None:
        """Without the guesses that rest on other files' bodies, so that it holds as long as their interfaces do."""
        return self.resolver.binder.proven_call(file, call)

    def references_named(self, file: File, name: str) -> Iterable[Reference]:
        return self.resolver.binder.occurrences_of(file, name)

    def places_named(self, file: File, name: str) -> Iterable[Reference]:
        """Each occurrence of a name, bound or not, but those that are proven to be a local variable or a module."""
        return self.resolver.binder.accounted(file, name)

    def same_as(self, symbol: Symbol) -> frozenset[Symbol]:
        """The definitions that are one thing with it, such as a function and its prototype."""
        return self.resolver.binder.same_as(symbol)

    def spellings(self, symbol: Symbol) -> Mapping[str, Set[str] | None]:
        """The names that it goes by, each with the paths in which it does. `None` stands for all paths."""
        return spellings(self.resolver, symbol)

    def module_named(self, file: File, name: str, written: Span) -> Module:
        """The module that a string would name in an import, or else the files whose path ends with it."""
        statement, project = Import(name, "", "", *written, written[0], -1), self.resolver.project
        paths = language_in(file).importing.locate(statement, file.path, project) or project.ending(name)
        return Module(frozenset(paths))

    def default_export(self, module: Module, want: Want) -> Value | None:
        return self.in_module(module, DEFAULT, want)

    def members_of(self, holder: Symbol) -> Iterable[Symbol]:
        """The type's own members, from all the places where it is written."""
        return self.resolver.members.all_of(holder)

    def all_constructors(self, built: Instance) -> tuple[Symbol, ...]:
        return self.resolver.members.constructors(built)

    def overrides(self, method: Symbol, other: Symbol) -> bool:
        return self.resolver.members.overrides(method, other)
