"""This machine: its home folders, and the private files by which a client finds the server on it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from symhive.settings import Settings


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def admin_key_file(settings: Settings) -> Path:
    return settings.data_folder / "admin.key"


def admin_key(settings: Settings) -> str:
    """The configured key, or else the one in the data folder, which the first to ask mints."""
    if settings.admin_key:
        return settings.admin_key
    path = admin_key_file(settings)
    if not path.exists():
        with suppress(FileExistsError):
            write_private(path, new_secret("shk") + "\n", replace=False)
    return path.read_text().strip()


def holds_a_home(folder: Path) -> bool:
    """Whether this real path is somebody's home folder or lies above one, as `/` does."""
    usual = {str(folder), str(folder.parent)} & {"/home", "/Users"} or folder == Path("/root")
    own = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path` raises for a user without a home)
    return bool(usual) or own.is_relative_to(folder)


def write_private(path: Path, content: str | bytes, *, replace: bool = True) -> None:
    """The file appears whole, and only its owner can ever read it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(0o600)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        (os.replace if replace else os.link)(draft, path)
