"""Stateless streamable HTTP. A reply is streamed only where that helps: a stream costs twice as much."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgspec
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from symhive.server.guard import MAX_REQUEST_BYTES
from symhive.server.leaving import while_connected
from symhive.tools.registry import all_tools


@asynccontextmanager
async def serving(server: Server[Any]) -> AsyncIterator[ASGIApp]:
    # The Host and Origin headers are checked by the server's guard, before a request gets here.
    plain, streaming = (
        StreamableHTTPSessionManager(
            server, json_response=as_json, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
        )
        for as_json in (True, False)
    )

    async def transport(scope: Scope, receive: Receive, send: Send) -> None:
        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        with suppress(ClientDisconnect):
            body = await Request(scope, receive).body()
            unread: list[Message] = [{"type": "http.request", "body": body}]
            if _is_quiet_read(body):
                async with while_connected(receive):  # the SDK only notices a disconnect on a stream
                    await plain.handle_request(scope, replay, send)
            else:
                await streaming.handle_request(scope, replay, send)

    async with plain.run(), streaming.run():
        yield transport


def _is_quiet_read(body: bytes) -> bool:
    """Whether this calls a tool that reads, and asks for no progress. Other tools may need keep-alives."""
    try:
        params = msgspec.json.decode(body)["params"]
        return all_tools()[params["name"]].role == "read" and "progressToken" not in params.get("_meta", ())
    except (ValueError, LookupError, TypeError, RecursionError, msgspec.DecodeError):
        return False
