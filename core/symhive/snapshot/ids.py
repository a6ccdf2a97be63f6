"""Takes a symbol's id apart. `::` may be part of a file's name, as in `a::b.py`, and of a symbol's too."""

import re
from collections.abc import Container

from symhive.model.registry import detect_language


def split_id(symbol_id: str, files: Container[str] = ()) -> tuple[str, str]:
    """Splits an id into its path and its symbol. Text without a `::` is all path.

    If there are several `::`, the split is after a path in `files`, else after a known extension, else at the first.
    """
    ends = [found.start() for found in re.finditer(":(?=:)", symbol_id)] or [len(symbol_id)]
    if len(ends) > 1:
        known = [end for end in ends if symbol_id[:end] in files]
        ends = known[::-1] or [end for end in ends if detect_language(symbol_id[:end], b"")] or ends
    return symbol_id[: ends[0]], symbol_id[ends[0] + 2 :]
