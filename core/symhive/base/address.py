"""Which server this user's clients call, and how. Hooks load this too, so it imports next to nothing."""

import json
import os
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from symhive.base.environment import SETTINGS_FILE, is_on
from symhive.base.errors import InvalidError
from symhive.base.platform import WINDOWS

KEY_FILE, LOCAL_FILE, REMOTE_FILE = "admin.key", "server.url", "connection.json"
PID_FILE, PERSONAL_FILE, CERTIFICATE_FILE = "service.pid", "personal", "server.crt"
VAULT_KEY_FILE, AGENTS_FOLDER = "vault.key", "agents"
PORTS = {"http": 80, "https": 443}
FILES = (KEY_FILE, LOCAL_FILE, REMOTE_FILE, PID_FILE, PERSONAL_FILE, CERTIFICATE_FILE, SETTINGS_FILE, VAULT_KEY_FILE)


def connected(folder: Path) -> tuple[str, str] | None:
    """The URL and key of the server that the environment names, else of the one that `connect` saved."""
    if url := os.environ.get("SYMHIVE_URL", "").strip():
        key, is_allowed = _given_key(), False
    elif saved := _saved(folder):
        url, key, is_allowed = (saved["url"], _key_in("SYMHIVE_KEY") or saved["key"], bool(saved.get("allow_http")))
    else:
        return None
    if not is_allowed:
        require_privacy(url)
    return url, key


def require_privacy(url: str, how_to_allow: str = "run `symhive config set SYMHIVE_ALLOW_HTTP 1`") -> None:
    """Refuses plain HTTP to another machine. Call it before sending a key or a join code to `url`."""
    if is_in_the_clear(url) and not is_on("SYMHIVE_ALLOW_HTTP"):
        raise InvalidError(
            f"{url} is plain HTTP to another machine, so anyone on the way could read the key. "
            f"Use https. If the network is private, as a VPN is, {how_to_allow}."
        )


def is_in_the_clear(url: str) -> bool:
    return url.strip().lower().startswith("http:") and not is_loopback(url)


def connection_record(url: str, key: str, sync: bool = False) -> str:
    """The JSON that `connected` reads. It allows plain HTTP, so save it only after the user has accepted `url`."""
    return json.dumps({"url": url, "key": key, "allow_http": is_in_the_clear(url), "sync": sync})


def saved_url(folder: Path) -> str:
    return str(_saved(folder).get("url", ""))


def own(folder: Path) -> tuple[str, str]:
    """The URL and key of the server that last started with this data folder."""
    return _text_of(folder / LOCAL_FILE), _given_key() or _text_of(folder / KEY_FILE)


def own_certificate(folder: Path) -> str:
    """The certificate of this data folder's server, or empty if it does not use TLS."""
    return _text_of(folder / CERTIFICATE_FILE)


def running_pid(folder: Path) -> int | None:
    """The pid of this data folder's service, if it runs. A running service holds a lock on its pid file."""
    if WINDOWS:
        return None
    with suppress(FileNotFoundError), (folder / PID_FILE).open("rb") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return int(file.read())
    return None


def is_tunnel(url: str) -> bool:
    return url.startswith(("http+ssh://", "https+ssh://"))


def is_on_this_machine(url: str) -> bool:
    """Whether a path means the same to the server as to us. One at Windows' localhost runs in WSL or a container."""
    return is_loopback(url) and not is_tunnel(url) and not WINDOWS


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return False


def is_personal(folder: Path) -> bool:
    """Whether this user has asked, by `symhive personal on` or the environment, that nothing be recorded."""
    return is_on("SYMHIVE_PERSONAL") or (folder / PERSONAL_FILE).exists()


def agent_of(folder: Path, client_pid: str) -> str:
    """The id of the agent whose bridge this process started. By it, that client's hooks act as the same agent."""
    agent = _text_of(folder / AGENTS_FOLDER / client_pid) if client_pid.isdecimal() else ""
    return agent if agent.isalnum() else ""


def syncs(folder: Path, *, is_asked_for: bool = False) -> bool:
    """Whether this user's clients send their working copies. One that `is_asked_for` goes to `SYMHIVE_URL` too."""
    if is_personal(folder):
        return False
    if os.environ.get("SYMHIVE_SYNC"):
        return is_on("SYMHIVE_SYNC")
    return is_asked_for if os.environ.get("SYMHIVE_URL") else bool(_saved(folder).get("sync"))


def _saved(folder: Path) -> dict[str, Any]:
    return dict(json.loads(_text_of(folder / REMOTE_FILE) or "{}"))


def _given_key() -> str:
    return _key_in("SYMHIVE_KEY") or _key_in("SYMHIVE_ADMIN_KEY")


def _key_in(variable: str) -> str:
    """A pasted secret often ends with a line break. Python would refuse that header, and quote the key in its error."""
    key = os.environ.get(variable, "").strip()
    if not key.isprintable() or max(key, default="") > "\xff":
        raise InvalidError(f"{variable} has a line break or another character that no key has. Give the key alone.")
    return key


def _text_of(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""
