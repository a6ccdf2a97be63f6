"""Joins a team's server, by its URL or through ssh, and leaves it."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from symhive.base import address, local
from symhive.base.errors import InvalidError, SymhiveError
from symhive.base.settings import Settings
from symhive_cli.client import Client
from symhive_cli.tunnel import ssh
from symhive_cli.tunnel.entrance import Tunnel, is_login


def login_in(typed: str) -> str:
    """`[user@]host`, or ssh's own URL, which may have a port."""
    login = typed.removeprefix("ssh://").rstrip("/") if typed.startswith("ssh://") else typed
    if not is_login(login) or (":" in login and login == typed):
        raise InvalidError(
            f"{typed!r} is not a host for ssh. Write USER@HOST or ssh://USER@HOST:PORT, "
            "or give a server's URL and a code from `symhive keys invite`."
        )
    return login


def url_in(typed: str, allow_http: bool) -> str:
    if typed.startswith("ssh://") or ("@" in typed and "://" not in typed):
        raise InvalidError("Through ssh, symhive gets a join code itself. Leave yours out.")
    url = (typed if "://" in typed else f"http://{typed}").rstrip("/").removesuffix("/mcp")
    if not allow_http:
        address.require_privacy(url, "pass --allow-http")
    return url


def url_from_here(login: str, url_there: str, allow_http: bool) -> str:
    """A server is reached through ssh unless it has an address of its own that is safe to send a key to."""
    if not address.is_loopback(url_there) and (allow_http or not address.is_in_the_clear(url_there)):
        return url_there
    parts = urlsplit(url_there)
    port = "" if parts.port else f":{address.PORTS[parts.scheme]}"
    return Tunnel.of(f"{parts.scheme}+ssh://{login}/{parts.netloc}{port}{parts.path}").url


def join(url: str, code: str, sync: bool) -> dict[str, Any]:
    """Returns the new key. If joining fails, the connection that was saved before stays as it is."""
    folder = Settings.load().data_folder
    before = address.saved_url(folder)
    try:
        issued: dict[str, Any] = Client(url).request("POST", "/v1/join", {"code": code, "device": socket.gethostname()})
        local.write_private(folder / address.REMOTE_FILE, address.connection_record(url, issued["key"], sync))
    finally:
        for unused in {before, url} - {address.saved_url(folder)}:
            close_tunnel(unused, folder)
    return issued


def leave() -> None:
    settings = Settings.load()
    url = address.saved_url(settings.data_folder)
    with suppress(SymhiveError):  # they expire anyway
        if server := Client.connected(settings):
            server.request("DELETE", "/v1/copies")
    (settings.data_folder / address.REMOTE_FILE).unlink(missing_ok=True)
    close_tunnel(url, settings.data_folder)


def close_tunnel(url: str, data_folder: Path) -> None:
    if address.is_tunnel(url):
        with suppress(SymhiveError):
            ssh.close(Tunnel.of(url), data_folder)
