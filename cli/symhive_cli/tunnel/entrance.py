"""A tunnel's URL, and its end on this machine. Hooks load this too, so it imports next to nothing.

Whoever answers at this end is sent the key, so it must never be anybody but our own ssh. A bare port would not do:
once ssh has ended, any user of the machine can listen there. So the end is a socket file in a private folder. Windows
cannot forward one, and there each connection is checked to have reached the ssh process that we started.
"""

import hashlib
import json
import os
import re
import socket
from pathlib import Path
from typing import NamedTuple, Self

from symhive.base.errors import InvalidError
from symhive.base.platform import WINDOWS

TUNNELS_FOLDER = "tunnels"
USES_A_PORT = WINDOWS

_NAME = r"\w[\w.-]*|\[[\w:.]+\]"
_LOGIN = rf"(?:\w[\w.@+\\-]*@)?(?:{_NAME})(?::\d{{1,5}})?"
_URL = rf"(https?)\+ssh://({_LOGIN})/((?:{_NAME}):\d{{1,5}})(/[\w./-]*)?"


class Tunnel(NamedTuple):
    """Written as a URL: `http+ssh://ana@build/127.0.0.1:9120`. No client can take that for a local address."""

    scheme: str
    login: str  # `[user@]host[:port]`. It never starts with `-`, so ssh cannot take it for an option
    far_end: str  # the server's `host:port`, as the machine that we log in to reaches it
    prefix: str = ""

    @classmethod
    def of(cls, url: str) -> Self:
        if not (found := re.fullmatch(_URL, url)):
            raise InvalidError(f"{url!r} is not a tunnel's URL. Write it as http+ssh://USER@HOST/127.0.0.1:PORT.")
        return cls(*found.groups(""))

    @property
    def url(self) -> str:
        return f"{self.scheme}+ssh://{self.login}/{self.far_end}{self.prefix}"

    def file(self, data_folder: Path, ending: str) -> Path:
        """Each tunnel has files of its own, so that one server's key never goes to another."""
        return data_folder / TUNNELS_FOLDER / f"{hashlib.sha256(self.url.encode()).hexdigest()[:16]}.{ending}"

    def enter(self, data_folder: Path) -> socket.socket:
        """A connection to the server. Raises `OSError` at once if the tunnel is down."""
        if USES_A_PORT:
            return _to_port(self.file(data_folder, "port"))
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(os.fspath(self.file(data_folder, "sock")))
        except OSError:
            connection.close()
            raise
        return connection


def is_login(text: str) -> bool:
    return bool(re.fullmatch(_LOGIN, text))


class Listener(NamedTuple):
    """The ssh process that forwards a port."""

    pid: int
    started_at: float  # tells it from a later process with the same id
    port: int

    @classmethod
    def read(cls, record: Path) -> Self:
        return cls(*json.loads(record.read_bytes()))

    def is_listening(self) -> bool:
        import psutil  # type: ignore[import-untyped]

        try:
            process = psutil.Process(self.pid)
            addresses = [each.laddr for each in process.net_connections("tcp4") if each.status == psutil.CONN_LISTEN]
            return process.create_time() == self.started_at and ("127.0.0.1", self.port) in addresses
        except psutil.Error:
            return False


def _to_port(record: Path) -> socket.socket:
    """ssh never listens twice. So if it has the port both before and after, the connection is to it."""
    if (ssh := Listener.read(record)).is_listening():
        connection = socket.create_connection(("127.0.0.1", ssh.port))
        if ssh.is_listening():
            return connection
        connection.close()
    raise ConnectionRefusedError("The tunnel is down.")
