"""`/mcp`. The SDK takes as long to import as all the rest of the server, so it loads on first use."""

import asyncio
from importlib import import_module

from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from symhive.server.app import AppPart


class Endpoint:
    def __init__(self) -> None:
        self._transport: asyncio.Future[ASGIApp] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._transport is None:
            self._transport = asyncio.get_running_loop().create_future()
            scope["app"].state.service.spawn(_run(self._transport))
        transport = await asyncio.shield(self._transport)
        await transport(scope, receive, send)


async def _run(started: asyncio.Future[ASGIApp]) -> None:
    try:
        await asyncio.to_thread(import_module, "symhive_gateway.server")
        from symhive_gateway.server import build_server
        from symhive_gateway.transport import serving

        async with serving(build_server()) as transport:
            started.set_result(transport)
            await asyncio.Future()
    except Exception as error:
        started.set_exception(error)


def gateway() -> AppPart:
    return AppPart([Route("/mcp", Endpoint())])
