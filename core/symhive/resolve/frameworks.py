"""Asks a language's frameworks about what no source spells out. `Framework` in `language.py` says what they answer.

The first framework that has an answer gives it. Doubt about the receiver or the callee carries over to the answer, so a
framework's own file need not think of that.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from symhive.model.facts import Fact
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import files_of, language_in
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import UNKNOWN, Foreign, Named, Value, Want, either, following, symbols_of
from symhive.snapshot.symbol import File, Symbol


class Frameworks(Part):
    def member(self, file: File, receiver: Value, name: str, want: Want) -> Value | None:
        """A member that a framework gives to the receiver, or to some of the types that it may have."""
        hooks, ask = [each.member for each in language_in(file).frameworks if each.member], self.resolver.questions
        options = self.resolver.variables.settle(receiver).options if hooks else ()
        found = [next(filter(None, (hook(ask, file, each, name, want) for hook in hooks)), None) for each in options]
        if not any(found):
            return None
        return either(following(each, member or UNKNOWN) for each, member in zip(options, found, strict=True))

    def result(self, file: File, call: Fact, callee: Value) -> Value | None:
        """What a call gives, if a framework knows that for any of the things that may be called."""
        hooks, ask = [each.result for each in language_in(file).frameworks if each.result], self.resolver.questions
        options = callee.options if hooks else ()
        found = [next(filter(None, (hook(ask, file, call, each) for hook in hooks)), None) for each in options]
        if not any(found):
            return None
        return either(
            following(_source_of(each), result) if result else self.resolver.calls.invoke(each, file, call)
            for each, result in zip(options, found, strict=True)
        )

    def held(self, symbol: Symbol, subject: Value | None) -> Value | None:
        hooks = (each.held for each in language_in(symbol.file).frameworks if each.held)
        return next(filter(None, (hook(self.resolver.questions, symbol, subject) for hook in hooks)), None)

    def parameter(self, file: File, parameter: Fact) -> Value | None:
        hooks = (each.parameter for each in language_in(file).frameworks if each.parameter)
        return next(filter(None, (hook(self.resolver.questions, file, parameter) for hook in hooks)), None)

    @remembered(None)
    def wrapped(self, variable: Symbol) -> Value | None:
        """The functions that a call of a variable runs, with any variables on the way to them."""
        hooks = (each.wrapped for each in language_in(variable.file).frameworks if each.wrapped)
        found = next(filter(None, (hook(self.resolver.questions, variable) for hook in hooks)), None)
        inner = (self.wrapped(each) for each in symbols_of(found) if each.kind in VALUE_KINDS)
        further = [each for each in inner if each]
        if found is None or not further:
            return found
        symbols = tuple(symbol for each in (found, *further) for symbol in symbols_of(each))
        return Named(symbols, sure=all(each.sure for each in (found, *further)))

    def wrappers_of(self, symbol: Symbol, names: Iterable[str]) -> list[Symbol]:
        """The variables whose calls run a symbol, in its own file and in those that have one of its names."""
        language = language_in(symbol.file)
        wrappers = [name for each in language.frameworks for name in each.wrappers]
        if not wrappers or symbol.kind in ("method", "field"):
            return []
        paths = {path for name in wrappers for path in self.view.calling[name]} - {symbol.path}
        if paths:
            paths &= {file.path for name in names for file in self.view.naming(name)}
        files = (symbol.file, *files_of(self.view, paths, language.kin))
        return [each for file in files for each in self._wrappers_in(file).get(symbol, ())]

    @remembered({})
    def _wrappers_in(self, file: File) -> Mapping[Symbol, Sequence[Symbol]]:
        found = defaultdict(list)
        for variable in (each for each in file.symbols() if each.kind in VALUE_KINDS):
            for each in symbols_of(self.wrapped(variable)):
                found[each].append(variable)
        return found


def _source_of(callee: Value) -> Value:
    """What a call's result is as sure as. A library's function is the same whether or not a manifest lists it."""
    if not isinstance(callee, Foreign):
        return callee
    return callee.subject if callee.subject and callee.subject.arguments else UNKNOWN
