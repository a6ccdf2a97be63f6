"""The parts of `Graph` that say what one name, expression or member means.

Features ask through these, so the resolver's own parts can be rearranged without touching any feature.
"""

from collections.abc import Iterable, Mapping, Sequence, Set

from symhive.model.facts import Fact, Import, Span
from symhive.resolve.aliases import spellings
from symhive.resolve.files import language_in
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Reference
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Instance, Module, Value, Want
from symhive.snapshot.symbol import File, Symbol


class Meanings:
    """`graph.meanings`: what is written at a place."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def of_name(self, file: File, span: Span, want: Want) -> Value:
        """What the name written here means, after whatever receiver it has."""
        return self._resolver.expressions.denoted(file, span, want)

    def in_scope(self, file: File, name: str, at: int, want: Want) -> Value:
        """What a bare name would mean if it were written here."""
        return self._resolver.names.lookup(file, name, at, want)

    def held_by(self, file: File, span: Span) -> Value:
        """The value of an expression. For a variable, that is what it holds."""
        return self._resolver.expressions.held(file, span)

    def held_by_chain(self, file: File, end: int) -> Value:
        """The same for a chain such as `a.b()`, given where it ends."""
        return self._resolver.variables.settle(self._resolver.expressions.ending_at(file, end))

    def callee(self, file: File, call: Fact) -> Value:
        return self._resolver.calls.callee(file, call)

    def candidates(self, file: File, call: Fact) -> Value:
        """What the called name means, before the arguments choose among overloads."""
        return self._resolver.calls.candidates(file, call)

    def reference_at(self, file: File, span: Span) -> Reference | None:
        return self._resolver.binder.occurrence(file, span)

    def reference_of_call(self, file: File, call: Fact) -> Reference | None:
        return self._resolver.binder.call(file, call)

    def references_named(self, file: File, name: str) -> Iterable[Reference]:
        return self._resolver.binder.occurrences_of(file, name)

    def same_as(self, symbol: Symbol) -> frozenset[Symbol]:
        """The definitions that are one thing with it, such as a function and its prototype."""
        return self._resolver.binder.same_as(symbol)

    def spellings(self, symbol: Symbol) -> Mapping[str, Set[str] | None]:
        """The names that it goes by, each with the paths in which it does. `None` stands for all paths."""
        return spellings(self._resolver, symbol)

    def module_named(self, file: File, name: str, written: Span) -> Module:
        """The module that a string would name in an import, or else the files whose path ends with it."""
        statement, project = Import(name, "", "", *written, written[0], -1), self._resolver.project
        paths = language_in(file).importing.locate(statement, file.path, project) or project.ending(name)
        return Module(frozenset(paths))

    def default_export(self, module: Module, want: Want) -> Value | None:
        return self._resolver.modules.in_module(module, DEFAULT, want)


class TypeMembers:
    """`graph.members`: what types hold."""

    def __init__(self, resolver: Resolver) -> None:
        self._members = resolver.members

    def container_of(self, member: Symbol) -> Symbol | None:
        """The type that it belongs to, even where it is written outside that."""
        return self._members.container_of(member)

    def all_of(self, holder: Symbol) -> Iterable[Symbol]:
        """The type's own members, from all the places where it is written."""
        return self._members.all_of(holder)

    def own(self, holder: Symbol, name: str) -> Sequence[Symbol]:
        return self._members.own(holder, name)

    def ours(self, subject: Value, name: str, want: Want) -> Value | None:
        """A member, own or inherited, if this repository defines it."""
        return self._members.ours(subject, name, want)

    def constructors(self, built: Instance) -> tuple[Symbol, ...]:
        return self._members.constructors(built)

    def overrides(self, method: Symbol, other: Symbol) -> bool:
        return self._members.overrides(method, other)
