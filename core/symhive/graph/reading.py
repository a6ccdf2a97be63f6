"""Reads chains such as `a.b(c)[d].e` from the source, backwards from their end.

Every language writes these alike, so no query captures them. Facts settle what text alone cannot.
"""

import re
import string
from enum import Enum
from typing import NamedTuple

from symhive.graph.limits import BRACKET_BYTES, MAX_CHAIN
from symhive.graph.syntax import Syntax, call_end
from symhive.parsing.facts import Fact, Span

NOWHERE = -1  # the receiver of `::name`

_NAME_BYTES = frozenset((string.ascii_letters + string.digits + "_$").encode()) | frozenset(range(128, 256))
_SPACE = b" \t\r\n"
_QUOTES = b"\"'`"
_OPENERS = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{"), ord(">"): ord("<")}
_UNSPACED_SEPARATORS = (b"::", b"\\")
_STRUCTURE = re.compile(rb"[,|()\[\]{}]")


class Form(Enum):
    FACT = 1
    NAME = 2
    BRACKETS = 3
    UNWRAP = 4
    STRING = 5
    OTHER = 6


class Step(NamedTuple):
    """The last link of a chain."""

    form: Form
    start: int
    previous: int | None = None  # where the chain that it applies to ends
    fact: Fact | None = None


def is_name_byte(syntax: Syntax, offset: int) -> bool:
    if not 0 <= offset < len(syntax.source):
        return False
    byte = syntax.source[offset]
    return byte in _NAME_BYTES or byte in syntax.language.name_marks


def last_step(syntax: Syntax, end: int) -> Step:
    if end <= 0:
        return Step(Form.OTHER, 0)
    if (fact := syntax.postfixes.get(end)) is not None:
        start = fact.span[0]
        return Step(Form.FACT, start, receiver_end(syntax, start) if fact.form == "call" else None, fact)
    last = syntax.source[end - 1]
    if is_name_byte(syntax, end - 1):
        start = end - 1
        while is_name_byte(syntax, start - 1):
            start -= 1
        return Step(Form.NAME, start, receiver_end(syntax, start))
    if last in _OPENERS:
        start = opener_of(syntax, end)
        return Step(Form.BRACKETS, start, _applied_to(syntax, start)) if start >= 0 else Step(Form.OTHER, end)
    if last in b"?!":
        return Step(Form.UNWRAP, end - 1, end - 1)
    return Step(Form.STRING if last in _QUOTES else Form.OTHER, end)


def chain_start(syntax: Syntax, end: int) -> int:
    """Where the chain that ends at `end` begins, or -1 where that is not clear."""
    for _ in range(MAX_CHAIN):
        step = last_step(syntax, end)
        if step.form is Form.OTHER:
            break
        if step.previous is None or step.previous == NOWHERE:
            return step.start
        end = step.previous
    return -1


def call_spanning(syntax: Syntax, span: Span) -> Fact | None:
    """The outer call of `a.b c.d`, which ends where its last argument does."""
    for call in syntax.within("call", span):
        if call_end(call) == span[1]:
            if call.value is not None:
                return call if call.value[0] == span[0] else None
            before = receiver_end(syntax, call.span[0])
            start = call.span[0] if before is None else chain_start(syntax, before)
            return call if start == span[0] else None
    return None


def receiver_end(syntax: Syntax, name_start: int) -> int | None:
    """Where the expression before `.name` ends. `None`: the name stands alone."""
    source = syntax.source
    at = name_start
    if at and source[at - 1] in _SPACE:
        at = code_before(syntax, at)
    if source.endswith(b">", 0, at) and (call := syntax.calls.get(name_start)) and call.generics:
        at = min(at, code_before(syntax, call.generics[0]))  # `Lists.<A>empty()`
    for separator in syntax.language.separators:
        if source.endswith(separator, 0, at):
            at -= len(separator)
            if separator in _UNSPACED_SEPARATORS:
                return at if _ends_operand(syntax, at) or source.endswith(b">", 0, at) else NOWHERE
            is_range = separator == b"." and source.endswith(b".", 0, at)
            if is_range and syntax.cascade_starts:
                return _cascade_receiver_end(syntax, at - 1)
            return None if is_range else code_before(syntax, at)
    return None


def _cascade_receiver_end(syntax: Syntax, dots: int) -> int | None:
    if syntax.source.endswith((b".", b"...?"), 0, dots):  # a spread
        return None
    return before_cascade(syntax, (0, code_before(syntax, dots)))


def before_cascade(syntax: Syntax, span: Span) -> int:
    """Where `a` ends in `a..b()..c = d`."""
    start, end = span
    while syntax.cascade_starts.get(end, start) > start:
        end = code_before(syntax, syntax.cascade_starts[end])
    return end


def code_before(syntax: Syntax, offset: int) -> int:
    """Steps back over white space and comments."""
    source, start = syntax.source, offset
    while True:
        while offset and source[offset - 1] in _SPACE:
            offset -= 1
            offset -= source.startswith((b"\\\n", b"\\\r"), offset - 1)  # a continued line
        if offset == start and not source.endswith(b"*/", 0, offset):
            return offset
        if offset not in syntax.comment_starts:
            return offset
        offset = syntax.comment_starts[offset]


def _ends_operand(syntax: Syntax, end: int) -> bool:
    return end > 0 and (is_name_byte(syntax, end - 1) or syntax.source[end - 1] in b")]}\"'")


def _applied_to(syntax: Syntax, opener: int) -> int | None:
    source = syntax.source
    for link in (b"?.", b"::", b"->", b"!", b"?", b""):
        if source.endswith(link, 0, opener) and _ends_operand(syntax, opener - len(link)):
            return opener - len(link)
    return None


def opener_of(syntax: Syntax, end: int) -> int:
    """Where the bracket that closes just before `end` opens, or -1."""
    source = syntax.source
    closer, depth = source[end - 1], 0
    opener = _OPENERS[closer]
    for offset in range(end - 1, max(end - BRACKET_BYTES, -1), -1):
        if source[offset] in (closer, opener) and not syntax.prose.covering(offset):
            depth += 1 if source[offset] == closer else -1
            if depth == 0:
                return offset
    return -1


def trimmed(syntax: Syntax, start: int, end: int) -> Span:
    """Without the white space and comments around it."""
    source = syntax.source
    while start < end:
        if source[start] in _SPACE:
            start += 1
        elif source[start] in b"/#-" and (prose := syntax.prose.covering(start)) and prose[0] == start:
            start = prose[1]
        else:
            break
    return start, max(code_before(syntax, end), start) if start < end else start


def items(syntax: Syntax, span: Span, separator: bytes = b",") -> list[Span]:
    """Splits a list at its own separators."""
    start, end = span
    found: list[Span] = []
    depth = 0
    if syntax.source.find(separator, start, end) >= 0:
        for mark in _STRUCTURE.finditer(syntax.source, start, end):
            at = mark.start()
            if syntax.prose.covering(at):
                continue
            if mark[0] in b"([{":
                depth += 1
            elif mark[0] in b")]}":
                depth -= 1
            elif mark[0] == separator and depth == 0 and (syntax.unbracketed.covering(at) or (-1,))[0] <= span[0]:
                found.append(trimmed(syntax, start, at))
                start = at + 1
    last = trimmed(syntax, start, end)
    return [*found, last] if last[0] < last[1] else found


def arguments_of(syntax: Syntax, call: Fact) -> list[Span]:
    """A trailing block, captured as the call's body, counts as the last."""
    found = []
    if call.arguments:
        start, end = call.arguments
        if "whole" in call.settings:
            found = [call.arguments]
        elif syntax.source[start : start + 1] in (b"(", b"[") and "bare" not in call.settings:
            found = items(syntax, (start + 1, end - 1))
        else:
            found = items(syntax, call.arguments)
    if call.body and syntax.source.startswith(b"(", call.body[0]):  # a second list
        return found + items(syntax, (call.body[0] + 1, call.body[1] - 1))
    return [*found, call.body] if call.body else found
