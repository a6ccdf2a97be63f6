"""Opens a decision board in the user's browser, as soon as the server's progress says where it is."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import msgspec

from symhive.base.board_link import board_in, view_of
from symhive.base.errors import SymhiveError
from symhive_cli.bridge.protocol import Message
from symhive_cli.bridge.upstream import Link
from symhive_cli.client import Client

TOOL = "decision_board"
OWN_TOKEN = "symhive-board"


def ask_on_board(link: Link, body: bytes, client: Client) -> Iterator[bytes]:
    """As `link.post`. If the agent's client asked for no progress, the bridge asks for it and keeps it to itself."""
    if not _can_open(client):
        yield from link.post(body, client.calling_as(browser="0"))
        return
    request = msgspec.json.decode(body)
    request["params"]["_meta"] = {"progressToken": OWN_TOKEN} | (request["params"].get("_meta") or {})
    is_open = False
    for reply in link.post(msgspec.json.encode(request), client.calling_as(browser="1")):
        message = msgspec.json.decode(reply, type=Message)
        if not is_open and (board_id := board_in(message.param("message") or "")):
            _open(client, board_id)
            is_open = True
        if message.param("progressToken") != OWN_TOKEN:
            yield reply


def _can_open(client: Client) -> bool:
    """A browser cannot use the bridge's ssh tunnel. Without a display, Python would start one for the terminal."""
    given = os.environ.get
    has_desktop = sys.platform in ("darwin", "win32") and not given("SSH_CONNECTION")
    has_display = has_desktop or given("DISPLAY") or given("WAYLAND_DISPLAY")
    return not client.tunnel and bool(given("BROWSER") or (has_display and not given("CI")))


def _open(client: Client, board_id: str) -> None:
    """The URL is put together here, so a server cannot have another address opened. The agent never sees its pass."""
    url = f"{client.url.rstrip('/')}/{view_of(board_id)}"
    with suppress(SymhiveError):  # the user can still sign in
        own_connection = replace(client, connection=None)  # the call's is busy
        url += "&" + urlencode({"pass": own_connection.request("POST", f"/v1/board-passes/{board_id}")["pass"]})
    # In a process of its own, since a browser that inherited this one's streams would corrupt the MCP session.
    silent = subprocess.DEVNULL
    with suppress(OSError):
        subprocess.Popen(
            [sys.executable, "-I", "-m", "webbrowser", "-t", url],
            stdin=silent, stdout=silent, stderr=silent, start_new_session=True,
        )  # fmt: skip
