"""An extra server process, which answers what the first one passes on. `runtime/extras.py` says when that happens."""

import asyncio
from functools import partial

from symhive.base import heap
from symhive.runtime.call import Call, Update
from symhive.runtime.service import Service
from symhive.runtime.wire import Ask, Cancel, Load, Progress, Status, Wire, WireReply
from symhive.server.dispatch import answer_in_time, tool_named
from symhive.server.responses import explained
from symhive.store.jobs import Failure

STATUS_SECONDS = 1


class ExtraServer:
    def __init__(self, service: Service, wire: Wire) -> None:
        self._service, self._wire = service, wire
        self._answering: dict[int, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        """Until the first server closes the wire, or ends."""
        self._service.spawn(self._keep_reporting())
        async for message in self._wire.messages():
            match message:
                case Load():
                    self._service.spawn(self._load(message.repo_id))
                case Ask():
                    self._answering[message.number] = asyncio.create_task(self._answer(message))
                case Cancel() if task := self._answering.pop(message.number, None):
                    task.cancel()

    async def _keep_reporting(self) -> None:
        while True:
            self._report()
            await asyncio.sleep(STATUS_SECONDS)

    def _report(self) -> None:
        self._wire.send(Status(heap.used_bytes(), self._service.views.loaded()))

    async def _load(self, repo_id: str) -> None:
        self._service.store.outdate(repo_id)
        if repo := (await self._service.store.repos()).get(repo_id):
            await self._service.views.read(repo, lambda _: None)
            self._report()

    async def _answer(self, asked: Ask) -> None:
        self._service.store.outdate(asked.repo_id)  # the news of the caller's last write may not have come yet
        call = Call(self._service, asked.caller, partial(self._relay, asked.number) if asked.hears_progress else None)
        try:
            fitted = await answer_in_time(call, tool_named(asked.tool), asked.arguments)
            self._wire.send(
                WireReply(asked.number, fitted, None, self._service.timekeeper.last_cpu_seconds(asked.tool))
            )
        except Exception as error:
            self._wire.send(WireReply(asked.number, None, Failure.of(explained(error)), 0))
        finally:
            self._answering.pop(asked.number, None)

    async def _relay(self, number: int, update: Update) -> None:
        self._wire.send(Progress(number, update))
