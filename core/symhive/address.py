"""Which server this user's clients call, and how. Hooks load this too, so it imports next to nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

KEY_FILE, LOCAL_FILE, REMOTE_FILE = "admin.key", "server.url", "connection.json"
PID_FILE, PERSONAL_FILE = "service.pid", "personal"
FILES = (KEY_FILE, LOCAL_FILE, REMOTE_FILE, PID_FILE, PERSONAL_FILE)


def connected(folder: Path) -> tuple[str, str] | None:
    """The URL and key of the server that the environment names, else of the one that `connect` saved."""
    if url := os.environ.get("SYMHIVE_URL"):
        return url, _given_key()
    saved = json.loads(_text_of(folder / REMOTE_FILE) or "{}")
    return (saved["url"], os.environ.get("SYMHIVE_KEY") or saved["key"]) if saved else None


def own(folder: Path) -> tuple[str, str]:
    """The URL and key of the server that last started with this data folder."""
    return _text_of(folder / LOCAL_FILE), _given_key() or _text_of(folder / KEY_FILE)


def running_pid(folder: Path) -> int | None:
    """The folder's service holds a lock on the file that names it."""
    with suppress(FileNotFoundError), (folder / PID_FILE).open("rb") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return int(file.read())
    return None


def is_on_this_machine(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def is_personal(folder: Path) -> bool:
    """Whether this user has asked, by `symhive personal on` or the environment, that nothing be recorded."""
    asked = os.environ.get("SYMHIVE_PERSONAL", "").lower() not in ("", "0", "false", "no", "off")
    return asked or (folder / PERSONAL_FILE).exists()


def _given_key() -> str:
    return os.environ.get("SYMHIVE_KEY") or os.environ.get("SYMHIVE_ADMIN_KEY", "")


def _text_of(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""
