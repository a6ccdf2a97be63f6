"""Perl's own rules: what a package imports, and the customs by which it is a class."""

import re

from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_AROUND_MARKS = re.compile(rb"\s*(->|[()\[\]{}])\s*")
_ON_FIRST_ARGUMENT = re.compile(rb"(?:\bshift(?:\(\))?|\$_\[0\])->\Z")
_ON_HASH_KEY = re.compile(rb"\$self->\{['\"]?(\w+)['\"]?\}->\Z")
_ON_PACKAGE_VARIABLE = re.compile(rb"\$\w*::[\w:]+->\Z")
_ATTRIBUTE_CLASS = re.compile(
    rb"""(?:\b(?:isa|does)\s*=>\s*(?:\w+Of\s?\[\s?)?['"]|\bsub\s*\{\s*(?=[\w:]+\s*->\s*new\b))([\w:]+)"""
)
_EXPORT_LIST = re.compile(rb"[@%]EXPORT(_OK|_TAGS)?\b[^;]*")
_TAG = re.compile(rb"(?<![\w:]):\w")
_AFTER_NEW = re.compile(rb"\bnew +([\w:]+)\Z")  # `new Thing(1)`


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if "construct" in call.settings:
        return ask.denoted(file, call.span, Want.TYPE)
    receiver = _receiver(ask, file, call)
    if receiver is None:
        return _function(ask, file, name, call.span[0])
    return ask.nearest_to(file, ask.member(receiver, name, Want.CALL))


def special_spellings(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """In `A::B->new` the call is named `B`."""
    return {symbol.name.rpartition("::")[2]: None}


def _receiver(ask: Questions, file: File, call: Fact) -> Value | None:
    source, at = syntax_of(file).code, call.span[0]
    before = _AROUND_MARKS.sub(rb"\1", source[max(at - NEARBY_BYTES, 0) : at])
    if before.endswith(b"->SUPER::"):
        return ask.lookup(file, "SUPER", at, Want.VALUE)
    if _ON_FIRST_ARGUMENT.search(before):
        function = next((each for each in scopes_of(file).at(at).outwards() if each.is_function), None)
        is_first = function and function.index >= 0 and source.count(b"shift", function.start, at) <= 1
        return ask.this(file, at) if is_first else UNKNOWN
    if key := _ON_HASH_KEY.search(before):
        given = re.search(rb"\b%b['\"]?\s*(?:\}\s*[|/]*=|=>)\s*([A-Z][\w:]*)\s*->\s*new\b" % key[1], source)
        return ask.written_type(file, given and given.span(1))
    if _ON_PACKAGE_VARIABLE.search(before):
        return UNKNOWN
    receiver = ask.receiver(file, call)
    return UNKNOWN if receiver == Foreign("string") else receiver  # the name of any class


def _function(ask: Questions, file: File, name: str, at: int) -> Value:
    """A bare name is the package's own sub, or one that it imports. It is never inherited."""
    if not ask.view.defining[name]:
        return Foreign(name)
    own = ask.this(file, at)
    is_packaged = isinstance(own, Instance) and own.symbol.name != "main"
    found = list(ask.own_members(own.symbol, name)) if isinstance(own, Instance) else []
    found = [each for each in found if is_packaged or each.file is file]
    found = found or _imported(ask, file, name)
    if not found:
        included = ask.included(file.path)
        found = [each for each in ask.view.named(name) if not each.parent and each.path in included]
    return ask.nearest_to(file, Named(tuple(found))) if found else Foreign(name, sure=False)


def _imported(ask: Questions, file: File, name: str) -> list[Symbol]:
    imports = list(enumerate(syntax_of(file).imports))
    if named := [index for index, each in imports if each.alias == name]:
        return symbols_of(ask.imported(file, named[0], Want.CALL))
    return [
        member
        for index, each in imports
        if not each.name
        for package in symbols_of(ask.imported(file, index, Want.TYPE))
        for member in ask.own_members(package, name)
        if _is_exported(member, package, _TAG.search(file.content.source, each.start, each.end) is not None)
    ]


def _is_exported(function: Symbol, package: Symbol, by_tag: bool) -> bool:
    """Whether a package exports a function by default, or under a tag such as `:all`."""
    lists = (found[0] for found in _EXPORT_LIST.finditer(package.source) if by_tag or not found[1])
    return any(function.name.encode() in re.findall(rb"\w+", each) for each in lists)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if "construct" in call.settings:
        return ask.callee(file, call)
    if name == "bless":
        return ask.this(file, call.span[0])
    if name[0].isupper() and (
        named := _AFTER_NEW.search(file.content.source, max(call.span[0] - NEARBY_BYTES, 0), call.span[1])
    ):
        return ask.written_type(file, named.span(1))
    if name in ("new", "instance") and (receiver := _receiver(ask, file, call)):
        if isinstance(receiver, Named):
            return Instance(receiver.symbols[0])
        return receiver if isinstance(receiver, Instance | Foreign) else None
    for method in symbols_of(ask.callee(file, call)):
        if method.kind in CALLABLE_KINDS and "accessor" in method.definition.tags:
            definition = method.definition
            held = _ATTRIBUTE_CLASS.search(syntax_of(method.file).code, definition.start, definition.end)
            return ask.written_type(method.file, held and held.span(1))
    return None
