"""Reads GraphQL's types and operations, in files of their own or in the strings of any language.

Such a string often has holes, and may be broken while it is edited. So this skips what it does not know, where a
parser would stop.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.model.parsed.syntax import Syntax
from symhive.model.registry import language_of
from symhive.snapshot.content import Content

LANGUAGE = "graphql"

_ARGUMENTS = rb'''\((?:[^()"]|"""(?:[^"]|"(?!""))*+"""|"[^"\n]*"|\([^()]*\))*+\)'''
_OPERATION = re.compile(
    rb"\b(?:(query|mutation|subscription)\b\s*+\w*+\s*+(?:%b)?|fragment\s+\w+\s+on\s+(\w+))[\s@\w]*\{" % _ARGUMENTS
    + rb"|\b(?:gql|graphql)\(?[`\"']+\s*\{"
)
_TYPE = re.compile(rb"\b(?:type|interface)\s+(\w+)(?:[\w\s&@,]|%b)*+\{|\bschema\s*\{" % _ARGUMENTS)
_STARTS_TEXT = re.compile(rb"""(?:\A|["'`}]|\\n|#graphql)\s*(?:extend\s+)?\Z""")
_TOKEN = re.compile(
    rb'''[$#]\{[^{}]*\}|\#.*|"""[\s\S]*?"""|"[^"\n]*"|%b|@\w+|\\\w''' % _ARGUMENTS
    + rb"|\.\.\.\s*(?:on\s+(?P<on>\w+)|\w*)|(?P<name>[A-Za-z_]\w*)(?P<colon>\s*:)?|(?P<mark>[{}:`])"
)


class Selection(NamedTuple):
    holder: str  # the type from which the path starts
    path: tuple[str, ...]  # of fields, down to this one
    start: int


class Field(NamedTuple):
    holder: str  # empty for the schema's roots
    name: str
    result: str
    start: int


def selections_in(content: Content) -> list[Selection]:
    source = content.source
    if not re.search(rb"query|mutation|subscription|fragment|gql|graphql", source):
        return []
    found: list[Selection] = []
    for head in _heads(content, _OPERATION):
        holder = head[2].decode() if head[2] else (head[1] or b"query").decode().capitalize()
        if not found or head.start() > found[-1].start:
            found += _selected(source, head.end(), Selection(holder, (), 0))
    return found


def _selected(source: bytes, start: int, root: Selection) -> Iterator[Selection]:
    around, last = [root], root
    for token in _TOKEN.finditer(source, start):
        if token["name"] and not token["colon"]:
            yield (last := Selection(around[-1].holder, (*around[-1].path, token["name"].decode()), token.start()))
        elif token[0].startswith(b"..."):
            last = Selection(token["on"].decode(), (), 0) if token["on"] else around[-1]
        elif token["mark"] == b"{":
            around.append(last)
        elif token["mark"] == b"}":
            around.pop()
        if not around or token["mark"] == b"`":
            return


def fields_in(content: Content) -> list[Field]:
    return [each for head in _heads(content, _TYPE) for each in _fields(content.source, head)]


def _fields(source: bytes, head: re.Match[bytes]) -> Iterator[Field]:
    name, is_typed = None, False
    for token in _TOKEN.finditer(source, head.end()):
        if token["mark"] in (b"}", b"`"):
            return
        if token["name"] and name and is_typed:
            yield Field((head[1] or b"").decode(), name["name"].decode(), token["name"].decode(), name.start())
            name, is_typed = None, False
        elif token["name"]:
            name, is_typed = token, bool(token["colon"])
        elif token["mark"] == b":":
            is_typed = True


def _heads(content: Content, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
    """The matches that open a block of GraphQL. In code, that is only at the start of a string or of a line in one."""
    source, is_code = content.source, language_of(content.language).is_code
    for head in pattern.finditer(source) if is_code or content.language == LANGUAGE else ():
        before = source[source.rfind(b"\n", 0, head.start()) + 1 : head.start()]
        if not is_code:
            yield from () if b"#" in before else (head,)
        elif head[0].startswith(b"g") or _STARTS_TEXT.search(before):
            syntax = content.derived(Syntax)
            if (prose := syntax.prose.covering(head.end() - 1)) and prose not in syntax.comments:
                yield head
