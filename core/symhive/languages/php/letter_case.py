"""PHP finds a function, a method or a class whatever the letter case in which its name is written."""

import re
from collections.abc import Iterator

from symhive.resolve.language import Variants
from symhive.resolve.limits import NEARBY_BYTES
from symhive.snapshot.symbol import Symbol

# What stands around the name, written as `\0`, where it is used.
_USES = {
    "method": re.compile(rb"(?:->|::)\s*\0\s*\("),
    "function": re.compile(rb"(?<![\w$>:])(?<!new )(?<!function )\0\s*\("),
    "class": re.compile(rb"\b(?:new|extends|instanceof)\s+(?:[\w\\]*\\)?\0(?!\w)|(?<![\w$>])\0\s*::"),
}


def in_other_case(symbol: Symbol) -> Variants | None:
    return Variants((f" {symbol.name} ",), _places, symbol.kind) if symbol.kind in _USES else None


def _places(source: bytes, name: bytes, kind: str) -> Iterator[int]:
    lowered, wanted, start = source.lower(), name.lower(), -1
    while (start := lowered.find(wanted, start + 1)) >= 0:
        end = start + len(name)
        if source[start:end] != name and not (lowered[start - 1 : start].isalnum() or lowered[end : end + 1].isalnum()):
            line = b"%b\0%b" % (source[max(start - NEARBY_BYTES, 0) : start], source[end : end + NEARBY_BYTES])
            if _USES[kind].search(line):
                yield start
