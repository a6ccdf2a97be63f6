"""What the text around a name says about it."""

import re

from symhive.model.parsed.reading import code_before, follows
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.snapshot.symbol import File, Symbol

_ENDS_KEY = re.compile(rb"\??[:(]")


def occurrences(file: File, name: str) -> list[int]:
    """Where the name stands as a whole word. A `$` may touch it, since only some languages allow one in a name."""
    whole = rb"%b(?<![\w\x80-\xff]%b)(?![\w\x80-\xff])" % ((re.escape(name.encode()),) * 2)
    return [each.start() for each in re.finditer(whole, file.content.source)]


def is_shorthand(file: File, start: int) -> bool:
    """As in `{ name }`, which is a key and a variable at once."""
    return bool(syntax_of(file).within("shorthand", (start, start + 1)))


def is_in_anonymous_class(symbol: Symbol) -> bool:
    """Such a class is no symbol, so the outline lists its methods as local functions."""
    block = scopes_of(symbol.file).around(symbol.index).fact
    return block is not None and "anonymous" in block.settings


def is_key_of_type(file: File, start: int, name: str) -> bool:
    """As in `type Options = { name?: string }`."""
    syntax = syntax_of(file)
    if not (language_in(file).objects.inline_types and syntax.types.covering(start)):
        return False
    opens_line = b"\n" in syntax.source[code_before(syntax, start) : start] and not follows(syntax, start, b"?")
    is_first = opens_line or follows(syntax, start, b"{", b"(", b",", b";", b"readonly")
    return is_first and bool(_ENDS_KEY.match(syntax.source, start + len(name.encode())))
