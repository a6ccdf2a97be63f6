"""Perl's own rules: what a package imports, and the customs by which it is a class."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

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


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name = resolver.syntax_of(file).text(call.span)
    if "construct" in call.settings:
        return resolver.expressions.denoted(file, call.span, Want.TYPE)
    receiver = _receiver(resolver, file, call)
    if receiver is None:
        return _function(resolver, file, name, call.span[0])
    return resolver.linkage.nearest_to(file, resolver.members.find(receiver, name, Want.CALL))


def special_spellings(resolver: Resolver, symbol: Symbol) -> dict[str, set[str] | None]:
    """In `A::B->new` the call is named `B`."""
    return {symbol.name.rpartition("::")[2]: None}


def _receiver(resolver: Resolver, file: File, call: Fact) -> Value | None:
    source, at = resolver.syntax_of(file).code, call.span[0]
    before = _AROUND_MARKS.sub(rb"\1", source[max(at - NEARBY_BYTES, 0) : at])
    if before.endswith(b"->SUPER::"):
        return resolver.names.lookup(file, "SUPER", at, Want.VALUE)
    if _ON_FIRST_ARGUMENT.search(before):
        function = next((each for each in resolver.scopes_of(file).at(at).outwards() if each.is_function), None)
        is_first = function and function.index >= 0 and source.count(b"shift", function.start, at) <= 1
        return resolver.names.own(file, at) if is_first else UNKNOWN
    if key := _ON_HASH_KEY.search(before):
        given = re.search(rb"\b%b['\"]?\s*(?:\}\s*[|/]*=|=>)\s*([A-Z][\w:]*)\s*->\s*new\b" % key[1], source)
        return resolver.types.written(file, given and given.span(1))
    if _ON_PACKAGE_VARIABLE.search(before):
        return UNKNOWN
    receiver = resolver.calls.receiver(file, call)
    return UNKNOWN if receiver == Foreign("string") else receiver  # the name of any class


def _function(resolver: Resolver, file: File, name: str, at: int) -> Value:
    """A bare name is the package's own sub, or one that it imports. It is never inherited."""
    if not resolver.view.defining[name]:
        return Foreign(name)
    own = resolver.names.own(file, at)
    is_packaged = isinstance(own, Instance) and own.symbol.name != "main"
    found = list(resolver.members.own(own.symbol, name)) if isinstance(own, Instance) else []
    found = [each for each in found if is_packaged or each.file is file]
    found = found or _imported(resolver, file, name)
    if not found:
        included = resolver.linkage.included(file.path)
        found = [each for each in resolver.view.named(name) if not each.parent and each.path in included]
    return resolver.linkage.nearest_to(file, Named(tuple(found))) if found else Foreign(name, sure=False)


def _imported(resolver: Resolver, file: File, name: str) -> list[Symbol]:
    modules = resolver.modules
    imports = list(enumerate(modules.imports_in(file)))
    if named := [index for index, each in imports if each.alias == name]:
        return symbols_of(modules.imported(file, named[0], Want.CALL))
    return [
        member
        for index, each in imports
        if not each.name
        for package in symbols_of(modules.imported(file, index, Want.TYPE))
        for member in resolver.members.own(package, name)
        if _is_exported(member, package, _TAG.search(file.content.source, each.start, each.end) is not None)
    ]


def _is_exported(function: Symbol, package: Symbol, by_tag: bool) -> bool:
    """By default, or by a tag such as `:all`."""
    lists = (found[0] for found in _EXPORT_LIST.finditer(package.source) if by_tag or not found[1])
    return any(function.name.encode() in re.findall(rb"\w+", each) for each in lists)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name = resolver.syntax_of(file).text(call.span)
    if "construct" in call.settings:
        return resolver.calls.callee(file, call)
    if name == "bless":
        return resolver.names.own(file, call.span[0])
    if name[0].isupper() and (
        named := _AFTER_NEW.search(file.content.source, max(call.span[0] - NEARBY_BYTES, 0), call.span[1])
    ):
        return resolver.types.written(file, named.span(1))
    if name in ("new", "instance") and (receiver := _receiver(resolver, file, call)):
        if isinstance(receiver, Named):
            return Instance(receiver.symbols[0])
        return receiver if isinstance(receiver, Instance | Foreign) else None
    for method in symbols_of(resolver.calls.callee(file, call)):
        if method.kind in CALLABLE_KINDS and "accessor" in method.definition.tags:
            definition = method.definition
            held = _ATTRIBUTE_CLASS.search(resolver.syntax_of(method.file).code, definition.start, definition.end)
            return resolver.types.written(method.file, held and held.span(1))
    return None
