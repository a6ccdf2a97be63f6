"""Reads a tool's arguments as agents and shells send them, and says what is wrong with those it cannot."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

Schema = Mapping[str, Any]

_FLAGS = {"yes": True, "on": True, "no": False, "off": False}
_FAULT = re.compile(r"(?P<cause>.*) - at `\$\.(?P<place>.*)`", re.DOTALL)


def is_given(value: Any, schema: Schema) -> bool:
    """Agents fill an argument that they do not need with null or "". Only as free text is "" a value."""
    is_blank = isinstance(value, str) and not value.strip()
    return value is not None and not (is_blank and (schema.get("type") in ("integer", "boolean") or _choices(schema)))


def leniently(value: Any, schema: Schema) -> Any:
    """Takes JSON inside a string, one item for a list, a number for text, and `yes` for true."""
    kind = schema.get("type")
    kinds = {each.get("type") for each in schema.get("anyOf", [schema])}
    if kinds & {"array", "object"} and isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(msgspec.DecodeError, RecursionError):
            value = msgspec.json.decode(value)
    if kind == "array" and isinstance(value, str) and _choices(schema):
        value = value.split(",")
    if kind == "array" or ("array" in kinds and isinstance(value, str)):
        items = value if isinstance(value, list) else [value]
        return [leniently(each, schema.get("items") or {}) for each in items]
    if not isinstance(value, str):
        return str(value) if kind == "string" and type(value) is int else value
    word = value.strip().lower()
    if kind in ("integer", "boolean"):
        return _FLAGS.get(word, word)
    return next((each for each in _choices(schema) if _stem(each) == _stem(word)), value)


def fault_in(error: msgspec.ValidationError, schemas: Mapping[str, Schema]) -> str:
    """Names the argument first, and then its choices if it has any."""
    if not (fault := _FAULT.fullmatch(str(error))):
        return f"{error}."
    choices = _choices(schemas.get(fault["place"].partition("[")[0], {}))
    advice = f" Use one of: {', '.join(choices)}." if choices else ""
    return f"{fault['place']} is wrong. {fault['cause']}.{advice}"


def _choices(schema: Schema) -> list[str]:
    """Of the value, or of each item of a list."""
    choices: list[str] = schema.get("items", schema).get("enum", [])
    return choices


def _stem(word: str) -> str:
    return re.sub(r"[\W_]|s$", "", word)
