"""The comments above a definition: its documentation, and directives such as `//go:embed`, which are code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.text import decode
from symhive.resolve.edit_rules import comment_opening, edit_rules
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import Symbol

# Editors and tools read these in any language.
_DIRECTIVE = comment_opening(r"noinspection\b | NOSONAR | nosemgrep | codeql\[")
_FREE_DIRECTIVE = comment_opening(
    r"SPDX- | Copyright\b | (?:end)?region\b | </?editor-fold | @formatter:o | vim?: | (?<=-\*-\ ) | @generated"
)
_LINE = re.compile(rb"\S.*")
_ONLY_A_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!.*|<\?\w+)?\s*")


class Comment(NamedTuple):
    start: int
    text: str
    kind: bytes | None  # the kind of directive, or `None` for documentation
    is_free: bool  # it is not about the definition, like a licence header that happens to be above it


class Comments:
    """The comments directly above a symbol, without the leading ones that are not about it."""

    def __init__(self, symbol: Symbol) -> None:
        found, source = symbol.definition, symbol.file.content.source
        above = list(_above(symbol))
        first_own = next((index for index, each in enumerate(above) if not each.is_free), len(above))
        if above and _ONLY_A_PREAMBLE.fullmatch(source, 0, above[0].start):  # the file's header
            first_own = max((index + 1 for index, each in enumerate(above) if each.is_free), default=0)
        self.own = above[first_own:]
        self.start = self.own[0].start if self.own else found.start

    def outliving(self) -> list[Comment]:
        """The comments that stay when the symbol is deleted."""
        return [each for each in self.own if each.is_free]

    def kept_beside(self, new: list[Comment]) -> list[Comment]:
        """The old comments that survive.

        New documentation replaces the old, and a directive replaces those of its kind.
        """
        replaced = {each.kind for each in new}
        return [each for each in self.own if each.kind not in replaced]


def comments_from(symbol: Symbol, start: int) -> list[Comment]:
    return [each for each in _above(symbol) if each.start >= start]


def _above(symbol: Symbol) -> Iterator[Comment]:
    found, content = symbol.definition, symbol.file.content
    if not found.doc_end or found.doc_start >= found.start:
        return
    span, rules = (found.doc_start, found.doc_end), edit_rules(content.language)
    spans = sorted({each.span for each in syntax_of(symbol.file).within("comment", span)})
    for start, text in (each for whole in spans or [span] for each in _one_by_one(content.source, *whole)):
        free = _kind_of(text, rules.free_directive, _FREE_DIRECTIVE)
        kind = _kind_of(text, rules.directive, _DIRECTIVE) if free is None else free
        yield Comment(start, decode(text), kind, free is not None)


def _one_by_one(source: bytes, start: int, end: int) -> list[tuple[int, bytes]]:
    """Splits a run of line comments, which a query may capture as one."""
    lines = [(each.start(), each[0].rstrip()) for each in _LINE.finditer(source, start, end)]
    is_run = all(text.startswith((b"//", b"#")) for _, text in lines)
    return lines if is_run else [(start, source[start:end].rstrip())]


def _kind_of(comment: bytes, *patterns: re.Pattern[bytes] | None) -> bytes | None:
    return next((found["kind"] for each in patterns if each and (found := each.match(comment))), None)
