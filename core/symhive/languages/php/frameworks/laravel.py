"""Laravel's facades, which pass each call on to a service, and the user who is signed in."""

import re

from symhive.languages.declarations import called_name, library_bases, one_class
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import chain_start, receiver_end
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import UNKNOWN, Instance, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

_CLASS = rb"(?P<class>[\w\\]+)\s*::\s*class"
_ACCESSOR = re.compile(rb"""\breturn\s+(?:%b|["'](?P<key>[\w.-]+)["'])""" % _CLASS)
# After a key: `=> Billing::class`, `, Billing::class`, or a closure that starts by making one.
_BOUND = rb"""["']%b["']\s*(?:,|=>)\s*(?:%b|(?:static\s+)?f(?:n|unction)\b[^;]*?\bnew\s+(?P<made>[\w\\]+))"""
_SEE = re.compile(rb"@see\s+([\w\\]+)")
_GUARD = re.compile(r"auth\(\)|\\?Auth|\$request|request\(\)")


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    if not isinstance(receiver, Named) or not any(each.name == "Facade" for each in library_bases(ask, receiver)):
        return None
    return ask.our_member(_service_of(ask, receiver.symbols[0]), name, want)


@remembered(UNKNOWN)
def _service_of(ask: Questions, facade: Symbol) -> Value:
    """The class that `getFacadeAccessor` names, itself or by a key that a provider binds."""
    for method in symbols_of(ask.our_member(Named((facade,)), "getFacadeAccessor", Want.CALL)):
        source = ask.watched_source(method.file)
        if returned := _ACCESSOR.search(source, method.definition.body_start, method.definition.end):
            if returned["class"]:
                return ask.written_type(method.file, returned.span("class"))
            if bound := [ask.written_type(*each) for each in _bindings(ask, returned["key"])]:
                return either(bound)
    seen = _SEE.search(facade.file.content.source, facade.definition.doc_start, facade.definition.doc_end)
    return doubted(ask.written_type(facade.file, seen.span(1))) if seen else UNKNOWN


def _bindings(ask: Questions, key: bytes) -> list[tuple[File, Span]]:
    binding = re.compile(_BOUND % (re.escape(key), _CLASS))
    providers = (ask.view.files[path] for path in sorted(ask.view.extending["ServiceProvider"]))
    return [
        (file, each.span("class" if each["class"] else "made"))
        for file in providers
        for each in binding.finditer(ask.watched_source(file))
    ]


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    """Settings choose the class of `auth()->user()`, and nearly always choose `User`."""
    syntax = syntax_of(file)
    if (
        isinstance(callee, Named)
        or called_name(file, call) != "user"
        or not (end := receiver_end(syntax, call.span[0]))
    ):
        return None
    if not _GUARD.fullmatch(syntax.text((max(chain_start(syntax, end), 0), end))):
        return None
    users = (each for each in ask.view.named("User") if each.kind == "class" and each.file.content.language == "php")
    return doubted(one_class(each for each in users if library_bases(ask, Instance(each))))


LARAVEL = Framework(member=member, result=result)
