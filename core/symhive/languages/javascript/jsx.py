"""Rewrites JSX that the grammar cannot read, keeping every offset."""

import re

_LONE_AMPERSAND = re.compile(rb"&(?<!&&)(?!&)")


def hide_ampersands(source: bytes) -> bytes:
    """In text and attributes, the grammar takes every `&` for the start of an entity, as in `R&D`.

    It reads `|` there as text. In code it reads `|` wherever it reads `&`, so both can be changed alike.
    """
    return _LONE_AMPERSAND.sub(b"|", source) if b"</" in source or b"/>" in source else source
