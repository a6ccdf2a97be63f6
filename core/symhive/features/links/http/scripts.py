"""The scripts inside a page, made into a file that reads like one with a shard.

No grammar runs on them, since a template engine's marks would confuse it. Patterns find their strings, comments, calls
and variables instead, which is all that a request needs. Every offset stays as it is in the page.
"""

import re

import msgspec

from symhive.base.text import blanked, compress
from symhive.features.links.http.pages import COMMENT, ENGINE_CODE
from symhive.features.links.http.reading import expression_from
from symhive.model.facts import Facts, Span, Table
from symhive.model.parsed.syntax import Syntax
from symhive.model.registry import language_of
from symhive.model.shard import Shard, pack
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File

_SCRIPT = re.compile(rb"(?is)<script\b[^>]*>(.*?)</script")
_PROSE = re.compile(rb"""(//[^\n]*|/\*.*?\*/)|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`""", re.DOTALL)
_TEXT_OF_TEMPLATE = re.compile(rb"\$\{[^{}]*\}|((?:[^$]|\$(?!\{))+)")
_CALL = re.compile(
    rb"(?<![\w$])(?<!function )(?!(?:if|for|while|switch|catch|function|return)\b)([A-Za-z_$][\w$]*)\s*\("
)
_VARIABLE = re.compile(rb"\b(?:const|let|var)\s+([\w$]+)\s*=")


def scripts_of(page: File) -> File | None:
    """`None` where it has none, or where its own grammar has read them."""
    source = page.content.source
    if b"<script" not in source or language_of(page.content.language).is_component:
        return None
    scripts = [
        each.span(1)
        for each in _SCRIPT.finditer(blanked(source, [each.span() for each in COMMENT.finditer(source)]))
        if each[1].strip()
    ]
    if not scripts:
        return None
    edges = [0, *(edge for span in scripts for edge in span), len(source)]
    code = ENGINE_CODE.sub(_as_hole, blanked(source, zip(edges[::2], edges[1::2], strict=True)))
    comments, strings = [], []
    for each in _PROSE.finditer(code):
        if each[1]:
            comments.append(each.span())
        elif each[4] is None:
            strings.append(each.span(each.lastindex or 0))
        else:
            strings += [text.span() for text in _TEXT_OF_TEMPLATE.finditer(code, *each.span(4)) if text[1]]
    tables = [_table("comment", span=comments), _table("string", span=[each for each in strings if each[0] < each[1]])]
    syntax = _content(code, tables).derived(Syntax)
    calls, variables = (
        [each for each in pattern.finditer(code) if not syntax.prose.covering(each.start())]
        for pattern in (_CALL, _VARIABLE)
    )
    ends = _parentheses(syntax)
    calls = [each for each in calls if each.end() - 1 in ends]
    arguments = [(each.end() - 1, ends[each.end() - 1]) for each in calls]
    tables.append(_table("call", span=[each.span(1) for each in calls], arguments=arguments))
    values = [expression_from(syntax, each.end()) for each in variables]
    tables.append(_table("local", span=[each.span(1) for each in variables], value=values))
    return File(page.path, _content(code, tables))


def _parentheses(syntax: Syntax) -> dict[int, int]:
    """Where each pair ends, by where it starts."""
    opened, ends = [], {}
    for mark in re.finditer(rb"[()]", syntax.code):
        if syntax.prose.covering(mark.start()):
            continue
        if mark[0] == b"(":
            opened.append(mark.start())
        elif opened:
            ends[opened.pop()] = mark.end()
    return ends


def _as_hole(code: re.Match[bytes]) -> bytes:
    """Of the same length. It keeps the last name, which may say what the hole holds."""
    size = len(code[0]) - 3
    return b"${%b}" % b"".join(re.findall(rb"\w+", code[0])[-1:])[:size].rjust(size, b"_")


def _table(form: str, **columns: list[Span]) -> Table:
    return Table(form, {}, msgspec.Raw(msgspec.msgpack.encode(columns)))


def _content(code: bytes, tables: list[Table]) -> Content:
    return Content.held("", "html", len(code), compress(code), Shard(syntax=pack(Facts(tables))))
