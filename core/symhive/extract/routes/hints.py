"""Tells cheaply whether a file may use a framework. Every file that is indexed is asked."""

import re
from functools import cache

from symhive.model.parsed.syntax import Parsed, Syntax

# White space, line continuations and comments, in any language.
_GAP = r"(?:\s++|\\\r?\n|/\*(?s:.){0,2000}?\*/|//.*+|#(?!\[).*+)*+"


def is_hinted(content: Parsed, hints: tuple[str, ...]) -> bool:
    """A hint is a pattern in which a space stands for any gap between two tokens. It does not count in a comment."""
    for hint in map(_compiled, hints):
        if hint.search(content.source) and hint.search(content.derived(Syntax).code):
            return True
    return False


@cache
def _compiled(hint: str) -> re.Pattern[bytes]:
    return re.compile(hint.replace(" ", _GAP).encode())
