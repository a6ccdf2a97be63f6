"""An offline estimate of `cl100k_base` token counts.

Text is cut into pieces as that encoding cuts it, and each piece into the longest tokens that it starts with.
tokens.bin holds the sorted CRC-32 of each token; scripts/token_hashes.py makes it.
"""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

LONGEST_WORD, LONGEST_RUN = 16, 80  # bytes in a token, and in one of a repeated character
_STRIDE = 16_384
_PIECE = re.compile(
    r"'(?:[stmd]|re|ve|ll)|(?:[^\r\n\w]|_)?[^\W\d_]{1,200}|\d{1,3}"
    r"| ?(?:[^\s\w]|_){1,200}[\r\n]{0,200}|\s{0,200}[\r\n]|\s{1,200}(?!\S)|\s"
)


def estimate_tokens(text: str) -> int:
    return sum(map(_tokens_in, _PIECE.findall(text)))


def is_within(text: str, tokens: int) -> bool:
    """Costs no more than the budget is long, however long the text."""
    if len(text) <= tokens and len(text.encode(errors="replace")) <= tokens:
        return True
    for start in range(0, len(text), _STRIDE):
        tokens -= estimate_tokens(text[start : start + _STRIDE])
        if tokens < 0:
            return False
    return True


@cache
def _known() -> memoryview:
    return memoryview((files(__package__) / "tokens.bin").read_bytes()).cast("I")


def _is_token(data: bytes) -> bool:
    known, hashed = _known(), crc32(data)
    return known[bisect_right(known, hashed) - 1] == hashed


@lru_cache(maxsize=32_768)
def _tokens_in(piece: str) -> int:
    rest, count = piece.encode(errors="replace"), 0
    while rest and not _is_token(rest):
        length = min(len(rest), LONGEST_RUN if rest[1:2] == rest[2:3] else LONGEST_WORD)
        while length > 1 and not _is_token(rest[:length]):
            length -= 1
        rest, count = rest[length:], count + 1
    return count + bool(rest)
