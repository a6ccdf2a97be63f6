"""The watchers as a server sees them. Each host has one, which follows that host's folders.

A watcher may have heard of a save and not yet have asked for it to be indexed. To *flush* a watch is to have it do so
now. On the same machine, a socket first tells whether there is anything to flush, which is quick. Otherwise the request
and its answer travel through Redis.
"""

import asyncio
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import cast

from msgspec import Struct

from symhive.base.errors import UnavailableError
from symhive.base.settings import Settings
from symhive.store import watches
from symhive.store.client import Store
from symhive.store.repos import Repo
from symhive.store.watches import Flush

FLUSH_SECONDS = 1.5
BRIEF_SECONDS = 0.05
SOCKET_SECONDS = 0.25
RESEND_SECONDS = 0.05  # while nobody listens, since a watcher may be just starting
TRUST_SECONDS = 5  # after its last answer, a watcher is taken to be still polling its URL repositories

# A repository with every change so far among its requests, or else with why some may be missing.
Flushed = tuple[Repo, str]


class Watch(Struct, frozen=True):
    repo: str
    path: str
    host: str
    state: str  # "watching", or what is the matter


def watch_state(repo: Repo, absences: Mapping[str, str]) -> str:
    if not repo.watched:
        return "not watched"
    return "no watcher is running" if repo.source.host in absences else repo.watch_note or "starting"


class Watchers:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._socket = _Socket(str(watches.socket_path(settings)))
        # Hosts and watches that did not answer in time. Until they do, questions wait for them only briefly.
        self._silent_hosts: set[str] = set()
        self._busy_watches: set[str] = set()  # by the repository's id
        self._exchanges: set[asyncio.Task[bool]] = set()
        self._answered_at: dict[str, float] = {}  # by host

    async def flush(self, repo: Repo) -> Flushed:
        return (await self.flush_all([repo]))[0]

    async def flush_all(self, repos: Sequence[Repo]) -> list[Flushed]:
        """In no order. Each host's watcher is asked once for all its repositories."""
        by_host: dict[str, list[Repo]] = defaultdict(list)
        for repo in repos:
            by_host[repo.source.host].append(repo)
        flushes = [self._flush_host(host, its) for host, its in by_host.items()]
        return await flushes[0] if len(flushes) == 1 else list(chain.from_iterable(await asyncio.gather(*flushes)))

    async def _flush_host(self, host: str, repos: list[Repo]) -> list[Flushed]:
        polled = list(filter(_is_polled, repos))
        watched = [each for each in repos if each.watched and not _is_polled(each)]
        advice = "is not watched, so files that this does not quote may have changed. watch_folder follows it."
        others = [each for each in repos if not (each.watched or _is_polled(each))]
        flushed = [(repo, repo.source.root and f"{repo.name} {advice}") for repo in others]
        try:
            is_trusted = time.monotonic() < self._answered_at.get(host, -TRUST_SECONDS) + TRUST_SECONDS
            absence = await self._absence(host) if polled and not is_trusted else ""
            return [*flushed, *((repo, absence) for repo in polled), *await self._flush_folders(host, watched)]
        except UnavailableError as error:  # a loaded view can answer without Redis
            return [*flushed, *((repo, str(error)) for repo in (*polled, *watched))]

    async def _flush_folders(self, host: str, repos: list[Repo]) -> list[Flushed]:
        by_id = {repo.id: repo for repo in repos}
        is_at_hand = repos and host == self._store.host and host not in self._silent_hosts
        level = await self._socket.level_tickets(by_id) if is_at_hand else {}
        self._busy_watches.difference_update(level)
        outdated = [repo_id for repo_id, ticket in level.items() if ticket > by_id[repo_id].requested]
        for repo_id in outdated:
            self._store.outdate(repo_id)
        busy = tuple(repo_id for repo_id in by_id if repo_id not in level)
        is_flushed = not busy or await self._flushed(host, busy)
        current = await self._store.repos() if busy or outdated else by_id

        def doubt(repo_id: str, repo: Repo) -> str:
            if repo_id in level:
                return ""
            if is_flushed:
                return repo.watch_failure
            behind = "The folder's watcher has not caught up with it yet; list_watches shows its state."
            return self._advice(host) if host in self._silent_hosts else behind

        return [(now := current.get(repo_id, repo), doubt(repo_id, now)) for repo_id, repo in by_id.items()]

    async def absences(self, repos: Iterable[Repo]) -> dict[str, str]:
        """By host: what to do about each watcher that one of these needs and that does not answer."""
        hosts = sorted({repo.source.host for repo in repos if repo.watched or _is_polled(repo)})
        found = await asyncio.gather(*map(self._absence, hosts))
        return {host: absence for host, absence in zip(hosts, found, strict=True) if absence}

    async def states(self, repos: Sequence[Repo]) -> list[Watch]:
        watched = [repo for repo in repos if repo.watched]
        absences = await self.absences(watched)
        return [Watch(each.name, each.source.root, each.source.host, watch_state(each, absences)) for each in watched]

    async def _absence(self, host: str) -> str:
        return "" if await self._flushed(host, ()) else self._advice(host)

    def _advice(self, host: str) -> str:
        if host == self._store.host:
            return "The watcher is stopped or stuck, so changes go unseen. Restart `symhive up` or `symhive watcher`."
        return (
            f"No watcher answers on the host {host}, so changes there go unseen. Run `symhive watcher` on it; "
            f"if that machine has been renamed, start symhive there with SYMHIVE_NODE={host}."
        )

    async def _flushed(self, host: str, repo_ids: tuple[str, ...]) -> bool:
        """Whether the watcher confirmed in time. We listen on after that, to learn when a silent one is back."""
        is_brief = host in self._silent_hosts or not self._busy_watches.isdisjoint(repo_ids)
        exchange = asyncio.create_task(self._exchange(host, Flush(repo_ids, secrets.token_hex(8))))
        self._exchanges.add(exchange)
        exchange.add_done_callback(self._forget)
        done, _ = await asyncio.wait([exchange], timeout=BRIEF_SECONDS if is_brief else None)
        return bool(done) and exchange.result()

    def _forget(self, exchange: asyncio.Task[bool]) -> None:
        self._exchanges.discard(exchange)
        if not exchange.cancelled():
            exchange.exception()  # nobody may be waiting any more, and asyncio would log it

    async def _exchange(self, host: str, flush: Flush) -> bool:
        started, store = time.monotonic(), self._store
        with (
            store.announcement(flush.heard_topic) as heard,
            store.announcement(flush.done_topic) as done,
            store.news(flush.done_topic) as woken,
            suppress(TimeoutError),
        ):
            async with asyncio.timeout(FLUSH_SECONDS):
                while not done.is_set():  # an answer is lost while our subscription is down, so a new one asks again
                    woken.clear()
                    while not await store.call(watches.send, host, flush):
                        await asyncio.sleep(RESEND_SECONDS)
                    await woken.wait()
        if heard.is_set() or done.is_set():
            self._silent_hosts.discard(host)
            self._answered_at[host] = time.monotonic()
        elif self._answered_at.get(host, 0) < started:
            self._silent_hosts.add(host)
        if heard.is_set() and not done.is_set():
            self._busy_watches.update(flush.repo_ids)
        else:
            self._busy_watches.difference_update(flush.repo_ids)
        return done.is_set()


def _is_polled(repo: Repo) -> bool:
    return bool(repo.source.url) and not repo.is_pinned


class _Socket(asyncio.Protocol):
    """The quick way to this machine's watcher. Replies come in the order of the requests."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._transport: asyncio.Transport | None = None
        self._is_connecting = False
        self._waiting: deque[asyncio.Future[bytes]] = deque()
        self._unread = b""

    async def level_tickets(self, repo_ids: Collection[str]) -> dict[str, int]:
        """The last ticket of each of these watches that has no work left."""
        loop = asyncio.get_running_loop()
        if not self._transport and not self._is_connecting:
            self._is_connecting = True
            try:
                with suppress(OSError):
                    await asyncio.wait_for(loop.create_unix_connection(lambda: self, self._path), SOCKET_SECONDS)
            finally:
                self._is_connecting = False
        if not self._transport or self._transport.is_closing():
            return {}
        self._waiting.append(reply := loop.create_future())
        self._transport.write(f"{' '.join(repo_ids)}\n".encode())
        giving_up = loop.call_later(SOCKET_SECONDS, self._transport.abort)
        try:
            line: bytes = await reply
        finally:
            giving_up.cancel()
        return {repo_id: int(each) for repo_id, each in zip(repo_ids, line.split(), strict=False) if each.isdigit()}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, self._unread = cast(asyncio.Transport, transport), b""

    def data_received(self, data: bytes) -> None:
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            self._reply(line)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        while self._waiting:
            self._reply(b"")

    def _reply(self, line: bytes) -> None:
        if not (reply := self._waiting.popleft()).cancelled():
            reply.set_result(line)
