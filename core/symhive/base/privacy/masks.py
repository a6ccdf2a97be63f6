"""A mask takes the place of a secret. It keeps the lines, and says nothing of the secret, not even its length."""

from collections.abc import Iterable
from typing import NamedTuple

from symhive.base.saved_text import SavedText

# A plain word, so that code and data still parse wherever it stands.
MASK = b"HIDDEN_BY_SYMHIVE"


class Secret(NamedTuple):
    """A stretch of the unmasked text, and what is shown instead."""

    start: int
    end: int
    mask: bytes = MASK


def holds_mask(text: str | bytes) -> bool:
    """Whether text that a caller wants written was copied from a masked answer."""
    return MASK in text if isinstance(text, bytes) else MASK.decode() in text


class MaskedText:
    """One file. `indexed` is what is stored and shown, and `text.utf8` the same without masks.

    The two have the same lines, but their byte offsets differ after the first mask.
    """

    def __init__(self, text: SavedText, secrets: Iterable[Secret]) -> None:
        self.text = text
        self.secrets = _without_overlaps(secrets)
        self._places: list[tuple[int, int]] = []  # where each secret's mask is in `indexed`
        shown, at = bytearray(), 0
        for start, end, mask in self.secrets:
            shown += text.utf8[at:start]
            kept_lines = b"\n" * (text.utf8.count(b"\n", start, end) - mask.count(b"\n"))
            self._places.append((len(shown), len(shown) + len(mask) + len(kept_lines)))
            shown += mask + kept_lines
            at = end
        self.indexed = bytes(shown) + text.utf8[at:] if self.secrets else text.utf8

    def touches_mask(self, start: int, end: int) -> bool:
        """Whether replacing this stretch of `indexed`, which may be empty, would change a secret."""
        return any(start < mask_end and mask_start < end for mask_start, mask_end in self._places)

    def unmasked_offset(self, offset: int) -> int:
        """Converts an offset in `indexed` to one in `text.utf8`. The offset must not be inside a mask."""
        shifts = [
            secret.end - end for secret, (_, end) in zip(self.secrets, self._places, strict=True) if end <= offset
        ]
        return offset + (shifts[-1] if shifts else 0)


def _without_overlaps(secrets: Iterable[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda each: (each.start, -each.end)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged
