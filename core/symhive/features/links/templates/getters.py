"""The convention by which reading `name` calls `getName`."""

import re

_GETTER = re.compile(r"(?:get|is|has)([A-Z])(\w*)")


def getters_of(name: str) -> tuple[str, ...]:
    return tuple(f"{prefix}{name[:1].upper()}{name[1:]}" for prefix in ("get", "is", "has"))


def read_as(name: str) -> tuple[str, ...]:
    """`getURL` is read as `URL`, and `getName` as `name`."""
    getter = _GETTER.fullmatch(name)
    return (name, getter[1].lower() + getter[2], getter[1] + getter[2]) if getter else (name,)
