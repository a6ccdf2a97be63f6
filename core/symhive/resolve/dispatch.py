"""Which calls of a base's method can arrive at a method that overrides it.

A base may have hundreds of overrides and hundreds of calls. Its calls are therefore grouped once, by what is known of
their receiver, and each override takes whole groups: those whose receiver may be of its type.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.model.parsed.reading import receiver_end
from symhive.resolve.accounting import Ledger
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.findings import Findings, Search
from symhive.resolve.reference import Receiver, Reference
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Instance, Named, Super
from symhive.snapshot.symbol import File, Symbol


class CallGroup(NamedTuple):
    base: Symbol
    receiver: tuple[Symbol, ...] | None  # the types that it may have. `None`: any


Groups = dict[CallGroup, list[Reference]]


class Dispatch:
    def __init__(self, resolver: Resolver, ledger: Ledger, findings: Findings) -> None:
        self._resolver, self._ledger, self._findings = resolver, ledger, findings

    def arriving_at(self, methods: Sequence[Symbol], skipped: set[str] | None = None) -> list[Groups]:
        """The calls for each method. With `skipped`, the files for which no time is left are noted there."""
        overridden = [self._overridden(each) for each in checked(methods)]
        groups = self._groups(list(dict.fromkeys(base for bases in overridden for base in bases)), skipped)
        found = []
        for method, bases in checked(zip(methods, overridden, strict=True)):
            of_bases = {group: calls for base in bases for group, calls in groups[base].items()}
            found.append(self._suiting(method, of_bases) if of_bases else {})
        return found

    def arrivals(self, call: Reference) -> list[Symbol]:
        """The other way round: the overrides at which one call can arrive."""
        hierarchy = self._resolver.hierarchy
        bases = [each for each in call.targets if each.kind == "method" and "constructor" not in each.definition.tags]
        heirs = [(base, heir) for base in bases for heir in hierarchy.overriders(base)]
        if not heirs or (receiver := self._receiver(call)) is None:
            return []
        types = None if receiver.is_unknown else receiver.targets
        return [heir for base, heir in checked(heirs) if self._suiting(heir, {CallGroup(base, types): [call]})]

    def _overridden(self, method: Symbol) -> Sequence[Symbol]:
        return () if "constructor" in method.definition.tags else self._resolver.hierarchy.overridden(method)

    def _suiting(self, method: Symbol, groups: Groups) -> Groups:
        """A call on one of its siblings cannot arrive at it."""
        holder = self._resolver.members.holder_of(method)
        if not isinstance(holder, Instance):
            return groups
        above = set(self._resolver.hierarchy.ancestors(holder))
        return {
            group: calls
            for group, calls in groups.items()
            if group.receiver is None or not above.isdisjoint(group.receiver)
        }

    def _groups(self, bases: list[Symbol], skipped: set[str] | None) -> dict[Symbol, Groups]:
        calls: dict[Symbol, dict[File, dict[int, Reference]]] = {base: {} for base in bases}
        guessed: dict[Symbol, list[Reference]] = {base: [] for base in bases}
        for base, account in zip(bases, self._ledger.accounts(bases, skipped), strict=True):
            for each in account.references:
                if each.usage == "call" and each.is_guess:
                    guessed[base].append(each)
                elif each.usage == "call":
                    calls[base].setdefault(each.file, {})[each.start] = each
        if skipped:  # with some calls missing, what is found for their files must not be kept
            return {base: {} for base in bases}
        searches = [
            Search(list(calls[base]), ("receivers", base.path, base.index), partial(self._receivers, calls[base]))
            for base in bases
        ]
        found: dict[Symbol, Groups] = {base: {} for base in bases}
        for base, receivers in zip(bases, self._findings.of(searches, skipped), strict=True):
            for receiver in receivers:
                group = CallGroup(base, None if receiver.is_unknown else receiver.targets)
                found[base].setdefault(group, []).append(calls[base][receiver.file][receiver.start])
            # Guesses come and go with other files' bodies, so what is kept for a file must not list them.
            if guessed[base]:
                found[base].setdefault(CallGroup(base, None), []).extend(guessed[base])
        return found

    def _receivers(self, calls: Mapping[File, Mapping[int, Reference]], file: File) -> Iterable[Receiver]:
        return filter(None, map(self._receiver, calls[file].values()))

    def _receiver(self, call: Reference) -> Receiver | None:
        """`None`: the call runs the very method that it names, as one on `super` does."""
        resolver, file, start = self._resolver, call.file, call.start
        if language_in(file).typing.structural_interfaces:  # embedding is no inheritance
            is_on_interface = any(each.parent and each.parent.kind == "interface" for each in call.targets)
            return Receiver(file, start, (), True) if is_on_interface else None
        syntax = syntax_of(file)
        before = receiver_end(syntax, start)
        if before is not None and isinstance(resolver.expressions.ending_at(file, before), Super):
            return None
        callee = resolver.calls.callee(file, syntax.calls[start])
        subjects = [each.subject for each in callee.options if isinstance(each, Named)]
        types = tuple(each.symbol for each in subjects if isinstance(each, Instance))
        return Receiver(file, start, types, not subjects or None in subjects)


def calls_of(groups: Groups) -> list[Reference]:
    """Those of the nearest base first, each base's by file and place."""
    bases = {base: position for position, base in enumerate(dict.fromkeys(group.base for group in groups))}
    ranked = [(bases[group.base], each) for group, calls in groups.items() for each in calls]
    return [each for _, each in sorted(ranked, key=lambda pair: (pair[0], pair[1].file.path, pair[1].start))]
