"""Rules, variables, mixins and functions of CSS and SCSS. The grammars reject `!default` and newer CSS."""

import re
from collections.abc import Iterator

from symhive.model.language import ScannedDefinition
from symhive.model.shard import Kind

_GAP = rb"(?:\s++|/\*(?s:.*?)(?:\*/|\Z)|//.*+|\xef\xbb\xbf)*+"
_STATEMENT = re.compile(
    _GAP
    + rb"""(?P<head>(?:
        [^{};"'/\#u\\]++ | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | /\*(?s:.*?)(?:\*/|\Z) | //.*+
        | \#\{[^{}]*+\} | url\([^()"']*+\) | \\. | [^{};]
    )*+)(?P<mark>[{};]|\Z)""",
    re.VERBOSE,
)
_VARIABLE = re.compile(rb"(?:--|\$)[\w\x80-\xff-]++(?=\s*:)")
_NAMED_RULE = re.compile(rb"@(mixin|function|(?:-\w+-)?keyframes|property)\s+([\w-]+)")
_CONTROL = re.compile(rb"@(?:if|else|each|for|while|include)\b|(?:from|to|[\d.]+%)\s*(?:,|$)|[\w-]+:\s*$")
_KINDS: dict[bytes, Kind] = {b"mixin": "macro", b"function": "function", b"property": "variable"}


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    blocks: list[re.Match[bytes]] = []
    for statement in _STATEMENT.finditer(source):
        head, mark = statement.group("head", "mark")
        if mark == b"{":
            blocks.append(statement)
            continue
        # A `$variable` inside a block is local to it.
        if (name := _VARIABLE.match(head)) and not (blocks and head.startswith(b"$")):
            start = statement.start("head")
            end = statement.end() if mark == b";" else start + len(head.rstrip())
            yield ScannedDefinition(name[0], "variable", start, start, end, end)
        if mark == b"}" and blocks:
            yield from _rule(blocks.pop(), statement.end())
    for unclosed in blocks:
        yield from _rule(unclosed, len(source))


def _rule(opener: re.Match[bytes], end: int) -> Iterator[ScannedDefinition]:
    head, (start, body_start) = opener["head"], opener.span("head")
    if named := _NAMED_RULE.match(head):
        yield ScannedDefinition(named[2], _KINDS.get(named[1], "key"), start, start + named.start(2), body_start, end)
    elif not _CONTROL.match(head):
        yield ScannedDefinition(head, "key", start, start, body_start, end)
