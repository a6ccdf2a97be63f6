"""Tells which skipped files might contain code, so that an answer can warn of them."""

import mimetypes

from symhive.base.notebooks import is_notebook
from symhive.model.registry import detect_language, language_of

# Left out on purpose: these are not the project's text, or are indexed under another path.
_NOT_SOURCE = ("binary", "secret", "symlink", "broken symlink", "installed", "another git worktree", "not a regular")


def skip_reason(path: str, found: str) -> str:
    """The reason to keep for a skipped file. Answers never warn of "binary" files, so source is not called that."""
    is_source = found == "binary" and language_of(detect_language(path, b"")).is_code
    return "named like source, but not text" if is_source else found


def may_hide_code(path: str, reason: str) -> bool:
    if reason.startswith(_NOT_SOURCE):
        return False
    if language_of(detect_language(path, b"")).is_code or is_notebook(path):
        return True
    if reason.startswith("too large"):  # such files are nearly always data
        return False
    kind, compression = mimetypes.guess_type(path)
    return not compression and (kind is None or kind.startswith("text/"))
