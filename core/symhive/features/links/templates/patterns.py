"""Pieces of the patterns that engines are described with.

Patterns see a file as Latin-1, one character for each byte, so that their offsets are those of the file.
"""

import re
from functools import cache

NEVER = "(?!)"
NAME = r"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""


def _nested(opener: str, closer: str, depth: int) -> str:
    inner = f"|{_nested(opener, closer, depth - 1)}" if depth else ""
    return rf"""(?:[{opener}](?:[^{opener}{closer}"']++|{STRING}|["']{inner})*+[{closer}])"""


PARENTHESES = _nested("(", ")", 3)
BRACES = _nested("{", "}", 3)
BRACKETS = _nested(r"(\[{", r")\]}", 3)  # of any kind
# One item of a list. It ends with its line, unless the next line carries its chain on.
ITEM = rf"""(?:[^,;()\[\]{{}}"'\n]++|{STRING}|{BRACKETS}|\n(?=\s*(?:\.|->)))++"""


def between(opener: str, closer: str) -> str:
    """Captures what stands between two marks. A mark that is never closed costs only so much."""
    return rf"{opener}((?s:.){{0,4000}}?){closer}"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A space in a pattern stands for any white space, or none."""
    return re.compile(pattern.replace(" ", r"\s*+"), re.ASCII | re.MULTILINE)


def as_text(source: bytes) -> str:
    return source.decode("latin-1")


def as_name(text: str) -> str:
    """The string that a piece of such a text spells."""
    return text.encode("latin-1").decode(errors="replace")


def as_pattern(name: str) -> str:
    return re.escape(as_text(name.encode())).replace("\\ ", r"\x20")
