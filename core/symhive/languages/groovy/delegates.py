"""What a call without a receiver means inside a closure.

Whoever runs a closure may give it a delegate, whose methods the closure calls by their bare names. That is how Gradle,
Jenkins and most other DSLs work. The delegate is known only after `with`, or where `@DelegatesTo` declares it. Under
any other, a method of the class around the closure is no longer certain, and a name that nothing declares may be ours.
"""

import re
from collections.abc import Iterator

from symhive.languages.java.accessors import accessed_field
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.resolve.files import header_of, language_in, scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import OPAQUE, UNKNOWN, Foreign, Named, Value, Want, doubted, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File

# These hand each element to their closure, and leave its delegate alone.
ITERATING = words("each eachWithIndex collect collectMany collectEntries find findAll any every count sort groupBy")

_DELEGATES_TO = re.compile(rb"@DelegatesTo\(\s*(?:[^)]*\bvalue\s*=\s*)?([A-Z]\w*)")
_THREE_WORDS = re.compile(r"[a-z]+[A-Z]\w*?[a-z][A-Z]")


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if "construct" in call.settings or not ask.view.defining[name] or ask.receiver(file, call) is not None:
        return accessed_field(ask, file, call)
    own = ask.denoted(file, call.span, Want.CALL)
    if not (isinstance(own, Foreign) or any(each.kind == "method" for each in symbols_of(own))):
        return None
    for delegate in _delegates(ask, file, call.span[0]):
        if delegate is UNKNOWN:
            return doubted(own) if symbols_of(own) else _guessed(ask, file, name)
        if found := ask.our_member(delegate, name, Want.CALL):
            return doubted(found) if symbols_of(own) and own != found else found
    is_script = file.symbol_at(call.span[0]) is None  # whose base class its host chooses
    return OPAQUE if is_script and isinstance(own, Foreign) else None


def _delegates(ask: Questions, file: File, at: int) -> Iterator[Value]:
    """Those of the closures around a place, from the inside out."""
    for scope in scopes_of(file).at(at).outwards():
        if not (scope.fact and scope.is_function):
            continue
        taker = ask.call_taking(file, scope.fact.span)
        name = syntax_of(file).text(taker.span) if taker else ""
        if taker and name in ("with", "tap"):
            yield ask.receiver(file, taker) or UNKNOWN
        elif name not in ITERATING:
            yield _declared(ask, ask.callee(file, taker)) if taker else UNKNOWN


def _declared(ask: Questions, callee: Value) -> Value:
    for function in symbols_of(callee)[:1]:
        listed = header_of(function).arguments
        if found := listed and _DELEGATES_TO.search(syntax_of(function.file).code, *listed):
            delegate = ask.written_type(function.file, found.span(1))
            return delegate if callee.sure else doubted(delegate)
    return UNKNOWN


def _guessed(ask: Questions, file: File, name: str) -> Value:
    """The only method of a name that is too long to be a library's as well."""
    methods = tuple(
        each
        for each in ask.view.named(name)
        if each.kind == "method" and language_in(each.file).kin == language_in(file).kin and not is_test_path(each.path)
    )
    is_evident = len({each.parent for each in methods}) == 1 and _THREE_WORDS.match(name)
    return Named(methods, sure=False) if is_evident else OPAQUE
