"""Which language a file is in."""

import posixpath

from symhive.errors import InvalidError


def detect_language(path: str, data: bytes) -> str:
    """The language's name, or empty for plain text."""
    return "python" if posixpath.splitext(path)[1] == ".py" else ""


def language_named(typed: str) -> str:
    """The language that an argument such as `Python` or `py` means."""
    if typed.strip().lower() in ("python", "py"):
        return "python"
    raise InvalidError(f"Unknown language {typed!r}. Use one of: python.")


def extractor_version() -> str:
    """Changes whenever a shard would, so that an upgrade parses again by itself."""
    return "0"
