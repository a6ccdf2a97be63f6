"""Reads from one file's text what its facts leave out: the parts of strings and sums, and later assignments."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import code_after, code_before, items, labelled, trimmed
from symhive.model.parsed.scopes import Scope, Scopes
from symhive.model.parsed.syntax import Parsed, Syntax, holds

MAX_STATEMENT_BYTES = 4000
MAX_BRANCHES = 50  # that are looked at before a statement, for one that holds it
MAX_INDENT_BYTES = 120
MAX_ASSIGNMENTS = 12  # to one variable, before its use

_QUOTE = re.compile(rb"""(?:[A-Za-z@$]{0,2}|~\w)(\"\"\"|'''|["'`])""")
_INTERPOLATION = re.compile(rb"[$#]?\{|\\\(|\$(\w+(?:->\w+)?)")
_FORMAT_SPECIFIER = re.compile(rb"(?:![rsa])?(?::[\w.<>^]*)?$")
_BRACKET = re.compile(rb"[()\[\]{}]")
_OPERATOR = re.compile(rb"[()\[\]{}]|<>|[+.%]")
_STATEMENT_END = re.compile(rb"[()\[\]{};,\n]")
_GOES_ON = re.compile(rb"\s*(?:[+?:.]|\|\|)")
_ARROW_KEY = re.compile(rb"""(?:["']([\w-]+)["']\s*(?:=>|:)|:(\w+)\s*=>)\s*""")
_BEFORE_EXPRESSION_BODY = re.compile(rb"=>?")
_ATTRIBUTE = re.compile(rb"[()\[\]{}]|\b\w+=")
_TAG_END = re.compile(rb"[()\[\]{}>]")
_STATEMENT_START = re.compile(rb"(?:\A|[\n;{)]|=>)[ \t]*((?:\$?(?:self|this|cls|\w)(?:\.|->))?)\Z")
_EQUALS = re.compile(rb"\s*=(?![=>])")
_RETURN = re.compile(rb"\breturn[ \t]+")


class Assignment(NamedTuple):
    start: int
    value: Span
    appends: bool = False


def outside_brackets(syntax: Syntax, marks: re.Pattern[bytes], span: Span) -> Iterator[re.Match[bytes]]:
    """The marks that are code, and lie in no bracket that the span opens. The pattern must match all brackets too."""
    depth = 0
    for mark in marks.finditer(syntax.code, *span):
        if syntax.prose.covering(mark.start()):
            continue
        if mark[0] in (b"(", b"[", b"{"):
            depth += 1
        elif mark[0] in (b")", b"]", b"}") and depth:
            depth -= 1
        elif not depth:
            yield mark


def closer_after(syntax: Syntax, start: int, limit: int) -> int:
    """Where the bracket closes that is open at `start`."""
    return next((mark.start() for mark in outside_brackets(syntax, _BRACKET, (start, limit))), limit)


def operands(syntax: Syntax, span: Span) -> tuple[list[Span], bytes]:
    """The terms of a sum of texts, or a format and its values, with the operator between them."""
    joins = (b"+", b"<>") if b"." in syntax.language.notation.separators else (b".",)
    marks = [each for each in outside_brackets(syntax, _OPERATOR, span) if each[0] in (*joins, b"%")]
    marks = [each for each in marks if each[0] != b"%"] or marks[:1]
    edges = [span[0], *(edge for mark in marks for edge in mark.span()), span[1]]
    terms = [trimmed(syntax, *pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    return terms, marks[0][0] if marks else b""


def string_parts(syntax: Syntax, span: Span) -> list[str | Span] | None:
    """The texts and the interpolated expressions of a literal, or of several side by side. `None`: it is none."""
    (at, end), code = span, syntax.code
    parts: list[str | Span] = []
    while at < end:
        if not (opening := _QUOTE.match(code, at, end)):
            return None
        at, quote = opening.end(), opening[1]
        if (whole := syntax.prose.covering(opening.start(1))) and whole[0] <= opening.start(1) and whole[1] <= end:
            parts.append(syntax.text((at, max(whole[1] - len(quote), at))))
            at = code_after(syntax, whole[1])
            continue
        while at < end and (syntax.prose.covering(at) or not code.startswith(quote, at)):
            part, at = _part_at(syntax, at, end)
            parts.append(part)
        at = code_after(syntax, at + len(quote))
    return parts


def _part_at(syntax: Syntax, at: int, end: int) -> tuple[str | Span, int]:
    if text := syntax.prose.covering(at):
        return syntax.text((at, text[1])), text[1]
    if not (opener := _INTERPOLATION.match(syntax.code, at, end)):
        return syntax.text((at, at + 1)), at + 1
    if opener[1]:
        has_sigil = b"." not in syntax.language.notation.separators
        return opener.span(0 if has_sigil else 1), opener.end()
    closer = closer_after(syntax, opener.end(), end)
    specifier = _FORMAT_SPECIFIER.search(syntax.code, opener.end(), closer) if opener[0] == b"{" else None
    return trimmed(syntax, opener.end(), specifier.start() if specifier else closer), closer + 1


def keyed(syntax: Syntax, item: Span) -> tuple[str, Span]:
    """The key and the value of an object's entry or of a labelled argument. Without a key, that is empty."""
    if key := _ARROW_KEY.match(syntax.code, *item):
        return (key[1] or key[2]).decode(), (key.end(), item[1])
    return labelled(syntax, item)


def entries(syntax: Syntax, brackets: Span) -> list[tuple[str, Span]]:
    """Those of an object, a list or a tag."""
    if not syntax.code.startswith(b"<", brackets[0]):
        return [keyed(syntax, each) for each in items(syntax, (brackets[0] + 1, brackets[1] - 1))]
    found = []
    for key in outside_brackets(syntax, _ATTRIBUTE, brackets):
        at, code = key.end(), syntax.code
        if code.startswith(b"{", at):
            found.append((key[0][:-1].decode(), trimmed(syntax, at + 1, closer_after(syntax, at + 1, brackets[1]))))
        elif (closer := code.find(code[at : at + 1], at + 1, brackets[1])) >= 0:
            found.append((key[0][:-1].decode(), (at, closer + 1)))
    return found


def tag_of(syntax: Syntax, call: Fact) -> Span | None:
    """The opening tag, where a call is written as one."""
    start = call.span[0] - 1
    if not syntax.code.startswith(b"<", start):
        return None
    end = next(outside_brackets(syntax, _TAG_END, (start, start + MAX_STATEMENT_BYTES)), None)
    return (start, end.end()) if end else None


def expression_from(syntax: Syntax, start: int) -> Span:
    """Up to the end of its statement."""
    start, code = code_after(syntax, start), syntax.code
    limit = min(len(code), start + MAX_STATEMENT_BYTES)
    for mark in outside_brackets(syntax, _STATEMENT_END, (start, limit)):
        at = mark.start()
        is_open = code.endswith((b"+", b"?", b":", b".", b"|"), 0, code_before(syntax, at)) or _GOES_ON.match(code, at)
        if mark[0] != b"\n" or not is_open:
            return trimmed(syntax, start, at)
    return trimmed(syntax, start, limit)


def declared_value(syntax: Syntax, variable: Fact) -> Span | None:
    """Some queries do not capture a field's value or a parameter's default, so that is read from the text."""
    if variable.value:
        return variable.value
    sign = _EQUALS.match(syntax.code, (variable.name or variable.span)[1])
    return expression_from(syntax, sign.end()) if sign else None


class Assignments:
    """One file's statements that assign or append to a name: `content.derived(Assignments)`."""

    def __init__(self, content: Parsed) -> None:
        self._syntax = content.derived(Syntax)
        self._found: dict[tuple[str, bool], list[Assignment]] = {}

    def last(self, name: str, span: Span, is_member: bool = False) -> list[Assignment]:
        """The last few in a span. A member's may have its object before it."""
        if (found := self._found.get((name, is_member))) is None:
            self._found[name, is_member] = found = list(self._all(name, is_member))
        first, end = (bisect_left(found, edge, key=itemgetter(0)) for edge in span)
        return found[max(first, end - MAX_ASSIGNMENTS) : end]

    def _all(self, name: str, is_member: bool) -> Iterator[Assignment]:
        syntax, code = self._syntax, self._syntax.code
        for each in re.finditer(re.escape(name.encode()) + rb"[ \t]*([+.]?)=(?![=>~])", code):
            opening = _STATEMENT_START.search(code, max(each.start() - MAX_INDENT_BYTES, 0), each.start())
            if opening and (is_member or not opening[1]) and not syntax.prose.covering(each.start()):
                is_argument = code.endswith((b"(", b","), 0, code_before(syntax, opening.start(1)))
                if not is_argument:
                    yield Assignment(each.start(), expression_from(syntax, each.end()), bool(each[1]))


def is_conditional(syntax: Syntax, scopes: Scopes, statement: int, use: int) -> bool:
    """Whether a place can be reached without the earlier statement having run."""
    if scopes.at(statement).end <= use:
        return True
    branches = syntax.within("branch", (function_around(scopes, statement).start, statement + 1))[-MAX_BRANCHES:]
    return any(holds(each.span, statement) and not holds(each.span, use) for each in branches)


def function_around(scopes: Scopes, at: int) -> Scope:
    """The innermost one, or else the file."""
    return next((each for each in scopes.at(at).outwards() if each.is_function), scopes.root)


def results(syntax: Syntax, scopes: Scopes, body: Span) -> list[Span]:
    """What a function's body returns, without what the functions inside it do."""
    if "return" in syntax.forms:
        returned = [each.span for each in syntax.within("return", body)]
    else:
        words = [each for each in _RETURN.finditer(syntax.code, *body) if not syntax.prose.covering(each.start())]
        returned = [expression_from(syntax, each.end()) for each in words]
    own = [each for each in returned if function_around(scopes, each[0] - 1).start <= body[0]]
    if own or syntax.code.startswith(b"{", body[0]):
        return own
    sign = _BEFORE_EXPRESSION_BODY.match(syntax.code, *body)
    return [trimmed(syntax, sign.end() if sign else body[0], body[1])]
