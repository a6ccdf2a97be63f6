"""The questions that tools ask of the resolver: `view.derived(Graph)`."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.model.facts import Fact
from symhive.resolve.account import Account
from symhive.resolve.accounting import Ledger
from symhive.resolve.dispatch import Dispatch, Groups, calls_of
from symhive.resolve.files import files_of, language_in, syntax_of
from symhive.resolve.findings import Findings, Search
from symhive.resolve.meanings import Meanings
from symhive.resolve.reference import Dependency, Leftover, Reference
from symhive.resolve.registry import all_rules
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Module, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

all_rules()  # loaded with the resolver, so that no question waits for them


class CallCount(NamedTuple):
    path: str  # of the definition that is called
    number: int
    calls: int
    callers: int


class Graph:
    """The resolver as features see it: the methods here, and `meanings`, `hierarchy` and `project`.

    `resolver`, `ledger` and `dispatch` are for this package only, so that they can change without any feature.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self._findings = view.derived(Findings)
        self.resolver = Resolver(view, self._findings.memory)
        self.hierarchy = self.resolver.hierarchy
        self.meanings = Meanings(self.resolver)
        self.project = self.resolver.project
        self.ledger = Ledger(self.resolver, self._findings)
        self.dispatch = Dispatch(self.resolver, self.ledger, self._findings)

    def account(self, symbol: Symbol, in_time: bool = False) -> Account:
        """Its references, and every other place that may be one. Tools that say "none" must ask this.

        With `in_time`, the search ends when the question's time is up, and the files left are among the `unread`.
        """
        return self.ledger.account(symbol, in_time)

    def accounts(self, symbols: Sequence[Symbol], skipped: set[str] | None = None) -> list[Account]:
        """Quicker than asking for each. With `skipped`, the files for which no time is left are noted there."""
        return self.ledger.accounts(symbols, skipped)

    def unbound_uses(self, symbol: Symbol) -> list[Leftover]:
        """The uses of its name that bind to no definition. It may be a symbol of an earlier view."""
        return self.ledger.unbound(symbol)

    def calls_to(self, symbol: Symbol) -> list[Reference]:
        """The calls that bind to a symbol, and at `low` confidence the unresolved ones that might."""
        return self.ledger.written(symbol, calls_only=True)

    def calls_through_bases(self, method: Symbol, skipped: set[str] | None = None) -> list[Reference]:
        """The calls of methods that this one overrides, where the receiver could be of its type.

        With `skipped`, the files for which no time is left are noted there.
        """
        return calls_of(self.dispatch.arriving_at([method], skipped)[0])

    def overrides_reached_by(self, call: Reference) -> list[Symbol]:
        """The overrides of the called method that the receiver could have."""
        return self.dispatch.arrivals(call)

    def arriving_at(self, methods: Sequence[Symbol], skipped: set[str] | None = None) -> list[Groups]:
        """The same calls for several methods at once, in groups that the methods share."""
        return self.dispatch.arriving_at(methods, skipped)

    def references_to(self, symbol: Symbol) -> list[Reference]:
        """Every occurrence of its names that is, or might be, the symbol: its definition and prose too."""
        return self.ledger.written(symbol)

    def references_to_any(self, symbols: Sequence[Symbol]) -> list[Reference]:
        return self.ledger.written(*symbols)

    def call_counts(self, calls: Mapping[File, Mapping[str, Sequence[int]]], with_guesses: bool) -> Iterator[CallCount]:
        """How often each definition is called in each file, until the time is up.

        `calls` has, for each file and name, where all its calls of that name start.
        """
        bind = self.resolver.binder.call if with_guesses else self.resolver.binder.proven_call

        def count(file: File, name: str) -> list[CallCount]:
            syntax, callers = syntax_of(file), defaultdict(list)
            for start in checked(calls[file][name]):
                call = bind(file, syntax.calls[start])
                is_unchecked = call and call.is_guess and not (with_guesses or language_in(file).typing.is_typed)
                for target in call.targets if call and not is_unchecked else ():
                    if target.name == name:
                        callers[target].append(file.content.definition_at(start))
            return [CallCount(each.path, each.index, len(found), len(set(found))) for each, found in callers.items()]

        asked = {file: list(names) for file, names in calls.items()}
        return chain.from_iterable(self._findings.figures(asked, "calls" if with_guesses else "proven calls", count))

    def calls_in(self, place: File | Symbol) -> list[Reference]:
        """The calls that may be to this repository's code, those of nested definitions included."""
        file, binder, calls = _extent(place)[0], self.resolver.binder, calls_within(place)
        return [found for call in checked(calls) if (found := binder.call(file, call)) and found.usage == "call"]

    def unresolved_in(self, place: File | Symbol, explained: Container[int] = ()) -> int:
        """How many of its calls share a name with something here without being known to mean it.

        Those that start at the `explained` offsets do not count.
        """
        calls = (each for each in self.calls_in(place) if each.start not in explained)
        return sum(not each.targets and bool(self.view.defining[each.name]) for each in calls)

    def uses_in(self, place: File | Symbol) -> list[Reference]:
        """Calls, types, constants and every other name that resolves to a definition."""
        return list(self.resolver.binder.uses_in(*_extent(place)))

    def imports_of(self, file: File, keep: bool = True) -> list[Dependency]:
        """A caller that stores the result itself need not `keep` it here."""
        return self._findings.in_file(file, "imports", self._dependencies) if keep else self._dependencies(file)

    # For ranking, where an answer must be quick and need not be whole. These leave out the guesses that read other
    # functions' bodies, and so they also outlive most saves.

    def plain_uses_in(self, symbol: Symbol) -> list[Reference]:
        file, span = _extent(symbol)
        return self._findings.in_file(file, ("uses", span), partial(self.resolver.binder.plain_uses_in, span=span))

    def plain_calls_in(self, place: File | Symbol) -> list[Reference]:
        (file, span), binder = _extent(place), self.resolver.binder

        def find(file: File) -> Iterator[Reference]:
            found = (binder.proven_call(file, call) for call in checked(calls_within(place)))
            return (each for each in found if each and each.targets and each.usage == "call")

        return self._findings.in_file(file, ("calls", span), find)

    def plain_calls_to(self, symbol: Symbol) -> list[Reference]:
        """Only those that call it by its own name."""
        name, binder = symbol.name, self.resolver.binder

        def find(file: File) -> Iterator[Reference]:
            return filter(None, (binder.proven_call(file, each) for each in syntax_of(file).calls_named(name)))

        files = files_of(self.view, self.view.calling[name], language_in(symbol.file).kin)
        (found,), parts = self._findings.of([Search(files, ("plain calls", name), find)]), binder.same_as(symbol)
        return [each for each in found if not parts.isdisjoint(each.targets)]

    def _dependencies(self, file: File) -> list[Dependency]:
        modules, found = self.resolver.modules, []
        for index, each in enumerate(syntax_of(file).imports):
            if each.module:
                value = modules.imported(file, index, Want.VALUE)
                symbols = tuple(symbols_of(value))
                paths = self._paths_of(value) or modules.located(file, each) or [symbol.path for symbol in symbols]
                kept = sorted({path for path in paths if path in self.view.files} - {file.path})
                found.append(Dependency(each, tuple(kept), symbols))
        return found

    def _paths_of(self, value: Value) -> list[str]:
        if isinstance(value, Namespace):
            return [path for path in self.view.declaring[".".join(value.path)] if self._declares(path, value)]
        return sorted(value.paths) if isinstance(value, Module) else []

    def _declares(self, path: str, namespace: Namespace) -> bool:
        return namespace.path in syntax_of(self.view.files[path]).paths.values()


def calls_within(place: File | Symbol) -> list[Fact]:
    file, span = _extent(place)
    syntax = syntax_of(file)
    return [each for each in syntax.within("call", span) if syntax.calls.get(each.span[0]) is each]


def _extent(place: File | Symbol) -> tuple[File, tuple[int, int]]:
    if isinstance(place, File):
        return place, (0, place.content.size)
    return place.file, (place.definition.start, place.definition.end)
