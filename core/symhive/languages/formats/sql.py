"""What `CREATE` statements define, with the columns of tables. That is all that the dialects have in common."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symhive.model.language import ScannedDefinition
from symhive.model.shard import Kind

_KINDS: dict[bytes, Kind] = {
    b"table": "class", b"view": "class", b"type": "type", b"domain": "type",
    b"function": "function", b"procedure": "function", b"proc": "function", b"trigger": "function",
    b"schema": "module", b"index": "key", b"sequence": "key", b"policy": "key",
}  # fmt: skip
_PROSE = rb"""--.*+ | /\*(?s:.*?)(?:\*/|\Z) | '(?:[^'\\]++|\\'(?![,);\s])|\\\\?)*+'
    | \b(?:as|do)\s*+(?P<quote>\$\w*+\$)(?s:.*?)(?:(?P=quote)|\Z)"""
_NAME = rb"""(?:[\w\x80-\xff][\w$\x80-\xff]*+ | "[^"\n]++" | `[^`\n]++` | \[[^\[\]\n]++\])"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.MULTILINE
_CREATE = re.compile(
    rb"""(?=[-/'acd]) (?: %b | \bcreate\s++
    (?: (?:or|replace|alter|temp|temporary|global|local|unlogged|foreign|external|virtual|materialized
         |recursive|unique|clustered|nonclustered|fulltext|constraint|force
         |sql|security|invoker|\w++\s*=\s*\S++|definer) \s++ )*+
    (?P<what>%b) \s++ (?:(?:non)?concurrently\s++)?+ (?:if\s+not\s+exists\s++)?+ (?!on\s)
    (?:%b\.)*+ (?P<name>%b) )"""
    % (_PROSE, b"|".join(_KINDS), _NAME, _NAME),
    _FLAGS,
)
_STRUCTURE = re.compile(
    rb"""%b | (?P<ends>; | ^(?:go|/|delimiter\b.*)[ \t\r]*+$) | (?P<opens>\( | \b(?:begin|case)\b)
    | (?P<closes>\) | \bend\b(?!\s+(?:if|loop|while|repeat)\b)(?:\s+case\b)?) | (?P<comma>,) | %b"""
    % (_PROSE, _NAME),
    _FLAGS,
)
_COLUMN = re.compile(
    rb"""(?:\s++ | --.*+ | /\*(?s:.*?)\*/)*+
    (?! (?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b
      | (?:key|index)\s*(?:%b\s*)?\((?!\d) )
    (?P<name>%b)"""
    % (_NAME, _NAME),
    _FLAGS,
)
_BODY = re.compile(rb"(?i)\s(?:as|is|begin)\b|\Z")


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    heads = [each for each in _CREATE.finditer(source) if each["name"]]
    limits = [each.start() for each in heads[1:]] + [len(source)]
    for head, limit in zip(heads, limits, strict=False):
        what, start = head["what"].lower(), head.start()
        end, items = _extent(source, head.end(), limit)
        body_start = next(_BODY.finditer(source, head.end(), end)).start()
        if what == b"table" and items and items[0][0] < body_start:
            body_start = items[0][0] - 1
            yield from filter(None, (_column(source, *item) for item in items))
        yield _entry(head, _KINDS[what], start, body_start, end)


def _extent(source: bytes, at: int, limit: int) -> tuple[int, list[tuple[int, int]]]:
    """Where the statement ends, and the items of its first bracketed list."""
    depth, end = 0, at
    edges: list[int] = []
    in_first_list = False
    for token in _STRUCTURE.finditer(source, at, limit):
        role = token.lastgroup
        if role == "ends" and (depth <= 0 or token[0] != b";"):
            end = token.end() if token[0] == b";" else end
            break
        end = end if token[0].startswith((b"--", b"/*")) else token.end()
        depth += (role == "opens") - (role == "closes")
        if (not edges and token[0] == b"(") or (in_first_list and (depth == 0 or (depth, role) == (1, "comma"))):
            edges.append(token.end())
            in_first_list = depth > 0
    return end, [(start, after - 1) for start, after in pairwise(edges)]


def _column(source: bytes, start: int, end: int) -> ScannedDefinition | None:
    column = _COLUMN.match(source, start, end)
    if column is None:
        return None
    end = start + len(source[start:end].rstrip())
    return _entry(column, "field", column.start("name"), end, end)


def _entry(head: re.Match[bytes], kind: Kind, start: int, body_start: int, end: int) -> ScannedDefinition:
    name = head["name"].strip(b'"`[]')
    return ScannedDefinition(name, kind, start, head.start("name") + (name != head["name"]), body_start, end)
