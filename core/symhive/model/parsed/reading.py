"""Reads chains such as `a.b(c)[d].e` from the source, backwards from their end.

Every language writes these alike, so no query captures them. Facts settle what text alone cannot: which
brackets index, which commas separate. Spaces and comments never matter, since `Syntax.code` is what is read.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from symhive.model.facts import Fact, Span

if TYPE_CHECKING:  # so that a language can import this module
    from symhive.model.parsed.syntax import Syntax

NOWHERE = -1  # the receiver of `::name`

BRACKET_BYTES = 20_000  # how far back to look for the bracket that opens what ends here
MAX_CHAIN = 200  # the steps of one chain such as `a.b().c`
_STRIDE_BYTES = 200  # how much white space to step over at once

_SPACE = b" \t\r\n"
_QUOTES = b"\"'`"
_OPENERS = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{"), ord(">"): ord("<")}
_STRUCTURE = re.compile(rb"[,|()\[\]{}]")
_BLANKS = re.compile(rb"\s*")
_LABEL = re.compile(rb"([\w$\x80-\xff]+)\s*(?::(?!:)|=(?![=>~]))\s*")
_BETWEEN_STRINGS = re.compile(rb"[()\[\]{}]|[-+*/%<>=!&|^?:,.~]|\s\w++(?![\"'])")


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
    previous: int | None = None  # where the rest of the chain, before this link, ends
    fact: Fact | None = None


def is_name_byte(syntax: Syntax, offset: int) -> bool:
    return 0 <= offset < len(syntax.source) and syntax.source[offset] in syntax.language.notation.name_bytes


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
        return Step(Form.UNWRAP, end - 1, code_before(syntax, end - 1))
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


def receiver_end(syntax: Syntax, name_start: int) -> int | None:
    """Where the expression before `.name` ends. `None`: the name stands alone."""
    code, at = syntax.code, code_before(syntax, name_start)
    if code.endswith(b">", 0, at) and (call := syntax.calls.get(name_start)) and call.generics:
        at = min(at, code_before(syntax, call.generics[0]))  # `Lists.<A>empty()`
    for separator in syntax.language.notation.separators:
        if code.endswith(separator, 0, at):
            at -= len(separator)
            if separator == b"\\":  # a name with its namespace is one token
                return at if _ends_operand(syntax, at) else NOWHERE
            before = code_before(syntax, at)
            if separator == b"::":
                has_path = _ends_operand(syntax, before) or code.endswith(b">", 0, before)
                return before if has_path and (before == at or at not in syntax.roots) else NOWHERE
            is_range = separator == b"." and code.endswith(b".", 0, at)
            if is_range and syntax.cascade_starts:
                return _cascade_receiver_end(syntax, at - 1)
            return None if is_range else before
    return None


def follows(syntax: Syntax, offset: int, *marks: bytes) -> bool:
    """Whether the code before `offset` ends with one of the marks."""
    return syntax.code.endswith(marks, 0, code_before(syntax, offset))


def receiver_word(syntax: Syntax, name_start: int) -> str:
    """The receiver's name in `receiver.name`, or an empty string if the receiver is not a name."""
    end = receiver_end(syntax, name_start)
    step = last_step(syntax, end) if end else None
    return syntax.text((step.start, end)) if end and step and is_name_byte(syntax, end - 1) else ""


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
    code = syntax.code
    while offset and code[offset - 1] in _SPACE:
        start = max(offset - _STRIDE_BYTES, 0)
        offset = start + len(code[start:offset].rstrip(_SPACE))
    return offset


def code_after(syntax: Syntax, offset: int) -> int:
    """Steps over white space and comments."""
    blanks = _BLANKS.match(syntax.code, offset)
    return blanks.end() if blanks else offset


def _ends_operand(syntax: Syntax, end: int) -> bool:
    return end > 0 and (is_name_byte(syntax, end - 1) or syntax.source[end - 1] in b")]}\"'")


def _applied_to(syntax: Syntax, opener: int) -> int | None:
    """Where the operand ends that these brackets index or call. `None`: they are a literal, or they group."""
    code, is_applied = syntax.code, opener in syntax.applied
    end = code_before(syntax, opener)
    for link in (b"?.", b"::", b"->"):
        if code.endswith(link, 0, end) and (is_applied or link != b"->" or link in syntax.language.notation.separators):
            operand = code_before(syntax, end - len(link))
            return operand if _ends_operand(syntax, operand) else None
    if is_applied:
        return end
    if code[opener] == ord("<"):
        return end if is_name_byte(syntax, end - 1) and opener not in syntax.roots else None
    # The grammar leaves some code unparsed, such as a macro's body. There, only brackets that touch an operand count.
    # After a name, any but `[` only group, since a call would have been captured as one.
    is_grouping = code[opener] != ord("[") and is_name_byte(syntax, opener - 1)
    return opener if _ends_operand(syntax, opener) and not is_grouping else None


def opener_of(syntax: Syntax, end: int) -> int:
    """Where the bracket that closes just before `end` opens, or -1."""
    source = syntax.code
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
    start = min(code_after(syntax, start), end)
    return start, max(code_before(syntax, end), start)


def items(syntax: Syntax, span: Span, separator: bytes = b",") -> list[Span]:
    """Splits a list at its top-level separators."""
    start, end = span
    found: list[Span] = []
    if syntax.code.find(separator, start, end) >= 0:
        groups, depth, grouped_until = syntax.groups, 0, 0
        ahead = bisect_left(groups, (start, 0))
        for mark in _STRUCTURE.finditer(syntax.code, start, end):
            at = mark.start()
            if syntax.prose.covering(at):
                continue
            if mark[0] in b"([{":
                depth += 1
            elif mark[0] in b")]}":
                depth -= 1
            elif mark[0] == separator and depth == 0:
                while ahead < len(groups) and groups[ahead][0] <= at:
                    if groups[ahead][1] <= end:
                        grouped_until = max(grouped_until, groups[ahead][1])
                    ahead += 1
                if at >= grouped_until:
                    found.append(trimmed(syntax, start, at))
                    start = at + 1
    last = trimmed(syntax, start, end)
    return [*found, last] if last[0] < last[1] else found


def labelled(syntax: Syntax, argument: Span) -> tuple[str, Span]:
    """An argument's label, as in `name: value` or `name = value`, and its value. Without one the label is empty."""
    label = _LABEL.match(syntax.code, *argument)
    if not label or argument in syntax.expressions:  # as the literal `object : Base {}` is
        return "", argument
    return syntax.text(label.span(1)), (label.end(), argument[1])


def is_string(syntax: Syntax, span: Span) -> bool:
    """Whether the span is a string literal, or several side by side, with no operator between them."""
    if syntax.code[span[0] : span[0] + 4].lstrip(b"rbfutRBFULT8@$#")[:1] not in (b'"', b"'", b"`"):
        return False
    depth = 0
    for mark in _BETWEEN_STRINGS.finditer(syntax.code, *span):
        if not syntax.prose.covering(mark.end() - 1):
            depth += (mark[0] in b"([{") - (mark[0] in b")]}")
            if depth == 0 and mark[0] not in b")]}":
                return False
    return True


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
    if call.body and syntax.source.startswith(b"(", call.body[0]):  # a second argument list
        return found + items(syntax, (call.body[0] + 1, call.body[1] - 1))
    return [*found, call.body] if call.body else found
