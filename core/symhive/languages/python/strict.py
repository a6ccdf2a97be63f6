"""Checks Python with Python's own parser, since the grammar forgives wrong indentation and much else.

The project's Python may be newer than ours, and our parser stops at the first thing that it does not know. So newer
syntax is rewritten as older syntax first, each line keeping its number, and the rest of the file is still checked.
"""

import ast
import re
import warnings

from symhive.base.text import decode
from symhive.model.language import Parse
from symhive.model.shard import SyntaxProblem

_BRACKETS = rb"\[(?:[^\[\]]|\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\])++\]"
_TYPE_PARAMETERS = re.compile(
    rb"^([ \t]*(?:(?:async +)?def|class|type) +[\w\x80-\xff]+ *)(%b)(?= *[(:=])" % _BRACKETS, re.MULTILINE
)
_TYPE_ALIAS = re.compile(rb"((?:^|[:;])[ \t]*type) (?=[\w\x80-\xff]+[\s\\]*=)", re.MULTILINE)
_TEMPLATE_PREFIX = re.compile(rb"""\b([rR]?)[tT](?=[rR]?["'])""")
_SEVERAL_EXCEPTIONS = re.compile(rb"^[ \t]*except\*? +[\w.]+(?: *, *[\w.]+)+ *:", re.MULTILINE)
_LAZY_IMPORT = re.compile(rb"^([ \t]*)lazy (import|from)\b", re.MULTILINE)
_FORMATTED = re.compile(rb"""\b[rR]?[fF][rR]?["']""")


def in_older_syntax(source: bytes) -> bytes:
    source = _TYPE_PARAMETERS.sub(lambda found: found[1] + _blank(found[2]), source)
    source = _TYPE_ALIAS.sub(rb"\1_", source)
    source = _TEMPLATE_PREFIX.sub(rb"\1f", source)
    source = _SEVERAL_EXCEPTIONS.sub(lambda found: found[0].replace(b",", b"|"), source)
    return _LAZY_IMPORT.sub(rb"\1\2     ", source)


def check(path: str, source: bytes, parse: Parse) -> SyntaxProblem | None:
    return _first_problem(source) and _first_problem(_without_formatting(in_older_syntax(source), parse))


def _first_problem(source: bytes) -> SyntaxProblem | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(decode(source))
    except SyntaxError as error:
        return SyntaxProblem(error.lineno or 1, max(error.offset or 1, 1), error.msg)
    return None


def _without_formatting(source: bytes, parse: Parse) -> bytes:
    """Since 3.12 an f-string may hold its own quotes and line breaks, so only the grammar knows where one ends."""
    root, parts, done = parse(source).root_node, [], 0
    for opening in _FORMATTED.finditer(source):
        node = root.descendant_for_byte_range(*opening.span())
        string = node.parent if node and node.type == "string_start" else None
        if string and string.type == "string" and string.start_byte >= done and not string.has_error:
            parts += [
                source[done : string.start_byte],
                b'"%b"' % _blank(source[string.byte_range[0] + 2 : string.end_byte]),
            ]
            done = string.end_byte
    return b"".join([*parts, source[done:]])


def _blank(text: bytes) -> bytes:
    """Spaces, with each line continued on the next."""
    return b"\\\n".join(b" " * len(decode(line)) for line in text.split(b"\n"))
