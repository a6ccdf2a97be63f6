"""What an untyped parameter is likely to hold, by what is passed for it.

Only a sample of the calls is read, and callers outside the repository are not seen at all, so this is never proof.
The arguments are valued by a guesser of less reach. That ends recursion without any cycle, so the answer does not
depend on who asked first.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import arguments_of, receiver_end, receiver_word
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.arguments import is_variadic, label_at, names_of
from symhive.resolve.clues import note_callers, note_reading
from symhive.resolve.files import files_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.limits import MAX_CALL_SITES, MAX_CALLING_FILES, MAX_NAMESAKES, MAX_TRIED_CALLS
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import NULL, UNKNOWN, Value, doubted, either, is_ours, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Guesser


class CallSites(Part):
    resolver: Guesser

    def passed_for(self, file: File, parameter: Fact) -> Value:
        if not self.resolver.reach or is_variadic(parameter):
            return UNKNOWN
        start, scopes = (parameter.name or parameter.span)[0], scopes_of(file)
        function = file.symbol_at(start)
        if function and function.kind in CALLABLE_KINDS and parameter.span in _spans(parameters_of(function)):
            return _likely(self._passed_to_function(function, parameter.span))
        if (block := scopes.at(start).fact) and parameter.span in (
            listed := _spans(scopes.parameters(block.arguments))
        ):
            return _likely(self._passed_to_lambda(file, block.span, listed.index(parameter.span)))
        return UNKNOWN

    def _passed_to_function(self, function: Symbol, parameter: Span) -> Iterator[Value]:
        further = self.resolver.further
        for file, call in self.resolver.nearest.call_sites.calls_of(function):
            for argument in self._filling(function, parameter, file, call):
                yield further.expressions.argument(file, argument)

    def _filling(self, function: Symbol, parameter: Span, file: File, call: Fact) -> Iterator[Span]:
        for position, (span, filled) in enumerate(self.resolver.overloads.paired(function, file, call)):
            if label := label_at(file, span):
                fits = label in names_of(function, filled)
            else:  # the last parameter is also paired with any arguments that are too many
                fits = span != call.body and position < len(self.resolver.calls.filled_by_arguments(function))
            if fits and filled.span == parameter:
                yield span

    def _passed_to_lambda(self, file: File, block: Span, position: int) -> Iterator[Value]:
        further, call = self.resolver.further, self.resolver.callbacks.call_taking(file, block)
        if call is None:
            return
        for function in self.resolver.calls.run_by(file, call):
            for run in self._runs_in(function, file, call, block):
                for argument in arguments_of(syntax_of(function.file), run)[position : position + 1]:
                    yield further.expressions.held(function.file, argument)

    def _runs_in(self, function: Symbol, file: File, call: Fact, block: Span) -> Iterator[Fact]:
        """Where a function calls the lambda that it is handed, or yields to it."""
        note_reading(function.file, function.name)
        syntax, body = syntax_of(function.file), (function.definition.body_start, function.definition.end)
        if block == call.body:
            yield from syntax.within("handed", body)
        paired = self.resolver.overloads.paired(function, file, call)
        names = {syntax.text(each.name or each.span) for span, each in paired if span[1] == block[1]}
        for inner in syntax.within("call", body):
            called = syntax.text(inner.span)
            is_method = called in language_in(function.file).library.call
            if inner.arguments and (receiver_word(syntax, inner.span[0]) if is_method else called) in names:
                yield inner

    @remembered(())
    def calls_of(self, function: Symbol) -> tuple[tuple[File, Fact], ...]:
        """A few of its calls. Tests pass stand-ins, so theirs count only where there are no others."""
        found: list[tuple[File, Fact]] = []
        for file, call in islice(self._namesake_calls(function), MAX_TRIED_CALLS):
            if len(found) == MAX_CALL_SITES or (found and _rank(function, file) > max(_rank(function, found[0][0]), 1)):
                break
            if self._may_reach(function, file, call):
                found.append((file, _with_arguments(file, call)))
        return tuple(found)

    def _namesake_calls(self, function: Symbol) -> Iterator[tuple[File, Fact]]:
        language, made = language_in(function.file), self._made_by(function)
        name = (made or function).name
        sought = [(function.file, each) for each in sorted(language.keywords.class_names) if made]
        note_callers(name)
        if len(paths := self.view.calling[name]) <= MAX_NAMESAKES:
            files = sorted(files_of(self.view, paths, language.kin), key=lambda each: _rank(function, each))
            sought += [(file, name) for file in files[:MAX_CALLING_FILES]]
        for file, written in sought:
            note_reading(file, written)
            yield from ((file, call) for call in syntax_of(file).calls_named(written))

    def _made_by(self, function: Symbol) -> Symbol | None:
        return self.resolver.members.container_of(function) if "constructor" in function.definition.tags else None

    def _may_reach(self, function: Symbol, file: File, call: Fact) -> bool:
        if "reference" in call.settings:
            return False
        proven = self.resolver.prover.binder.proven_call(file, call)
        if proven is None:
            return False
        targets = proven.targets or symbols_of(self.resolver.nearest.calls.callee(file, call))
        if function in targets or (self._made_by(function) in targets):
            return True
        return any(each in self.resolver.hierarchy.overridden(function) for each in targets)


def _rank(function: Symbol, caller: File) -> int:
    return 0 if caller is function.file else 2 if is_test_path(caller.path) else 1


def _with_arguments(file: File, call: Fact) -> Fact:
    """In `Order.new(total)` the class is what is called, but the arguments belong to the name after it."""
    if call.arguments or "construct" not in call.settings:
        return call
    syntax = syntax_of(file)
    following = syntax.within("call", (call.span[1], call.span[1] + 2))
    return next((each for each in following if receiver_end(syntax, each.span[0]) == call.span[1]), call)


def _spans(parameters: list[Fact]) -> list[Span]:
    return [each.span for each in parameters]


def _likely(passed: Iterable[Value]) -> Value:
    """A builtin that is passed in one place says little, if what is passed in another is not known."""
    options = [option for each in passed for option in each.options if option is not NULL]
    ours = list(filter(is_ours, options))
    return doubted(either(ours)) if ours or UNKNOWN in options else doubted(either(options))
