"""What `search_text` looks for: literals, or a regex on RE2."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

import re2

from symhive.base.errors import InvalidError
from symhive.base.text import decode
from symhive.indexes.text import Needs

Finder = Callable[[bytes, int], int]  # the offset of the first match from an offset on, or -1
SpanFinder = Callable[[bytes, int], tuple[int, int]]  # its start and its end, or -1 twice

# RE2's own classes are ASCII only.
_UNICODE_CLASSES = {r"\w": r"\pL\pM\p{Nd}\p{Pc}", r"\d": r"\p{Nd}", r"\s": r"\s\pZ"}
_LINE_ENDS = {r"\A": "^", r"\z": "$"}
_CASE_FLAG = re.compile(r"\(\?[a-zA-Z]*i")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]", re.DOTALL)

_MARGINS = re.compile(r"^\^\\s[*+]|\\s[*+]\$$")
_DOT_MATCHES_ALL = re.compile(r"\(\?[a-zA-Z]*s")


class TextPattern(NamedTuple):
    find: Finder
    needs: Needs
    ignore_case: bool = False  # true if any part of the pattern ignores case
    sees_line_ends: bool = False
    find_span: SpanFinder | None = None  # set where every line that a match covers counts

    def text_of(self, text: bytes) -> bytes:
        """CRLF makes no difference to what is found, unless the pattern asks for a CR."""
        return text.replace(b"\r\n", b"\n") if self.sees_line_ends and b"\r" in text else text

    def is_in(self, text: bytes) -> bool:
        at = self.find(text, 0)
        return 0 <= at < len(text) or (at > 0 and not text.endswith(b"\n"))

    def offsets(self, text: bytes) -> list[int]:
        """The offset of the first match in each line that has one."""
        if self.find_span:
            return _covered(text, self.find_span)
        found, at, find = [], 0, self.find
        while at < len(text) and (at := find(text, at)) >= 0:
            if at < len(text) or not text.endswith(b"\n"):
                found.append(at)
            at = text.find(b"\n", at) + 1 or len(text)
        return found


def _covered(text: bytes, find_span: SpanFinder) -> list[int]:
    """An offset in each line that a match covers. A match may start in the line where the one before it ended."""
    found: list[int] = []
    at = unseen = 0  # `unseen` is the start of the first line that is not in `found`
    while at < len(text):
        start, end = find_span(text, at)
        if start < 0 or (start == len(text) and text.endswith(b"\n")):
            break
        offset = max(start, unseen)
        while offset < max(end, start + 1):
            found.append(offset)
            offset = unseen = text.find(b"\n", offset) + 1 or len(text) + 1
        at = max(end, start + 1)
    return found


def pattern_of(terms: Sequence[str], regex: bool, ignore_case: bool, multiline: bool = False) -> TextPattern:
    """Matches any of the terms."""
    terms = terms if regex else [term.replace("\r\n", "\n") for term in terms]
    if not (regex or multiline) and len(terms) == 1 and not ignore_case:
        return _literal(terms[0])
    if not (regex or multiline) and any("\n" in term for term in terms):
        raise InvalidError("With terms or ignore_case, text of several lines needs multiline=true.")
    written = terms if regex else [re2.escape(term) for term in terms]
    find, find_span = _regex_finders(written, ignore_case, multiline)
    needs = Needs(choices=(tuple(map(_regex_needs, written)),))
    ignore_case = ignore_case or any(map(_CASE_FLAG.search, written))
    sees_line_ends = not any(r"\r" in each for each in written)
    return TextPattern(find, needs, ignore_case, sees_line_ends, find_span if multiline else None)


def could_span_lines(regex: str) -> bool:
    """Whether a part of a valid regex can match a line break. The blanks at a line's margins are not meant to."""
    inner = _MARGINS.sub("", regex)
    if "\n" in inner or _DOT_MATCHES_ALL.search(inner):
        return True
    return any(map(_matches_line_break, _ESCAPE_OR_SET.findall(inner)))


def _matches_line_break(part: str) -> bool:
    try:
        return _compiled(part, ignore_case=False, multiline=True).fullmatch(b"\n") is not None
    except re2.error:  # it is only the start of a longer escape, such as `\p{L}`
        return False


def _literal(query: str) -> TextPattern:
    literal, needs, spans = query.encode(), Needs(tuple(query.split("\n"))), "\n" in query
    return TextPattern(lambda text, at: text.find(literal, at), needs, sees_line_ends=spans)


def _regex_finders(written: Sequence[str], ignore_case: bool, multiline: bool) -> tuple[Finder, SpanFinder]:
    try:
        for each in written:
            _compiled(each, ignore_case, multiline)
        joined = "|".join(f"(?:{each})" for each in written) if len(written) > 1 else written[0]
        compiled = _compiled(f"(?m){joined}", ignore_case, multiline)
    except re2.error as error:
        raise InvalidError(
            f"Bad regex: {decode(error.args[0])[:200]}. RE2 has no lookaround or backreferences; "
            "without regex=true the text is searched as it is."
        ) from None
    # A long repeat of a Unicode class is too large for RE2, and then stays ASCII.
    with suppress(re2.error):
        widened = _ESCAPE_OR_SET.sub(partial(_widened, anchors={} if multiline else _LINE_ENDS), joined)
        compiled = _compiled(f"(?m){widened}", ignore_case, multiline)
    # The public `search` spends several times as long in its wrapper as in RE2.
    match, anywhere = compiled._regexp.Match, re2._Anchor.UNANCHORED
    return (
        lambda text, at: match(anywhere, text, at, len(text))[0][0],
        lambda text, at: match(anywhere, text, at, len(text))[0],
    )


def _compiled(pattern: str, ignore_case: bool, multiline: bool) -> Any:
    options = re2.Options()
    options.log_errors, options.never_nl, options.never_capture = False, not multiline, True
    options.case_sensitive = not ignore_case
    return re2.compile(pattern.encode(), options)


def _widened(found: re.Match[str], anchors: dict[str, str]) -> str:
    written = found[0]
    if written.startswith("["):
        return _ESCAPE.sub(lambda each: _UNICODE_CLASSES.get(each[0], each[0]), written)
    members = _UNICODE_CLASSES.get(written.lower())
    return f"[{'^' * written.isupper()}{members}]" if members else anchors.get(written, written)


def _regex_needs(pattern: str) -> Needs:
    """The texts that a file must hold to match, so that the index can rule out the others.

    RE2 does not show its parse tree, so Python's parser reads the pattern. Where the two could read it differently,
    nothing is asked for, and every file is searched.
    """
    if "[:" not in pattern and "[[" not in pattern:
        with suppress(re.error, RecursionError, OverflowError):
            return _needs(_parser.parse(pattern))
    return Needs()


def _needs(sequence: Any) -> Needs:
    texts, choices = [""], []
    for operator, operand in sequence:
        if operator is _parser.LITERAL:
            texts[-1] += chr(operand)
            continue
        if operator is _parser.AT and operand is not _parser.AT_NON_BOUNDARY:
            texts[-1] += " "  # a word ends here
            continue
        texts.append("")
        is_repeat = operator in (_parser.MAX_REPEAT, _parser.MIN_REPEAT)
        if operator is _parser.BRANCH:
            choices.append(tuple(map(_needs, operand[1])))
        elif operator is _parser.SUBPATTERN or (is_repeat and operand[0] > 0):
            choices.append((_needs(operand[-1]),))
    return Needs(tuple(texts), tuple(choices))
