"""Getters and setters that no source spells out: Lombok's for a field, and Kotlin's or Groovy's for a property."""

import re

from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Named, Value, Want, symbols_of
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


def accessed_field(ask: Questions, file: File, call: Fact) -> Value | None:
    """The field behind a call of an accessor, unless a method of that name is written out."""
    name = property_name(syntax_of(file).text(call.span))
    if not name or not any(map(_has_accessors, ask.view.named(name))):
        return None
    if symbols_of(ask.denoted(file, call.span, Want.CALL)):
        return None
    holder = ask.receiver(file, call) or ask.this(file, call.span[0], as_type=False)
    field = ask.member(holder, name, Want.VALUE)
    return field if isinstance(field, Named) and all(map(_has_accessors, field.symbols)) else None


def accessor_result(ask: Questions, file: File, call: Fact) -> Value | None:
    """A getter gives what its field holds. What a setter gives depends on Lombok's settings."""
    if (field := accessed_field(ask, file, call)) is None:
        return None
    return UNKNOWN if ask.arguments(file, call) else ask.settle(field)


def _has_accessors(symbol: Symbol) -> bool:
    content = symbol.file.content
    return symbol.kind == "field" and (content.language in ("kotlin", "groovy") or b"lombok" in content.source)
