"""Getters and setters that no source spells out: Lombok's for a field, and Kotlin's for a property."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.resolve.values import UNKNOWN, Named, Value, Want, symbols_of

if TYPE_CHECKING:
    from symhive.model.facts import Fact
    from symhive.resolve.resolver import Resolver
    from symhive.snapshot.symbol import File, Symbol

_PREFIXES = ("get", "is", "set", "with")
_ACCESSOR = re.compile(rf"(?:{'|'.join(_PREFIXES)})([A-Z]\w*)")
_FLAG = re.compile(r"^is(?=[A-Z])")  # `isPaid` has the accessors `isPaid` and `setPaid`


def accessor_names(symbol: Symbol, name: str) -> list[str]:
    if not _has_accessors(symbol):
        return []
    stem = _FLAG.sub("", name)
    return [prefix + stem[:1].upper() + stem[1:] for prefix in _PREFIXES]


def property_name(accessor: str) -> str:
    """`couponCode` for `getCouponCode`. Empty for a name that is no accessor's."""
    stem = found[1] if (found := _ACCESSOR.fullmatch(accessor)) else ""
    return stem[:1].lower() + stem[1:]


def accessed_field(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """The field behind a call of an accessor, unless a method of that name is written out."""
    name = property_name(resolver.syntax_of(file).text(call.span))
    if not name or not any(map(_has_accessors, resolver.view.named(name))):
        return None
    if symbols_of(resolver.expressions.denoted(file, call.span, Want.CALL)):
        return None
    holder = resolver.calls.receiver(file, call) or resolver.names.own(file, call.span[0], as_type=False)
    field = resolver.members.find(holder, name, Want.VALUE)
    return field if isinstance(field, Named) and all(map(_has_accessors, field.symbols)) else None


def accessor_result(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A getter gives what its field holds. What a setter gives depends on Lombok's settings."""
    if (field := accessed_field(resolver, file, call)) is None:
        return None
    return UNKNOWN if resolver.calls.arguments(file, call) else resolver.variables.settle(field)


def _has_accessors(symbol: Symbol) -> bool:
    content = symbol.file.content
    return symbol.kind == "field" and (content.language == "kotlin" or b"lombok" in content.source)
