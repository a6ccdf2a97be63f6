"""Asks a language's frameworks about what no source spells out. `Framework` in `language.py` says what they answer.

The first framework that has an answer gives it. Doubt about the receiver or the callee carries over to the answer, so a
framework's own file need not think of that.
"""

from symhive.model.facts import Fact
from symhive.resolve.files import language_in
from symhive.resolve.remembering import Part
from symhive.resolve.values import UNKNOWN, Foreign, Value, Want, either, following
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


def _source_of(callee: Value) -> Value:
    """What a call's result is as sure as. A library's function is the same whether or not a manifest lists it."""
    if not isinstance(callee, Foreign):
        return callee
    return callee.subject if callee.subject and callee.subject.arguments else UNKNOWN
