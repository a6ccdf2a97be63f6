"""Rewrites Go that is newer than the grammar into something of the same length that it can read."""

import re

_TYPE = rb"""
    (?: [\s*(] | \[[^\]\n]*\] | map\[[^\]\n]*\] | (?:<-)?chan\b(?:<-)? )*+  # what makes one type of another
    (?: (?:func|struct|interface)\b | [^\W\d][\w.]*+ (?:\[[^()"']*\])? [\s,]* \) )
"""
_NEW_OF_A_VALUE = re.compile(rb"new(?<![\w.]new)(?=\()(?!%b)" % _TYPE, re.VERBOSE)


def prepare(source: bytes) -> bytes:
    """Since Go 1.26, `new` takes a value too. The grammar expects a type after that name, so it gets another."""
    return _NEW_OF_A_VALUE.sub(b"neW", source)
