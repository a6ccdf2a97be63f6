"""Reads JSON with comments and trailing commas, as editors and compilers take for their settings."""

import json
import re
from typing import Any

_STRING = r'("[^"\\]*(?:\\.[^"\\]*)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/|^\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")


def loads(text: str) -> Any:
    return json.loads(plain(text))


def plain(text: str) -> str:
    """Blanks out comments and trailing commas, so the result is strict JSON with unchanged offsets."""
    return _blanked(_TRAILING_COMMA, without_comments(text))


def without_comments(text: str) -> str:
    return _blanked(_COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or " " * len(found[0]), text)
