"""Applies splices to bytes."""

from symhive.base.errors import ConflictError
from symhive.features.rename.messages import Splice
from symhive.model.facts import Span


def spliced(path: str, source: bytes, splices: list[Splice]) -> tuple[bytes, list[Span]]:
    """The new bytes, and where the new texts stand in them."""
    result, edited, at, was_removal = bytearray(), [], 0, True
    for splice in sorted(splices, key=lambda each: (each.start, each.end)):
        if splice.start < at and (splice.text or not was_removal):  # removals may share blank lines
            line = source.count(b"\n", 0, splice.start) + 1
            raise ConflictError(f"Two edits overlap at {path}:{line}. Merge them, or send one after the other.")
        result += source[at : splice.start]
        edited.append((len(result), len(result) + len(splice.text.encode())))
        result += splice.text.encode()
        at, was_removal = max(at, splice.end), not splice.text
    return bytes(result + source[at:]), edited
