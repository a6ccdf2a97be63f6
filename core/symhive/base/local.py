"""The private files in the data folder by which a client finds the server on its own machine."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from symhive.base.address import KEY_FILE
from symhive.base.settings import Settings


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def admin_key_file(settings: Settings) -> Path:
    return settings.data_folder / KEY_FILE


def admin_key(settings: Settings) -> str:
    """The configured admin key, or else the one in the data folder, which is created on first use."""
    if settings.admin_key.strip():
        return settings.admin_key.strip()
    path = admin_key_file(settings)
    if not path.exists():
        with suppress(FileExistsError):
            write_private(path, new_secret("shk") + "\n", replace=False)
    return path.read_text().strip()


def write_private(path: Path, content: str | bytes, *, replace: bool = True) -> None:
    """Writes the file atomically. Only its owner can read it, even while it is being written."""
    data = content.encode() if isinstance(content, str) else content
    with suppress(OSError):
        # A restart writes the same content again. Skipping that write lets it succeed on a full disk.
        if replace and path.stat().st_mode & 0o777 == 0o600 and path.read_bytes() == data:
            return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(0o600)
        draft.write_bytes(data)
        (os.replace if replace else os.link)(draft, path)
