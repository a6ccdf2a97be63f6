"""Stops work whose caller has hung up. The HTTP server only notes that, and would let the work run on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import ClientDisconnect
from starlette.types import Receive

WATCH_AFTER_SECONDS = 0.02  # most answers come sooner, and are spared the cost of watching


@asynccontextmanager
async def while_connected(receive: Receive) -> AsyncIterator[None]:
    """Cancels the block and raises `ClientDisconnect` if the caller leaves. The body must have been read."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        interruption.reschedule(0)

    watching: list[asyncio.Task[None]] = []
    start = asyncio.get_running_loop().call_later(
        WATCH_AFTER_SECONDS, lambda: watching.append(asyncio.create_task(watch()))
    )
    try:
        async with asyncio.timeout(None) as interruption:
            yield
    except TimeoutError:
        if interruption.expired():
            raise ClientDisconnect from None
        raise
    finally:
        start.cancel()
        for task in watching:
            task.cancel()
