"""Rewrites JSX that the grammar cannot read, keeping every offset."""

import re

_LONE_AMPERSAND = re.compile(rb"&(?<!&&)(?!&)")
# The text after a tag, or an attribute's value, if it has `&&` in it.
_TEXT_WITH_A_PAIR = re.compile(rb"""(?:>(?<=[\w"'/}]>)[^{}<>&]*+&[^{}<>]*+(?=[<{])|="(?<=\w=")[^"\n&]*+&[^"\n]*+")""")


def hide_ampersands(source: bytes) -> bytes:
    """In text and attributes, the grammar takes every `&` for the start of an entity, as in `R&D`.

    It reads `|` there as text. In code it reads `|` wherever it reads `&`, so both can be changed alike.
    `&&` is changed only where it looks like text, since in code the resolver needs to tell it from `||`.
    """
    if b"</" not in source and b"/>" not in source:
        return source
    return _TEXT_WITH_A_PAIR.sub(lambda text: text[0].replace(b"&", b"|"), _LONE_AMPERSAND.sub(b"|", source))
