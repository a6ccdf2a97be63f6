"""Reading a file the way that the index does."""

import os
import re
import stat
from pathlib import Path

from symhive.base.limits import MAX_FILE_BYTES
from symhive.base.notebooks import cells_as_text, is_notebook
from symhive.base.platform import PLAIN_FILE, with_slashes
from symhive.base.privacy.kinds import secrets_in
from symhive.base.privacy.masks import MaskedText, Secret
from symhive.base.privacy.paths import SkippedError, check_path
from symhive.base.privacy.shapes import IN_CODE
from symhive.base.saved_text import SavedText, read_text
from symhive.base.text import BOM, decode

_KEY_FILE = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")


def masked(path: str, data: bytes) -> MaskedText:
    """This file's text, with and without its secrets. Raises `SkippedError` if nothing of it may be stored."""
    check_path(path, len(data))
    if (text := read_text(data)) is None:
        raise SkippedError("binary")
    body = text.utf8.removeprefix(BOM)  # so that no rule has to allow for a BOM
    if _KEY_FILE.match(body):
        raise SkippedError("secret")
    shift = len(text.utf8) - len(body)
    return MaskedText(text, (Secret(start + shift, end + shift, mask) for start, end, mask in secrets_in(path, body)))


def storable(path: str, data: bytes) -> bytes:
    """The bytes that may be stored or shown for this file. Raises `SkippedError` if none may."""
    if is_notebook(path):
        check_path(path, len(data))
        try:
            data = cells_as_text(data)
        except ValueError:
            raise SkippedError("not a valid notebook of format 4") from None
    return masked(path, data).indexed


def without_secrets(words: str) -> str:
    """Masks the secrets in text that is not a file, such as a commit's subject."""
    text = words.encode()
    secrets = list(IN_CODE.secrets_in(text))
    return decode(MaskedText(SavedText(text), secrets).indexed) if secrets else words


def real_path_inside(root: str, path: str) -> str:
    """`path` with its links resolved, relative to `root`, which is a real path itself."""
    root, real = with_slashes(root), with_slashes(os.path.realpath(f"{root}/{path}"))
    if not real.startswith(f"{root}/"):
        raise SkippedError("symlink that leaves the folder")
    return real[len(root) + 1 :]


def read_regular(full_path: str) -> bytes:
    """Reads a regular file. It never follows a final symlink, and never blocks on a pipe or a device."""
    descriptor = os.open(full_path, os.O_RDONLY | PLAIN_FILE)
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
    below_the_top = folder.parts[1:]  # without `/`, or a drive
    usual = below_the_top in ((), ("root",)) or (below_the_top[0] in ("home", "Users") and len(below_the_top) < 3)
    own = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path` raises for a user without a home)
    return usual or own.is_relative_to(folder)
