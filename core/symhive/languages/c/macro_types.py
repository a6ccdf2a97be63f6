"""Types that are written with a macro or a trait, as in `class Pool : LIB_EMPTY_BASE(Arena)`."""

import re
from collections.abc import Sequence

from symhive.resolve.files import header_of, parameters_of, syntax_of
from symhive.resolve.values import OPAQUE, Foreign, Value, doubted, either
from symhive.snapshot.symbol import Symbol


def passed_through(macros: Sequence[Symbol], arguments: tuple[Value, ...]) -> Value:
    """Macros are not expanded, but one that only repeats its arguments stands for them."""
    arguments = tuple(doubted(each) if isinstance(each, Foreign) else each for each in arguments)  # it may be a macro
    for macro in macros:
        syntax, body = syntax_of(macro.file), header_of(macro).body
        names = [syntax.text(each.span) for each in parameters_of(macro)]
        text = re.sub(r"[\s\\;]", "", syntax.text(body)) if body else ""
        if text == "__VA_ARGS__":
            return either(arguments[len(names) :])
        if text in names[: len(arguments)]:
            return arguments[names.index(text)]
    return OPAQUE
