"""Tells the skipped files that may hold a use from those that cannot."""

import mimetypes

from symhive.model.registry import detect_language, language_of

# Left out on purpose: these are not the project's text, or are indexed under another path.
_NOT_SOURCE = ("binary", "secret", "symlink", "broken symlink", "installed", "another git worktree", "not a regular")
_DATA = (".csv", ".tsv", ".jsonl", ".ndjson", ".log", ".parquet", ".sqlite", ".db")


def may_hide_code(path: str, reason: str) -> bool:
    if reason.startswith(_NOT_SOURCE):
        return False
    if language_of(detect_language(path, b"")).is_code:
        return True
    kind, compression = mimetypes.guess_type(path)
    return not compression and not path.lower().endswith(_DATA) and (kind is None or kind.startswith("text/"))
