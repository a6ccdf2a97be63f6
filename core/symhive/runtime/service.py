"""What one server process holds. All of it can be rebuilt from the store."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from typing import Any, Self

from redis import RedisError

from symhive.base import cipher, local
from symhive.base.deadline import CountingThreads
from symhive.base.errors import SymhiveError, UnavailableError
from symhive.base.settings import Settings
from symhive.runtime.catalog import Catalog
from symhive.runtime.copies import Copies
from symhive.runtime.eviction import Evictor
from symhive.runtime.extras import Extras
from symhive.runtime.freshness import Freshness
from symhive.runtime.glances import Glances
from symhive.runtime.keyring import Keyring
from symhive.runtime.meter import Meter
from symhive.runtime.patience import Patience
from symhive.runtime.timekeeper import Timekeeper
from symhive.runtime.views import Views
from symhive.runtime.watchers import Watchers
from symhive.store import keys, tasks
from symhive.store.client import Store

log = logging.getLogger(__name__)

THREADS = 256  # made as they are needed. Most only wait, for Redis, a lock or their turn


class Service:
    def __init__(
        self, settings: Settings, store: Store, keys_changed: asyncio.Event, reconnected: asyncio.Event
    ) -> None:
        self.settings = settings
        self.store = store
        self.keyring = Keyring(store, local.admin_key(settings), keys_changed)
        self.repos = Catalog(store)
        self.views = Views(store, settings, reconnected)
        self.copies = Copies(store, self.views)
        self.evictor = Evictor(self.views)
        self.extras = Extras(self.evictor, self.spawn)
        self.glances = Glances(store, settings)
        self.watchers = Watchers(store, settings)
        self.freshness = Freshness(store, self.views, self.glances, self.watchers)
        self.timekeeper = Timekeeper()
        self.meter = Meter(store)
        self.cortex_patience = Patience("Cortex")
        self._background: set[asyncio.Task[Any]] = set()

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        asyncio.get_running_loop().set_default_executor(CountingThreads(THREADS))
        cipher.make_first_key()
        async with Store.open(settings) as store:
            # A new connection to Redis wakes every topic. Nothing else wakes "reconnected".
            with store.news(keys.TOPIC) as keys_changed, store.news("reconnected") as reconnected:
                service = cls(settings, store, keys_changed, reconnected)
                service.spawn(service._forget_removed_repos())
                service.spawn(service.glances.follow_store())
                service.spawn(service.meter.keep_flushing())
                service.spawn(service.evictor.keep_within_limit())
                try:
                    yield service
                finally:
                    for task in service._background:
                        task.cancel()

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Runs `work` with nobody waiting for it. A failure is logged."""

        def ended(task: asyncio.Task[Any]) -> None:
            self._background.discard(task)
            if not task.cancelled() and (error := task.exception()):
                is_expected = isinstance(error, SymhiveError | RedisError)
                log.warning("Background work failed: %s", error, exc_info=None if is_expected else error)

        task = asyncio.create_task(work, context=Context())  # or it would end with the question that began it
        self._background.add(task)
        task.add_done_callback(ended)

    async def check_ready(self) -> None:
        if missing := await self.store.call(tasks.unstaffed, self.store.host):
            raise UnavailableError(f"No worker serves {', '.join(missing)}. Start one with `symhive worker`.")

    async def _forget_removed_repos(self) -> None:
        with self.store.news("repo") as changed:
            while await changed.wait():
                changed.clear()
                with suppress(UnavailableError):
                    repos = await self.store.repos()
                    self.views.keep_only(repos)
                    self.glances.keep_only(repos)
                await asyncio.sleep(1)
