"""Stateless streamable HTTP. A reply is streamed only where that helps: a stream costs twice as much."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from symhive.service.guard import MAX_REQUEST_BYTES
from symhive.tools.registry import all_tools


class Transport:
    def __init__(self, server: Server[Any]) -> None:
        # Host and Origin are the guard's to check.
        self._plain, self._streaming = (
            StreamableHTTPSessionManager(
                server, json_response=plain, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
            )
            for plain in (True, False)
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._plain.run(), self._streaming.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await (self._plain if _is_quiet_read(body) else self._streaming).handle_request(scope, replay, send)


def _is_quiet_read(body: bytes) -> bool:
    """Whether this calls a tool that reads, and asks for no progress. Other tools may need keep-alives."""
    try:
        params = msgspec.json.decode(body)["params"]
        return all_tools()[params["name"]].role == "read" and "progressToken" not in params.get("_meta", ())
    except (ValueError, LookupError, TypeError, RecursionError, msgspec.DecodeError):
        return False
