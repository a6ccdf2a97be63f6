"""The project's uses of something of a library's, and its uses of its own members that only a library reveals."""

from collections.abc import Iterator, Sequence
from functools import partial

from symhive.base.deadline import checked, time_is_up
from symhive.libraries.outside import Outside, OutsideCode, meaning_at
from symhive.libraries.wide import WideResolver
from symhive.model.facts import Span
from symhive.model.identifiers import words_in
from symhive.resolve.account import Account, out_of_time
from symhive.resolve.accounting import in_order
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.findings import Findings
from symhive.resolve.graph import calls_within
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Confidence, Leftover, Reference, Usage
from symhive.resolve.values import Foreign, Named, symbols_of
from symhive.snapshot.symbol import File, Symbol, fetched

PACKAGES = "installed packages"  # stands for a path among the unread files


def account_for(libraries: OutsideCode, wanted: Sequence[Outside]) -> Account:
    """`wanted` is one thing, perhaps at several versions. The places that may mean it are left over."""
    view, kin = libraries.view, wanted[0].kin
    names = [each.name.last for each in wanted if each.name] + [one.name for each in wanted for one in each.symbols]
    names = [name for name in dict.fromkeys(names) if name and name != DEFAULT]
    modules = {each.name.module for each in wanted if each.name}
    references: dict[tuple[File, int], Reference] = {}
    leftovers: list[Leftover] = []
    skipped: list[str] = []
    searched: set[tuple[File, str]] = set()
    for name in names:  # it grows, as files pass the name on under others
        for file in fetched(each for each in view.naming(name) if language_in(each).kin == kin):
            if skipped or time_is_up():
                skipped.append(file.path)
                continue
            imports = syntax_of(file).imports
            renaming = [
                each for each in imports if each.name == name or (each.name == DEFAULT and each.module in modules)
            ]
            for spelling in dict.fromkeys([name, *(each.alias for each in renaming if each.alias not in ("", "*"))]):
                if (file, spelling) in searched:
                    continue
                searched.add((file, spelling))
                for place in _places(libraries, wanted, file, spelling):
                    if isinstance(place, Leftover):
                        leftovers.append(place)
                        continue
                    references[file, place.start] = place
                    if place.usage == "import" and spelling not in names:
                        names.append(spelling)
    unread = {**view.unread, **out_of_time(skipped)}
    return Account(in_order(list(references.values())), unread, leftovers, {})


def _places(libraries: OutsideCode, wanted: Sequence[Outside], file: File, name: str) -> Iterator[Reference | Leftover]:
    qualified = [each.name.words[-2:] for each in wanted if each.name]
    is_member = any(each.name is None or each.name.is_member for each in wanted)
    # A function is reached through its module, so a file that names none of it has no use of it.
    may_hold = is_member or any(words_in(words[0])[-1].encode() in file.content.source for words in qualified)
    for each in libraries.own.binder.accounted(file, name):
        span = _span_of(each)
        if each.usage == "text":
            if any(
                file.content.source.endswith(".".join(words).encode(), 0, span[1]) for words in qualified if words[1:]
            ):
                yield each.left_over(each.doubt)
        elif each.confidence != "high":
            found = libraries.at(file, span)
            if found and (confidence := _likeness(found, wanted)):
                yield Reference(file, each.start, name, each.usage, (), confidence)
            elif _may_be(found, wanted) if found else may_hold and not _is_builtin(libraries, file, span):
                yield each.left_over("unresolved")


def _may_be(found: Outside, wanted: Sequence[Outside]) -> bool:
    """Without the source, `a.f` and `a.inner.f` may be one function."""
    unread = (each.name for each in wanted if each.name and not (each.symbols and found.symbols))
    return any(found.name and found.name.words[0] == each.words[0] for each in unread)


def _is_builtin(libraries: OutsideCode, file: File, span: Span) -> bool:
    options = meaning_at(libraries.own, file, span).options
    return all(isinstance(each, Foreign) and each.sure and not each.module for each in options)


def _likeness(found: Outside, wanted: Sequence[Outside]) -> Confidence | None:
    confidence: Confidence = "high" if found.sure else "medium"
    if any(symbol in each.symbols for each in wanted for symbol in found.symbols):
        return confidence
    names = [each.name for each in wanted if each.name and not (each.symbols and found.symbols)]
    if found.name and any(found.name.words == each.words for each in names):
        return confidence
    return "medium" if found.name and any(map(found.name.is_like, names)) else None


def coming_back(libraries: OutsideCode, places: Sequence[Reference | Leftover], kin: str) -> list[Reference]:
    """Those of the places that the types declared by a library bind to the project's own definitions."""
    findings = libraries.view.derived(Findings)

    def bound(wide: WideResolver) -> list[Reference]:
        found = []
        for each in checked(places):
            if time_is_up():
                break
            question = ("through libraries", wide.installed.number, each.start)
            found += findings.in_file(each.file, question, partial(_bound, wide, _span_of(each), each.name))
        return found

    return (libraries.with_packages(kin, bound) or []) if places else []


def _bound(wide: WideResolver, span: Span, name: str, file: File) -> list[Reference]:
    value = meaning_at(wide, file, span)
    ours = tuple(each for each in symbols_of(value) if not wide.is_library(each.file))
    confidence: Confidence = "high" if isinstance(value, Named) and value.sure else "medium"
    usage: Usage = "call" if span[0] in syntax_of(file).calls else "use"
    return [Reference(file, span[0], name, usage, ours, confidence)] if ours else []


def completed(libraries: OutsideCode, member: Symbol, account: Account) -> Account:
    """The account of one of the project's members, with the uses whose receiver a library hands back."""
    kin = language_in(member.file).kin
    if member.kind not in ("method", "field") or (not libraries.with_packages(kin, bool) and not libraries.failure):
        return account
    listed = {(each.file, each.start) for each in account.references}
    doubtful = [
        each
        for each in account.leftovers
        if each.doubt in ("outside", "unresolved")
        and language_in(each.file).kin == kin
        and (each.file, each.start) not in listed
    ]
    found = [each for each in coming_back(libraries, doubtful, kin) if member in each.targets]
    if doubtful and libraries.failure:
        return account._replace(unread={**account.unread, PACKAGES: "no worker answered"})
    bound = {(each.file, each.start) for each in found}
    explained = frozenset(each for each in doubtful if (each.file, each.start) in bound)
    return account._replace(
        references=in_order([*account.references, *found]) if found else account.references,
        explained={tally: places | explained for tally, places in account.explained.items()},
    )


def calls_coming_back(libraries: OutsideCode, place: File | Symbol) -> list[Reference]:
    """Its calls of the project's own methods whose receiver a library hands back."""
    file = place if isinstance(place, File) else place.file
    syntax, defining = syntax_of(file), libraries.view.defining
    doubtful = [
        Leftover(file, call.span[0], name, "outside")
        for call in calls_within(place)
        if defining[name := syntax.text(call.span)] and not symbols_of(libraries.own.calls.callee(file, call))
    ]
    return coming_back(libraries, doubtful, language_in(file).kin)


def _span_of(place: Reference | Leftover) -> Span:
    return place.start, place.start + len(place.name.encode())
