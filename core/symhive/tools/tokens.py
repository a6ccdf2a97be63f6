"""An offline estimate of `cl100k_base` token counts.

Text is cut into pieces as that encoding cuts it. A piece is one token, and more for each trait that makes it
rare. The costs are a least-squares fit to true counts of source, prose, paths and translations.
"""

import math
import re
from functools import lru_cache
from itertools import accumulate

# No piece runs on from blank space into the next line of text, so a text costs what its lines do.
_LINE = re.compile(r"(?s:.)[^\n]{0,1000}(?:\s{0,200}\n)?")
_PIECE = re.compile(
    r"'(?:[stmd]|re|ve|ll)|(?:[^\r\n\w]|_)?[^\W\d_]{1,200}|\d{1,3}"
    r"| ?(?:[^\s\w]|_){1,200}[\r\n]{0,200}|\s{0,200}[\r\n]|\s{1,200}(?!\S)|\s"
)
_COSTS = {
    re.compile(r"(?<=[a-z])[A-Z]"): 0.73,  # a hump in camelCase
    re.compile(r"(?<=[A-Z]{2})[a-z]|[A-Z][a-z][A-Z]"): 2.37,  # mixed case, as in base64
    re.compile(r"^[/:#-][A-Za-z]"): 0.47,
    re.compile(r"^[^\sA-Za-z._(/:#-][A-Za-z]"): 0.29,
    re.compile(r"^[(][A-Za-z]"): -0.38,
    re.compile(r"(?<=[A-Za-z][a-z]{9})[a-z]"): 0.23,  # each letter past the tenth
    re.compile(r"^\S?[A-Za-z][a-z]{6}"): 0.88,  # a long word with no space before it
    re.compile(r"(?<=[A-Z]{3})[A-Z]"): 0.12,
    re.compile(r"(?i)[bcdfgjkmpqvwxz]{2}|[^aeiouy\W_\d]{4}"): 0.24,  # unlike English
    re.compile(r"[^\w\s][\\%^~|@$?+&]|[\\%^~@$][^\w\s]"): 0.48,
    re.compile(r"[\x80-\u036f]"): 3.0,  # an accent stands for the other words of its language too
    re.compile(r"[\u0400-\u045f]"): 0.46,
    re.compile(r"[\u0370-\u03ff\u0460-\u1fff]"): 1.05,
    re.compile(r"[\u2000-\uffff]"): 1.3,
    re.compile(r"[\U00010000-\U0010ffff]"): 3.0,
}


def estimate_tokens(text: str) -> int:
    return math.ceil(fractional_tokens(text))


def fractional_tokens(text: str) -> float:
    """The estimate without rounding, so that the lines of one text add up."""
    return sum(map(_tokens_in_line, _LINE.findall(text)))


def is_within(text: str, tokens: int) -> bool:
    """Whether the text fits the budget. The time that this takes depends on the budget, not on the text."""
    if len(text) <= tokens and len(text.encode(errors="replace")) <= tokens:
        return True
    return all(total <= tokens for total in accumulate(_tokens_in_line(each[0]) for each in _LINE.finditer(text)))


@lru_cache(maxsize=8192)  # an answer is measured again each time that it grows or shrinks
def _tokens_in_line(line: str) -> float:
    return sum(map(_tokens_in, _PIECE.findall(line)))


@lru_cache(maxsize=32_768)
def _tokens_in(piece: str) -> float:
    return 1 + sum(cost * len(trait.findall(piece)) for trait, cost in _COSTS.items())
