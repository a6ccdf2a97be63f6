"""Carries messages to the server, over connections that are kept open."""

import select
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import NamedTuple

import msgspec

from symhive.base.errors import UnavailableError
from symhive.base.settings import Settings
from symhive_cli import background
from symhive_cli.bridge.protocol import Message
from symhive_cli.client import Client

CUT_OFF = "The server stopped before it answered. Ask again; if that fails too, run `symhive doctor`."


class Link(NamedTuple):
    client: Client
    connection: HTTPConnection

    def post(self, body: bytes, client: Client) -> Iterator[bytes]:
        """Each message of the reply, as it arrives. `client` is this link's, with the call's headers."""
        client = client.with_headers({"Accept": "application/json, text/event-stream"})
        try:
            response = client.send(self.connection, "POST", "/mcp", body)
            if response.headers.get_content_type() == "text/event-stream":
                yield from _events(response)
            elif (reply := response.read()).startswith(b'{"jsonrpc"'):
                yield reply
            else:
                raise client.refusal(response.status, reply)
        except (OSError, HTTPException):
            raise UnavailableError(CUT_OFF) from None

    def hang_up(self) -> None:
        """Closes the connection, which is how a call to a stateless server is cancelled."""
        with suppress(OSError, AttributeError):  # it may have closed meanwhile
            self.connection.sock.shutdown(socket.SHUT_RDWR)

    @property
    def is_open(self) -> bool:
        """Whether the idle connection is still open. It only becomes readable when the server has closed it."""
        return self.connection.sock is not None and not select.select([self.connection.sock], [], [], 0)[0]


def _events(response: HTTPResponse) -> Iterator[bytes]:
    """Yields the stream's messages. If the last is not a response, the stream was cut off, and this raises."""
    answered = False
    for line in response:
        if line.startswith(b"data: {") and line.endswith(b"\n"):
            message = line.removeprefix(b"data:").strip()
            answered = msgspec.json.decode(message, type=Message).id is not None
            yield message
    if not answered:
        raise UnavailableError(CUT_OFF)


class Upstream:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Link] = []
        self.was_down = background.must_start(settings)

    @contextmanager
    def link(self) -> Iterator[Link]:
        """Lends a connection. It is checked before use, since a request that may have arrived is never sent again."""
        link = self._reused() or self._new()
        try:
            yield link
        except BaseException:
            link.connection.close()
            raise
        self._idle.append(link)

    def _reused(self) -> Link | None:
        with suppress(IndexError):
            while not (link := self._idle.pop()).is_open:
                link.connection.close()
            return link
        return None

    def _new(self) -> Link:
        client = background.server(self._settings)
        with client.reaching():
            connection = client.connect()
        return Link(replace(client, connection=connection), connection)
