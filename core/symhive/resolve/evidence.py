"""The parts of a `Guesser` that differ from the resolver's: where those know nothing, these look for evidence.

Each method first does what the resolver does. Everything that it adds is in doubt, so no call becomes `high` by it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import receiver_end
from symhive.model.written_type import LIST
from symhive.resolve.calls import Calls
from symhive.resolve.configuration import is_setting
from symhive.resolve.expressions import Expressions
from symhive.resolve.extensions import Extensions
from symhive.resolve.files import header_of, parameters_of, scopes_of, syntax_of
from symhive.resolve.remembering import remembered
from symhive.resolve.scope_lookup import ScopeLookup
from symhive.resolve.usage import is_container, is_vague
from symhive.resolve.values import (
    UNKNOWN,
    Foreign,
    Instance,
    Named,
    Value,
    Want,
    doubted,
    gathered,
    is_ours,
    symbols_of,
)
from symhive.resolve.variables import Variables
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Guesser


class Frame(NamedTuple):
    """One call of a function, as seen from inside it."""

    function: Symbol
    subject: Value | None  # what it was called on, if that is an heir of its class
    arguments: tuple[tuple[Span, Value], ...]  # by where the parameter is written

    def passed_for(self, file: File, parameter: Fact) -> Value | None:
        if file is not self.function.file:
            return None
        listed = parameters_of(self.function)
        filled = scopes_of(file).filled_by_arguments(self.function.definition)
        is_receiver = len(filled) < len(listed) and parameter.span == listed[0].span
        return self.subject if is_receiver else dict(self.arguments).get(parameter.span)


class GuessedNames(ScopeLookup):
    resolver: Guesser

    def own(self, file: File, at: int, as_type: bool = False) -> Value:
        found, frame = super().own(file, at, as_type), self.resolver.frame
        if not (frame and frame.subject and file.symbol_at(at) == frame.function):
            return found
        return frame.subject if type(frame.subject) is type(found) else found


class GuessedVariables(Variables):
    resolver: Guesser

    def _whole(self, file: File, fact: Fact) -> Value:
        known, frame = super()._whole(file, fact), self.resolver.frame
        if fact.form != "parameter":
            return known
        if frame and (passed := frame.passed_for(file, fact)):
            return passed
        is_open = not known.sure or is_vague(known, file) or (is_container(known, file) and not is_ours(known))
        found = self.resolver.call_sites.passed_for(file, fact) if is_open else UNKNOWN
        if is_ours(known):  # a default value
            return gathered([found, known])
        return found if is_ours(found) or known is UNKNOWN else known


class GuessedExpressions(Expressions):
    resolver: Guesser

    @remembered(UNKNOWN)
    def ending_at(self, file: File, end: int) -> Value:
        prover = self.resolver.prover
        proven = prover.expressions.ending_at(file, end)
        if not self.resolver.frame and _is_settled(prover.variables.settle(proven), file):
            return proven
        found = super().ending_at(file, end)
        held, usage = self.resolver.variables.settle(found), self.resolver.usage
        if isinstance(held, Foreign) and is_container(held, file) and not is_ours(held):
            return usage.filled(file, end, held.name) or found
        if is_vague(held, file):
            return usage.assigned(file, end) or usage.likely_type(file, end) or usage.filled(file, end, LIST) or found
        return found


class GuessedExtensions(Extensions):
    resolver: Guesser

    def member(self, file: File, receiver: Value, name: str, want: Want) -> Value:
        receiver = self.resolver.variables.settle(receiver)
        found = super().member(file, receiver, name, want)
        if want is not Want.TYPE and (configured := self.resolver.configuration.setting(file, name, found)):
            return configured
        return found if symbols_of(found) else self.resolver.guesses.in_heirs(file, receiver, name, want) or found


class GuessedCalls(Calls):
    resolver: Guesser

    @remembered(UNKNOWN)
    def candidates(self, file: File, call: Fact) -> Value:
        proven = self.resolver.prover.calls.candidates(file, call)
        if not self.resolver.frame and all(each.sure and each is not UNKNOWN for each in proven.options):
            return proven
        found = super().candidates(file, call)
        if symbols_of(found) or (receiver := self.receiver(file, call)) is None:
            return found
        resolver, syntax = self.resolver, syntax_of(file)
        name, end = syntax.text(call.span), call.value[1] if call.value else receiver_end(syntax, call.span[0])
        if of_heirs := resolver.guesses.in_heirs(file, receiver, name, Want.CALL):
            return of_heirs
        sources = (each for symbol in symbols_of(receiver) for each in resolver.usage.mixed_into(symbol))
        if mixed := next(filter(None, (resolver.members.ours(each, name, Want.CALL) for each in sources)), None):
            return mixed
        # A class that lacks the method, and has no library's base, was the wrong guess or gains more at run time.
        foreign = resolver.hierarchy.foreign_ancestors
        is_mistaken = all(isinstance(each, Instance) and not foreign(each) for each in receiver.options)
        likely = resolver.usage.likely_type(file, end) if is_mistaken and end else None
        return resolver.members.find(likely, name, Want.CALL) if likely else found

    def returned_to(self, function: Symbol, callee: Named, file: File, call: Fact | None) -> Value:
        """A factory gives what this very call asks of it, so its body is read again with the call's arguments."""
        proven = self.resolver.prover.calls.returned(
            function, self.resolver.generics.in_call(function, callee, file, call)
        )
        is_inherited = _class_of(callee.subject) not in (None, function.parent)
        if header_of(function).type or not self.resolver.reach or not (is_inherited or is_vague(proven, file)):
            return super().returned_to(function, callee, file, call)
        paired = self.resolver.overloads.paired(function, file, call) if call else ()
        passed = {parameter.span: self.resolver.expressions.argument(file, span) for span, parameter in paired}
        ours = tuple((span, value) for span, value in passed.items() if is_ours(value))
        if not (ours or is_inherited):
            return super().returned_to(function, callee, file, call)
        return self._returned_in(Frame(function, callee.subject if is_inherited else None, ours))

    @remembered(UNKNOWN)
    def _returned_in(self, frame: Frame) -> Value:
        return doubted(self.resolver.inside(frame).calls.returned(frame.function, ()))


def _is_settled(value: Value, file: File) -> bool:
    """Whether no evidence could add to it."""
    if isinstance(value, Foreign) and is_setting(value.name):
        return False
    return all(each.sure and not is_vague(each, file) and not is_container(each, file) for each in value.options)


def _class_of(subject: Value | None) -> Symbol | None:
    return subject.symbol if isinstance(subject, Instance) else next(iter(symbols_of(subject)), None)
