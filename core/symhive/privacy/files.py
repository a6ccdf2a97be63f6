"""Reading a file the way that the index does."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from symhive.limits import MAX_FILE_BYTES
from symhive.privacy.masks import MASK, MaskedText, Secret
from symhive.privacy.paths import SkippedError, check_path, is_env_file
from symhive.saved_text import read_text

# A header followed by key material, so that code which only mentions the header is left alone.
_PRIVATE_KEY = re.compile(rb"(PRIVATE KEY(?: BLOCK)?-----)((?:[\w\s+/=:,.\"'`#*\\]|-(?!-)){64,20000}?)(?=-----END)")
_KEY_MATERIAL = re.compile(rb"(?<!\\)[A-Za-z0-9+/=]{8,}")
_ASSIGNMENT = re.compile(
    rb"""^(?:\xef\xbb\xbf)?[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*
    (?:"(?:[^"\\]|\\.)*(?:"|\Z) | '[^']*(?:'|\Z) | `[^`]*(?:`|\Z)
      | -----BEGIN.*?(?:-----END|\Z) | (?:[^\n]*\\\r?\n)*)
    [^\n]* | [^\n]+""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def masked(path: str, data: bytes) -> MaskedText:
    """This file's text, with and without its secrets. Raises `SkippedError` if nothing of it may be stored."""
    check_path(path, len(data))
    if (text := read_text(data)) is None:
        raise SkippedError("binary")
    return MaskedText(text, _env_values(text.utf8) if is_env_file(path) else _private_keys(text.utf8))


def storable(path: str, data: bytes) -> bytes:
    """The bytes that may be stored or shown for this file. Raises `SkippedError` if none may."""
    return masked(path, data).indexed


def _env_values(text: bytes) -> Iterator[Secret]:
    """Comments go too, since they often hold old values."""
    for line in _ASSIGNMENT.finditer(text):
        yield Secret(*line.span(), line[1] + b"=" + MASK if line[1] else b"")


def _private_keys(text: bytes) -> Iterator[Secret]:
    for key in _PRIVATE_KEY.finditer(text) if b"PRIVATE KEY" in text else ():
        if text.lstrip().startswith(b"-----BEGIN"):
            raise SkippedError("secret")
        if re.search(rb"[A-Za-z0-9+/]{40}", key[2]):
            yield from (Secret(*run.span()) for run in _KEY_MATERIAL.finditer(text, *key.span(2)))


def real_path_inside(root: str, path: str) -> str:
    """`path` with its links resolved, relative to `root`, which is a real path itself."""
    real = os.path.realpath(f"{root}/{path}")
    if not real.startswith(f"{root}/"):
        raise SkippedError("symlink that leaves the folder")
    return real[len(root) + 1 :]


def read_regular(full_path: str) -> bytes:
    """Never follows a final link, and never blocks on a pipe or a device."""
    descriptor = os.open(full_path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise SkippedError("not a regular file")
        return os.read(descriptor, min(status.st_size, MAX_FILE_BYTES) + 1)
    finally:
        os.close(descriptor)


def read_storable(root: str, path: str) -> bytes:
    """What the index would hold for this file now. Raises `SkippedError` or `OSError`."""
    check_path(path)
    real = real_path_inside(root, path)
    return storable(real, read_regular(f"{root}/{real}"))


def holds_a_home(folder: Path) -> bool:
    """Whether this real path is somebody's home folder or lies above one, as `/` does."""
    usual = {str(folder), str(folder.parent)} & {"/home", "/Users"} or folder == Path("/root")
    own = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path` raises for a user without a home)
    return bool(usual) or own.is_relative_to(folder)
