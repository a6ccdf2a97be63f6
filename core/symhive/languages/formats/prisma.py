"""The blocks of a Prisma schema, with the fields of models and the values of enums."""

import re
from collections.abc import Iterator

from symhive.base.text import blanked
from symhive.model.language import ScannedDefinition
from symhive.model.shard import Kind

# The kind of each block, and that of its lines if they are listed.
_KINDS: dict[bytes, tuple[Kind, Kind | None]] = {
    b"model": ("class", "field"),
    b"view": ("class", "field"),
    b"type": ("type", "field"),
    b"enum": ("enum", "constant"),
    b"datasource": ("key", None),
    b"generator": ("key", None),
}
_NAME = rb"[A-Za-z\x80-\xff][\w\x80-\xff]*+"
_HEAD = re.compile(
    rb"(?:^|(?<=^\xef\xbb\xbf))[ \t]*+(?P<what>%b)[ \t]++(?P<name>%b)\s*+\{" % (b"|".join(_KINDS), _NAME), re.MULTILINE
)
_LINE = re.compile(rb"""^[ \t]*+(?P<name>%b)(?:[ \t]*+(?:"[^"\n]*+"|[^\s/}]|/(?!/)))*+""" % _NAME, re.MULTILINE)
_BLOCK_COMMENT = re.compile(rb"""(?P<comment>/\*(?s:.*?)(?:\*/|\Z))|"[^"\n]*+"|//.*+""")
_END = re.compile(rb"""(?P<end>\})|"[^"\n]*+"|//.*+""")


def scan(source: bytes) -> Iterator[ScannedDefinition]:
    code = blanked(source, (each.span() for each in _BLOCK_COMMENT.finditer(source) if each["comment"]))
    heads = list(_HEAD.finditer(code))
    for head, limit in zip(heads, [*(each.start() for each in heads[1:]), len(code)], strict=False):
        closers = (each.end() for each in _END.finditer(code, head.end(), limit) if each["end"])
        end = next(closers, None) or head.end() + len(code[head.end() : limit].rstrip())
        kind, kind_of_lines = _KINDS[head["what"]]
        yield ScannedDefinition(head["name"], kind, head.start("what"), head.start("name"), head.end() - 1, end)
        if kind_of_lines:
            for line in _LINE.finditer(code, head.end(), end):
                start = line.start("name")
                yield ScannedDefinition(line["name"], kind_of_lines, start, start, line.end(), line.end())
