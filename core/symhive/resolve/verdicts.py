"""A guesser's last word on a call: it weighs what the evidence gives against what the name alone suggests."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from symhive.model.facts import Fact
from symhive.resolve.clues import note_reading
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.limits import MAX_TRIED_CALLS
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.usage import is_vague
from symhive.resolve.values import Foreign, Value, is_ours, symbols_of
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Guesser

_CLASS = re.compile(r"[A-Z]\w*[a-z]\w*")


class Verdicts(Part):
    resolver: Guesser

    def on(self, file: File, call: Fact, by_name: Sequence[Symbol]) -> Sequence[Symbol]:
        if named := self._by_evidence(file, call):
            held = (function for each in named for function in self.resolver.variables.functions_in(each))
            return [*dict.fromkeys([*named, *held])]
        receiver = self.resolver.calls.receiver(file, call)
        if receiver is None:
            return by_name
        if self._is_foreign(receiver, file) and receiver != self.resolver.prover.calls.receiver(file, call):
            return ()  # the evidence is news to whoever went by the name
        return by_name or (
            self._by_neighbours(file, syntax_of(file).text(call.span)) if is_vague(receiver, file) else ()
        )

    def _by_evidence(self, file: File, call: Fact) -> list[Symbol]:
        name, called = syntax_of(file).text(call.span), symbols_of(self.resolver.calls.callee(file, call))
        return self.resolver.guesses.shared_base([each for each in called if each.name == name])

    def _is_foreign(self, receiver: Value, file: File) -> bool:
        """Whether it is seen to be a builtin, or an object of a class that the repository does not define."""

        def is_known(value: Foreign) -> bool:
            if is_vague(value, file):
                return bool(_CLASS.fullmatch(value.name)) and not (value.subject or self.view.defining[value.name])
            return not (value.module or is_ours(value))

        return all(isinstance(each, Foreign) and is_known(each) for each in receiver.options)

    @remembered(())
    def _by_neighbours(self, file: File, name: str) -> tuple[Symbol, ...]:
        """The only method of a name, if the file calls it elsewhere and calls nothing else by that name."""
        if name in language_in(file).library.common_methods:
            return ()
        note_reading(file, name)
        found: set[Symbol] = set()
        for call in [*syntax_of(file).calls_named(name)][:MAX_TRIED_CALLS]:
            if (receiver := self.resolver.calls.receiver(file, call)) is not None:
                if self._is_foreign(receiver, file):
                    return ()
                found.update(self._by_evidence(file, call))
        return tuple(found) if all(self.resolver.guesses.is_only_method(each, file) for each in found) else ()
