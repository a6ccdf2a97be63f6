"""The store as a server process uses it: from the event loop, with one subscription for all its clients.

The goal is to answer a lookup without a round trip to Redis. So repositories' records are cached here, and every change
to one is announced on the `NEWS` channel, which marks the cached record as outdated. Announcements can be missed while
the subscription is down. So each new subscription outdates every record and wakes whoever waits for news.
"""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from redis import Redis

from symhive.base.errors import InvalidError, SymhiveError, UnavailableError
from symhive.base.settings import Settings
from symhive.store import indexing, jobs, repos, tasks
from symhive.store.connection import (
    NEWS,
    DiskFullError,
    OutageError,
    can_write_its_file,
    check_format,
    connect,
    connect_async,
    plain_errors,
    require_disk,
    this_host,
)
from symhive.store.repos import Repo
from symhive.store.transport import NotServingError

P = ParamSpec("P")
T = TypeVar("T")

RECONNECT_SECONDS = 0.1
CHECK_SECONDS = 1  # how often Redis is checked for a failover or a full disk
QUIET_SECONDS = 15  # a subscription that is silent for this long is pinged, and after twice as long replaced
OUTAGE_SECONDS = 30  # how long a waiting call keeps trying while Redis is unreachable
_EXACTLY = "="  # marks a waiter that has nothing to read again, and so cannot tell a false alarm

log = logging.getLogger(__name__)


class Store:
    def __init__(self, settings: Settings) -> None:
        self.host = this_host(settings)
        self.redis = connect(settings)
        self.async_redis = connect_async(settings)
        self.outage: SymhiveError | None = None  # why changes cannot reach the index now
        self._waiters: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._repos: dict[str, Repo] = {}
        self._outdated: set[str] | None = None  # ids to read again; `None` for all
        self._reading = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        store = cls(settings)
        await store.call(check_format)
        listening = asyncio.create_task(store._listen())
        try:
            yield store
        finally:
            listening.cancel()
            await asyncio.wait([listening])
            await store.async_redis.aclose()

    async def call(self, function: Callable[Concatenate[Redis, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run any function of this package off the loop: `await store.call(jobs.get, job_id)`."""
        with plain_errors():
            return await asyncio.to_thread(function, self.redis, *args, **kwargs)

    async def repos(self) -> Mapping[str, Repo]:
        """The repositories by id. Until one changes, this returns the same object and costs no round trip."""
        async with self._reading:
            outdated, self._outdated = self._outdated, set()
            try:
                if outdated is None:
                    self._repos = {repo.id: repo for repo in await self.call(repos.every)}
                elif outdated:
                    kept = {repo_id: repo for repo_id, repo in self._repos.items() if repo_id not in outdated}
                    self._repos = kept | {repo.id: repo for repo in await self.call(repos.get_many, outdated)}
            except BaseException:
                self._outdated = None
                raise
        return self._repos

    def outdate(self, repo_id: str) -> None:
        """Call this after changing a repository, so that the next read sees it without waiting for the news."""
        if self._outdated is not None:
            self._outdated.add(repo_id)

    async def settled(self, repo_id: str, ticket: int, seconds: float) -> Repo | None:
        return await self.until(repo_id, lambda repo: repo.settled >= ticket, seconds)

    async def until(self, repo_id: str, holds: Callable[[Repo], bool], seconds: float) -> Repo | None:
        """The repository once the condition holds or the time is up, or `None` if it is gone."""
        with self.news(f"repo:{repo_id}") as changed, suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while (repo := (await self.repos()).get(repo_id)) and not holds(repo):
                    await _next(changed)
        return (await self.repos()).get(repo_id)

    async def refresh(self, repo_id: str, paths: Collection[str], seconds: float) -> Repo | None:
        """Indexes `paths` again, and waits up to `seconds` for the run to end."""
        return await self.settled(repo_id, await self.call(indexing.refresh, repo_id, paths), seconds)

    async def events(self, job_id: str, last_id: str = "0-0") -> AsyncIterator[jobs.Event]:
        """The job's events after `last_id`, ending with the job."""
        if not re.fullmatch(r"[0-9]{1,18}-[0-9]{1,18}", last_id):
            raise InvalidError(f"{last_id!r} is not an event id. Send the last id received, or none.")
        with self.news(f"job:{job_id}") as changed:
            job = await self.call(jobs.get, job_id)
            ended = job.state in jobs.ENDED
            while True:
                for event in await self._patiently(jobs.events_after, job_id, last_id):
                    last_id, ended = event.id, ended or event.name in jobs.ENDED
                    if ended:
                        self.outdate(job.repo_id)
                    yield event
                if ended:
                    return
                await self._require_disk()
                await _next(changed)

    async def ask(
        self,
        task: str,
        arguments: Mapping[str, Any],
        repo: Repo | None = None,
        *,
        queue: tasks.Kind = "interactive",
        seconds: float = 60,
    ) -> Any:
        """Run a worker task on the repository's host. Returns its JSON result or raises its error."""
        target = tasks.queue_for(self.redis, queue, repo.source.host if repo else self.host)
        task_id = tasks.new_id()

        def send(_: Redis) -> None:
            tasks.require_capacity(target)
            tasks.enqueue(target, task, arguments, task_id=task_id)

        with self.news(f"reply:{task_id}") as replied:
            await self.call(send)
            try:
                reply = await asyncio.wait_for(self._reply(task_id, replied), seconds)
            except TimeoutError:
                withdrawn = await self.call(lambda _: tasks.withdraw(target, task_id))
                fate = "no worker took it, so nothing was done" if withdrawn else "it may still finish"
                raise UnavailableError(
                    f"{task} got no answer in {seconds:g} s; {fate}. Check the {queue} workers with `health`."
                ) from None
        if repo:
            self.outdate(repo.id)
        if reply.error:
            raise reply.error.as_error()
        return reply.result

    @contextmanager
    def news(self, topic: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever the topic, such as `repo:ID`, may have changed. `repo` alone covers all ids."""
        event = asyncio.Event()
        self._waiters[topic].add(event)
        try:
            yield event
        finally:
            self._waiters[topic].remove(event)
            if not self._waiters[topic]:
                del self._waiters[topic]

    def announcement(self, topic: str) -> AbstractContextManager[asyncio.Event]:
        """Unlike `news`, it is set only when the topic is really announced. A new subscription does not set it."""
        return self.news(f"{_EXACTLY}{topic}")

    async def _reply(self, task_id: str, replied: asyncio.Event) -> tasks.Reply:
        while True:
            await _next(replied)
            await self._require_disk()
            if reply := await self._patiently(tasks.take_reply, task_id):
                return reply

    async def _require_disk(self) -> None:
        """Fails a wait if the disk is full. Other outages pass by themselves, but this one needs a person."""
        if isinstance(self.outage, DiskFullError):
            await self.call(require_disk)

    async def _patiently(self, function: Callable[..., T], *arguments: str) -> T:
        for _ in range(int(OUTAGE_SECONDS / RECONNECT_SECONDS)):
            with suppress(UnavailableError):
                return await self.call(function, *arguments)
            await self._require_disk()
            await asyncio.sleep(RECONNECT_SECONDS)
        return await self.call(function, *arguments)

    async def _listen(self) -> None:
        while True:
            try:
                with plain_errors():
                    await self._follow_one_server()
            except SymhiveError as error:
                self._note(error)
            await self.async_redis.connection_pool.disconnect()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _follow_one_server(self) -> None:
        """Listens until another Redis takes over. It polls for that, since the subscription would just go silent."""
        run_id, outage = await self.call(_state)
        async with self.async_redis.pubsub() as subscription:
            await subscription.subscribe(NEWS)
            heard = checked = time.monotonic()
            while time.monotonic() - heard < 2 * QUIET_SECONDS:
                if message := await subscription.get_message(timeout=CHECK_SECONDS):
                    heard = time.monotonic()
                    self._hear(message)
                    self._note(outage)
                elif time.monotonic() - heard > QUIET_SECONDS:
                    await subscription.ping()
                if time.monotonic() - checked >= CHECK_SECONDS:
                    current, outage = await self.call(_state)
                    if current != run_id:
                        return
                    checked = time.monotonic()
                    self._note(outage)

    def _note(self, outage: SymhiveError | None) -> None:
        if str(outage) != str(self.outage):
            log.warning("%s", outage or "Redis serves again.")
            self.outage = outage
            if isinstance(outage, DiskFullError):
                self._wake([topic for topic in self._waiters if topic.startswith(("job:", "reply:"))])

    def _hear(self, message: dict[str, Any]) -> None:
        topics: Collection[str] = ()
        if message["type"] == "subscribe":  # announcements may have been missed before this subscription
            self._outdated, topics = None, [each for each in self._waiters if not each.startswith(_EXACTLY)]
        elif message["type"] == "message":
            kind, _, subject = message["data"].decode().partition(":")
            topics = (kind, f"{kind}:{subject}", f"{_EXACTLY}{kind}:{subject}")
            if kind == "repo":
                self.outdate(subject)
        self._wake(topics)

    def _wake(self, topics: Collection[str]) -> None:
        for topic in topics:
            for event in self._waiters.get(topic, ()):
                event.set()


def _state(redis: Redis) -> tuple[str, OutageError | None]:
    """The run id of the Redis primary, and the reason why it refuses writes, if it does."""
    info = redis.info("server", "replication", "persistence")
    if info["role"] != "master":
        redis.connection_pool.disconnect(inuse_connections=False)  # its address may lead elsewhere by now
        raise NotServingError("READONLY")
    return info["run_id"], None if can_write_its_file(info) else DiskFullError()


async def _next(event: asyncio.Event) -> None:
    await event.wait()
    event.clear()
