"""Uses of the project's own members whose receiver a library hands back, as in `session.get(User, 1).name()`.

The wide resolver is asked only about the places that the project's resolver left in doubt. So installing a package can
add to what is proven, and never takes anything away.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from symhive.base.deadline import in_time, was_cut_short
from symhive.libraries.meanings import meaning_at
from symhive.libraries.outside import OutsideCode
from symhive.libraries.wide import WideResolver
from symhive.model.facts import Span
from symhive.resolve.account import Account, Tally
from symhive.resolve.accounting import in_order
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.findings import Findings
from symhive.resolve.graph import calls_within
from symhive.resolve.reference import Confidence, Leftover, Reference, Usage
from symhive.resolve.values import Named, symbols_of
from symhive.snapshot.symbol import File, Symbol

_BYTES_PER_REFERENCE = 300


def completed(libraries: OutsideCode, member: Symbol, account: Account) -> Account:
    """A member's account, with the uses that only a library's types reveal."""
    kin = language_in(member.file).kin
    tallies = [each for each in account.explained if member.kind in ("method", "field") and any(_open(each, kin))]

    def uses(wide: WideResolver) -> list[Reference]:
        return [use for each in tallies for use in _by_target(wide, each, kin).get(member, ())]

    found = libraries.with_packages(kin, uses) if tallies else None
    if tallies and libraries.failure:
        return account._replace(unread={**account.unread, "installed packages": "no worker could read them"})
    if not found:
        return account
    references = {(each.file, each.start): each for each in (*account.references, *found)}
    explained = {each.left_over(doubt) for each in found for doubt in ("outside", "unresolved")}
    return account._replace(
        references=in_order(references.values()),
        explained={tally: places | explained for tally, places in account.explained.items()},
    )


def calls_coming_back(libraries: OutsideCode, place: File | Symbol) -> list[Reference]:
    """Its calls of the project's methods that only a library's types reveal."""
    file = place if isinstance(place, File) else place.file
    syntax, defining = syntax_of(file), libraries.view.defining
    doubtful = [
        Leftover(file, call.span[0], name, "outside")
        for call in calls_within(place)
        if defining[name := syntax.text(call.span)] and not symbols_of(libraries.own.calls.callee(file, call))
    ]
    return (libraries.with_packages(language_in(file).kin, partial(_bound, doubtful)) or []) if doubtful else []


def _open(tally: Tally, kin: str) -> Iterator[Leftover]:
    doubtful = (each for each in tally.doubtful if each.doubt in ("outside", "unresolved"))
    return (each for each in doubtful if language_in(each.file).kin == kin)


def _by_target(wide: WideResolver, tally: Tally, kin: str) -> Mapping[Symbol, Sequence[Reference]]:
    """Once for all the members of one name."""
    found: dict[Symbol, list[Reference]] | None = wide.memory.entries.get(tally)
    if found is None:
        found, bound = {}, _bound(_open(tally, kin), wide)
        for each in bound:
            for target in each.targets:
                found.setdefault(target, []).append(each)
        if not was_cut_short():
            wide.memory.keep(tally, found, _BYTES_PER_REFERENCE * (len(bound) + 1))
    return found


def _bound(places: Iterable[Leftover], wide: WideResolver) -> list[Reference]:
    """These findings outlive a save as the project's own do, but not a change of the packages."""
    findings, found = wide.view.derived(Findings), []
    for each in in_time(places):
        question = ("through libraries", wide.installed.number, each.start)
        span = each.start, each.start + len(each.name.encode())
        found += findings.in_file(each.file, question, partial(_reference, wide, span, each.name))
    return found


def _reference(wide: WideResolver, span: Span, name: str, file: File) -> list[Reference]:
    value = meaning_at(wide, file, span)
    ours = tuple(each for each in symbols_of(value) if not wide.is_library(each.file))
    confidence: Confidence = "high" if isinstance(value, Named) and value.sure else "medium"
    usage: Usage = "call" if span[0] in syntax_of(file).calls else "use"
    return [Reference(file, span[0], name, usage, ours, confidence)] if ours else []
