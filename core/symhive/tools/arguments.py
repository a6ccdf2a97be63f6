"""Reads a tool's arguments as agents and shells send them, and says what is wrong with those it cannot."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from symhive.base.errors import InvalidError

Schema = Mapping[str, Any]

MAX_NAME_LENGTH = 4096  # the longest path; it also bounds every argument that has no limit of its own
MAX_PROSE_LENGTH = 50_000
_PROSE = (
    "task",
    "focus",
    "query",
    "terms",
    "message",
    "description",
    "symptom",
    "question",
    "goal",
    "value",
    "context",
)
# Code and saved notes, which have limits of their own.
_UNBOUNDED = ("new_body", "content", "find", "replace", "edits", "plan", "decisions", "files", "progress", "scratchpad")
_FLAGS = {"yes": True, "on": True, "no": False, "off": False}
_FAULT = re.compile(r"(?P<cause>.*) - at `\$\.(?P<place>.*)`", re.DOTALL)


def is_given(value: Any, schema: Schema, *, required: bool, takes_zero: bool) -> bool:
    """Clients in strict mode must send every argument, and fill those that they do not need with null, "" or 0."""
    if value is None or (value == "" and not required):
        return False
    if schema.get("type") == "integer" and not (required or takes_zero) and str(value).strip() in ("0", "0.0"):
        return False
    is_blank = isinstance(value, str) and not value.strip()
    return not (is_blank and (schema.get("type") in ("integer", "boolean") or _choices(schema)))


def takes_zero(field: msgspec.inspect.Field) -> bool:
    """Whether 0 is a value of its own, as it is for lines of context. Where `None` is allowed, 0 stands for that."""
    return isinstance(field.type, msgspec.inspect.IntType) and (field.type.ge or 0) <= 0


def check_length(name: str, value: Any, limit: int | None = None) -> None:
    """Refuses a huge value early, since it would fail in git or the file system, or be slow to match."""
    limit = limit or (MAX_PROSE_LENGTH if name in _PROSE else MAX_NAME_LENGTH)
    if isinstance(value, str) and len(value) > limit and name not in _UNBOUNDED:
        raise InvalidError(f"{name} has {len(value):,} characters, and may have {limit:,}. Send a shorter one.")
    if isinstance(value, list | tuple):
        for item in value:
            check_length(name, item)
    elif isinstance(value, msgspec.Struct):
        for field, item in msgspec.structs.asdict(value).items():
            check_length(field, item)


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
    if isinstance(value, dict) and any("properties" in each for each in schema.get("anyOf", [schema])):
        return {name: each for name, each in value.items() if each is not None}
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
    """The choices that the schema allows for the value, or for each item of a list."""
    choices: list[str] = schema.get("items", schema).get("enum", [])
    return choices


def _stem(word: str) -> str:
    return re.sub(r"[\W_]|s$", "", word)
