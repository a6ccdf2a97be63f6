"""Keeps an optional service that hangs from slowing every call that uses it.

The first request waits out its whole time limit. From then on the service counts as silent, and callers are refused at
once, except that one request at a time is still sent. Its caller waits only briefly, and it goes on in the background.
As soon as one succeeds, or at least fails quickly, callers wait for the service again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from symhive.base.errors import UnavailableError

Request = Callable[[], Awaitable[Any]]


class Patience:
    def __init__(self, name: str, brief_seconds: float = 1) -> None:
        self._name, self._brief_seconds = name, brief_seconds
        self._is_silent = False
        self._trial: asyncio.Task[Any] | None = None

    async def ask(self, request: Request) -> Any:
        """`request` must have a time limit of its own, and raise `UnavailableError` at it."""
        if not self._is_silent:
            return await self._timed(request)
        if self._trial is None or self._trial.done():
            self._trial = trial = asyncio.create_task(self._timed(request))
            trial.add_done_callback(lambda _: trial.cancelled() or trial.exception())  # or asyncio logs the failure
            await asyncio.wait([trial], timeout=self._brief_seconds)
            if trial.done():
                return trial.result()
        raise UnavailableError(f"{self._name} did not answer in time lately, so this call did not wait for it.")

    async def _timed(self, request: Request) -> Any:
        started = time.monotonic()
        try:
            reply = await request()
        except UnavailableError:
            self._is_silent = time.monotonic() - started > self._brief_seconds
            raise
        self._is_silent = False
        return reply
