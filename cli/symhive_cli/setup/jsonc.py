"""Sets and removes one member of a JSON document with comments, and leaves every other byte as it is."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from symhive.base import jsonc

_SEPARATORS = re.compile(r"[\s,:]*")
_LINE_COMMENT = re.compile(r"[ \t]*//[^\r\n]*")
_read = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    start: int
    value_start: int
    end: int


def with_member(text: str, path: Sequence[str], value: object) -> str:
    plain = jsonc.plain(text)
    opening = plain.index("{")
    for depth, name in enumerate(path):
        members = _members(plain, opening)
        found = members.get(name)
        if found is None or depth == len(path) - 1:
            break
        opening = found.value_start
    for inner in reversed(path[depth + 1 :]):
        value = {inner: value}
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = indented[1] if (indented := re.search(r'\n([ \t]+)"', plain)) else "  "
    margin = newline + unit * (depth + 1)
    written = json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", margin)
    if found:
        return text[: found.value_start] + written + text[found.end :]
    # It is added as the first member, so no other line needs a comma. A comment on the brace's line stays there.
    at = _end_of(_LINE_COMMENT, text, opening + 1)
    closing = newline + unit * depth if text[at] == "}" else ""
    return f'{text[:at]}{margin}"{name}": {written}{"," if members else closing}{text[at:]}'


def without_member(text: str, path: Sequence[str]) -> str:
    """Removes the member at `path`, which must exist. Objects left empty go too, unless they hold a comment."""
    plain = jsonc.plain(text)
    heading = opening = plain.index("{")
    for name in path[:-1]:
        heading, opening, _ = _members(plain, opening)[name]
    members = _members(plain, opening)
    member, code = members[path[-1]], jsonc.without_comments(text)
    start = len(text[: member.start].rstrip())
    rest = text[member.end :]
    if comma := re.match(r"\s*,", code[member.end :]):
        rest = rest[: comma.end() - 1] + rest[comma.end() :]
    if text[start - 1] != code[start - 1] and not rest.lstrip(" \t").startswith(("\r", "\n")):
        start = member.start  # the line break ends a comment
    before = text[:start]
    if not comma and "," in code[opening : member.start]:
        previous_comma = code.rindex(",", 0, member.start)
        before = before[:previous_comma] + before[previous_comma + 1 :]
    if start > opening + 1 or text[heading:start] != code[heading:start] or not rest.lstrip().startswith("}"):
        return before + rest
    emptied = before + rest.lstrip()
    return without_member(emptied, path[:-1]) if len(path) > 1 else emptied


def _members(plain: str, opening: int) -> dict[str, _Member]:
    members, end = {}, opening + 1
    while plain[start := _end_of(_SEPARATORS, plain, end)] != "}":
        name, name_end = _read(plain, start)
        value_start = _end_of(_SEPARATORS, plain, name_end)
        _, end = _read(plain, value_start)
        members[name] = _Member(start, value_start, end)
    return members


def _end_of(pattern: re.Pattern[str], text: str, offset: int) -> int:
    found = pattern.match(text, offset)
    return found.end() if found else offset
