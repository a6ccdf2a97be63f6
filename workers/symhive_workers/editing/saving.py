"""Turns an edit of the text that the index shows into the bytes to save.

The index shows a file as UTF-8 with its secrets masked, and edits are worked out on that text. Here the same splices
are made in the real text. The secrets and the encoding stay as they were, or the edit is refused.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from symhive.base.errors import ForbiddenError, InvalidError
from symhive.base.notebooks import is_notebook
from symhive.base.privacy import MASK, MaskedText, SkippedError, holds_mask, is_env_file, masked, read_regular, storable
from symhive.base.text import decode
from symhive.features.rename.messages import Splice
from symhive_workers.editing.splicing import spliced

# An encoding declaration in the first two lines, as Python, Ruby, Emacs and XML write it.
_DECLARES_OTHER_THAN_UTF8 = re.compile(
    rb"""(?:.*\n)?[ \t]*(?:\#|//|/\*|<\?xml).*?coding[:=][ \t"']*+(?!utf-?_?8)([\w.-]+)""", re.IGNORECASE
)


def read_editable(root: str, real_path: str) -> bytes:
    file = f"{root}/{real_path}"
    try:
        if is_env_file(real_path):
            raise SkippedError("it holds secrets")
        if is_notebook(real_path):
            raise SkippedError("it is a notebook, whose cells need a notebook editor")
        if not os.access(file, os.W_OK) or not Path(file).stat().st_mode & 0o222:
            raise SkippedError("it is read-only")
        storable(real_path, data := read_regular(file))
    except (SkippedError, OSError) as reason:
        raise uneditable(real_path, reason) from None
    return data


def uneditable(path: str, reason: Exception) -> ForbiddenError:
    return ForbiddenError(f"{path} cannot be edited: {reason}.")


def check_splice(path: str, file: MaskedText, splice: Splice) -> None:
    if file.touches_mask(splice.start, splice.end):
        raise InvalidError(
            f"The edit covers a hidden secret in {path}. Change the code around it with edit_within_symbol."
        )
    is_a_word_of_the_file = holds_mask(file.text.utf8) and not file.secrets
    if holds_mask(splice.text) and not is_a_word_of_the_file:
        raise InvalidError(f"The new text holds {MASK.decode()}, which only stands for a secret. Leave that part out.")
    old = file.indexed[splice.start : splice.end]
    if "\ufffd" in splice.text and decode(old).encode() != old:
        raise InvalidError(
            f"The edit would turn bytes of {path} that are not UTF-8 into U+FFFD. "
            "Change the text around them with edit_within_symbol."
        )


def saved_after(path: str, saved: bytes, file: MaskedText, splices: list[Splice]) -> tuple[bytes, bytes]:
    """The file's new bytes, and what the index will show of them."""
    unmasked = [
        structs.replace(each, start=file.unmasked_offset(each.start), end=file.unmasked_offset(each.end))
        for each in splices
    ]
    text, _ = spliced(path, file.text.utf8, unmasked)
    data = _encoded(path, saved, file, text)
    try:
        after = masked(path, data)
    except SkippedError as reason:
        raise InvalidError(f"{path} would be left out of the index ({reason}). Check the new text.") from None
    if not all(each.text.isascii() for each in splices):
        # The encoding is detected from the bytes, so check that new characters are read back correctly.
        if after.text.utf8 != text:
            raise _cannot_keep(path, file.text.encoding)
        if saved.isascii() and (declared := _DECLARES_OTHER_THAN_UTF8.match(saved)):
            raise _cannot_keep(path, declared[1].decode())
    _check_still_hidden(path, file, after)
    return data, after.indexed


def _encoded(path: str, saved: bytes, file: MaskedText, text: bytes) -> bytes:
    with suppress(UnicodeError):
        if file.text.saved(file.text.utf8) == saved:  # otherwise bytes outside the edit would change
            return file.text.saved(text)
    raise _cannot_keep(path, file.text.encoding)


def _cannot_keep(path: str, encoding: str) -> InvalidError:
    return InvalidError(
        f"{path} is saved as {encoding}, which this edit could not keep. "
        "Write new characters as escapes, or save the file as UTF-8."
    )


def _check_still_hidden(path: str, before: MaskedText, after: MaskedText) -> None:
    """Secrets are recognised by their context, so an edit beside one could expose it in the diff and the index."""

    def times_hidden(file: MaskedText, value: bytes) -> int:
        return file.text.utf8.count(value) - file.indexed.count(value)

    for value in {before.text.utf8[each.start : each.end] for each in before.secrets}:
        if times_hidden(after, value) < times_hidden(before, value):
            raise InvalidError(f"The edit would uncover a hidden secret in {path}. Make this change in an editor.")
