"""For grammars that give the text of an interpolated string no nodes of its own."""

from collections.abc import Iterator

from symhive.model.facts import piece
from symhive.model.language import Captures


def text_of_string(captures: Captures, source: bytes) -> Iterator[Captures]:
    """What lies between the interpolations."""
    string = captures["string"][0]
    start = string.start_byte
    for child in string.named_children:
        if source.startswith(b"$", child.start_byte):
            yield {"string": piece(start, child.start_byte)}
            start = child.end_byte
    yield {"string": piece(start, string.end_byte)}
