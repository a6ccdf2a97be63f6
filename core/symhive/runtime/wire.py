"""What a server and its extra processes say to each other, over a socket pair that nobody else has."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, NamedTuple, Self

from symhive.base.access import Caller
from symhive.store.jobs import Failure

_LENGTH_BYTES = 8


class Load(NamedTuple):
    repo_id: str


class Ask(NamedTuple):
    number: int
    caller: Caller
    tool: str
    arguments: dict[str, Any]
    repo_id: str
    hears_progress: bool


class Cancel(NamedTuple):
    number: int


class Status(NamedTuple):
    """Sent each second, and after each `Load`."""

    used_bytes: int
    repo_ids: set[str]  # those that are loaded


class Progress(NamedTuple):
    number: int
    update: Any


class WireReply(NamedTuple):
    number: int
    answer: Any  # `None` after a failure
    failure: Failure | None
    cpu_seconds: float


class Wire:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def over(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_unix_connection(sock=end))

    def send(self, message: object) -> None:
        if not self._writer.is_closing():
            data = pickle.dumps(message)
            self._writer.writelines([len(data).to_bytes(_LENGTH_BYTES), data])

    async def messages(self) -> AsyncIterator[Any]:
        """Until either side closes or ends."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
                yield pickle.loads(await self._reader.readexactly(length))

    def close(self) -> None:
        self._writer.transport.abort()
