"""The project's uses of something of a library's."""

from collections.abc import Iterator, Sequence

from symhive.base.deadline import time_is_up
from symhive.libraries.meanings import meaning_at
from symhive.libraries.outside import Outside, OutsideCode
from symhive.model.identifiers import words_in
from symhive.resolve.account import Account, out_of_time
from symhive.resolve.accounting import in_order
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Confidence, Leftover, Reference
from symhive.resolve.values import Foreign, Value
from symhive.snapshot.symbol import File, fetched


def account_for(libraries: OutsideCode, wanted: Sequence[Outside]) -> Account:
    """`wanted` is one name at each of its versions, in each language. The places that may mean it are left over."""
    view, by_kin = libraries.view, {one.kin: [each for each in wanted if each.kin == one.kin] for one in wanted}
    names = [each.name.last for each in wanted if each.name] + [
        each.member or one.name for each in wanted for one in each.symbols
    ]
    names = [name for name in dict.fromkeys(names) if name and name != DEFAULT]
    modules = {each.name.module for each in wanted if each.name}
    found: dict[tuple[File, str], list[Reference | Leftover]] = {}
    skipped: list[str] = []
    for name in names:  # it grows, as files pass the name on under others
        for file in fetched(each for each in view.naming(name) if language_in(each).kin in by_kin):
            if time_is_up():
                skipped.append(file.path)
                continue
            for spelling in (each for each in _spellings(file, name, modules) if (file, each) not in found):
                found[file, spelling] = places = list(_places(libraries, by_kin[language_in(file).kin], file, spelling))
                if spelling not in names and any(isinstance(each, Reference) for each in places):
                    names.append(spelling)
    references = {
        (each.file, each.start): each for listed in found.values() for each in listed if isinstance(each, Reference)
    }
    leftovers = [each for listed in found.values() for each in listed if isinstance(each, Leftover)]
    return Account(in_order(references.values()), {**view.unread, **out_of_time(skipped)}, leftovers, {})


def _spellings(file: File, name: str, modules: set[str]) -> list[str]:
    """The name, and what the file imports it as."""
    imports = (each for each in syntax_of(file).imports if each.alias not in ("", "*"))
    return [
        name,
        *(each.alias for each in imports if each.name == name or (each.name == DEFAULT and each.module in modules)),
    ]


def _places(libraries: OutsideCode, wanted: Sequence[Outside], file: File, name: str) -> Iterator[Reference | Leftover]:
    source = file.content.source
    tails = [each.name.words[-2:] for each in wanted if each.name]
    is_member = any(each.name is None or each.name.is_member for each in wanted) or any(
        each[0][:1].isupper() for each in tails
    )
    # A function is reached through its module, so a file that does not name that has no hidden use of it.
    may_hold = is_member or any(word.encode() in source for each in tails for word in words_in(each[0])[-1:])
    for each in libraries.own.binder.accounted(file, name):
        span = each.start, each.start + len(each.name.encode())
        if each.usage == "text":
            if any(source.endswith(".".join(tail).encode(), 0, span[1]) for tail in tails if len(tail) == 2):
                yield each.left_over(each.doubt)
        elif each.confidence == "high":
            continue
        elif (found := libraries.at(file, span)) is None:
            if may_hold and not _is_builtin(meaning_at(libraries.own, file, span), wanted):
                yield each.left_over("unresolved")
        elif confidence := _likeness(found, wanted) or _by_package(libraries, found, wanted):
            yield Reference(file, each.start, name, each.usage, (), confidence)
        elif (may_hold and not (found.sure or found.symbols)) or _may_be(found, wanted):
            yield each.left_over("unresolved")


def _is_builtin(value: Value, wanted: Sequence[Outside]) -> bool:
    """What a library returned has no name, and what a `*` imported has no module. Neither is a builtin."""
    while isinstance(value, Foreign) and value.sure and value.subject:
        value = value.subject
    if not (isinstance(value, Foreign) and value.sure and value.name) or value.module:
        return False
    return not any(each.name and value.name in each.name.words[-2:] for each in wanted)


def _may_be(found: Outside, wanted: Sequence[Outside]) -> bool:
    """Without the source, `a.f` and `a.inner.f` may be one function."""
    unread = (each.name for each in wanted if each.name and not (each.symbols and found.symbols))
    words = found.name.words if found.name else ("",)
    return any((words[0], words[-1]) == (each.words[0], each.words[-1]) for each in unread)


def _likeness(found: Outside, wanted: Sequence[Outside]) -> Confidence | None:
    confidence: Confidence = "high" if found.sure else "medium"
    if any(symbol in each.symbols and each.member == found.member for each in wanted for symbol in found.symbols):
        return confidence
    names = [each.name for each in wanted if each.name and not (each.symbols and found.symbols)]
    if found.name and any(found.name.words == each.words for each in names):
        return confidence
    return "medium" if found.name and any(map(found.name.is_like, names)) else None


def _by_package(libraries: OutsideCode, found: Outside, wanted: Sequence[Outside]) -> Confidence | None:
    """For `PyJWT::decode` where it is not installed. Only the lock file ties that name to the module `jwt`."""
    for each in wanted:
        if each.symbols or not (each.name and found.name) or each.name.words[0] == found.name.words[0]:
            continue
        path, locked = each.name.path, libraries.locked(each)
        if path and found.name.words[-len(path) :] == path and locked and locked == libraries.locked(found):
            return "high" if found.sure and found.name.path == path else "medium"
    return None
