"""The constants that a format string names, as `LIMIT` in `println!("at most {LIMIT}")`."""

import re
from collections.abc import Iterator

from symhive.model.facts import piece
from symhive.model.language import Captures, giving

# How many arguments stand before the format string. In any other macro a string may be mere data.
_POSITIONS = giving({
    "0": """
        format format_args print println eprint eprintln panic todo unimplemented unreachable
        trace debug info warn error anyhow bail
    """,
    "1": "write writeln assert debug_assert ensure",
    "2": "assert_eq assert_ne debug_assert_eq debug_assert_ne",
})  # fmt: skip
_MACRO = re.compile(rb"(\w+)\s*!\s*\Z")
_LONGEST_MACRO = 40
_PLACEHOLDER = re.compile(rb"\{\{|\\u\{|\{([^{}]*)\}")
_CONSTANT = re.compile(rb"(?<=\{)[A-Z][A-Z\d_]*(?=\s*[:}])|\b[A-Z][A-Z\d_]*(?=\$)")  # the value, or a width


def captured_constants(captures: Captures, source: bytes) -> Iterator[Captures]:
    string = captures["call"][0]
    if (arguments := string.parent) is None:
        return
    macro = _MACRO.search(source, max(arguments.start_byte - _LONGEST_MACRO, 0), arguments.start_byte)
    if not macro or (position := _POSITIONS.get(macro[1].decode())) is None:
        return
    commas = sum(each.type == "," and each.start_byte < string.start_byte for each in arguments.children)
    if commas != int(position):
        return
    for placeholder in _PLACEHOLDER.finditer(source, *string.byte_range):
        for name in _CONSTANT.finditer(source, *placeholder.span()) if placeholder[1] else ():
            yield {"call": piece(*name.span())}
