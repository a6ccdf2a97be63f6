"""Lets a question, on its thread, ask the workers of a repository's host about installed packages."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import wait
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from symhive.base.deadline import checkpoint
from symhive.base.errors import SymhiveError, UnavailableError
from symhive.libraries.host import Check, Reply, Request, State, state_of
from symhive.snapshot.content import Content
from symhive.store import tasks
from symhive.store.client import Store
from symhive.store.connection import plain_errors
from symhive.store.contents import Entry
from symhive.store.repos import Repo
from symhive.store.stock import Stock

ANSWER_SECONDS = 10
POLL_SECONDS = 0.25

_shared: WeakValueDictionary[str, Content] = WeakValueDictionary()  # between repositories, by content id


class PackageHost:
    """Make it on the event loop, and use it off the loop."""

    def __init__(self, store: Store, stock: Stock, repo: Repo) -> None:
        self._store, self._stock, self._repo = store, stock, repo
        self._loop = asyncio.get_running_loop()

    def check(self, check: Check) -> State:
        if self._repo.source.host == self._store.host:  # so a warm answer needs no worker
            return state_of(self._repo.source.root, check)
        return msgspec.convert(self._run("check_packages", check=check), State)

    def ask(self, request: Request) -> tuple[Reply, Mapping[str, Content]]:
        reply, entries = msgspec.convert(self._run("read_packages", request=request), tuple[Reply, dict[str, Entry]])
        stored = [self._stock.content(each) for each in entries.values()]
        # No snapshot refers to them, so the store will collect them. From here on they are held in memory.
        with plain_errors():
            parts = zip(entries, stored, self._stock.blobs(stored), self._stock.shards(stored), strict=True)
        return reply, {
            path: _shared.setdefault(each.id, Content.held(each.blob_id, each.language, each.size, blob, shard))
            for path, each, blob, shard in parts
        }

    def _run(self, task: str, **given: object) -> Any:
        arguments = msgspec.to_builtins({"repo_id": self._repo.id, **given})
        asked = self._store.ask(task, arguments, self._repo, seconds=ANSWER_SECONDS)
        reply = asyncio.run_coroutine_threadsafe(asked, self._loop)
        while not wait([reply], POLL_SECONDS).done:
            checkpoint()
            with plain_errors():
                if "interactive" in tasks.unstaffed(self._store.redis, self._repo.source.host):
                    raise UnavailableError(f"No worker runs on the host of {self._repo.name}.")
        try:
            return reply.result()
        except SymhiveError as error:  # whatever went wrong, the question can go on without the packages
            raise UnavailableError(str(error)) from error
