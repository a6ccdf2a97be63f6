"""An offline estimate of `cl100k_base` token counts."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,4}|\d{1,3}|\s*\n\s*|[^\sA-Za-z\d]{1,3}")


def estimate_tokens(text: str) -> int:
    return len(_PIECE.findall(text))
