"""What a tool can reach beyond its view."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from symhive.base import deadline
from symhive.base.access import Caller
from symhive.base.errors import ConflictError, UnavailableError
from symhive.indexes.segment import IndexPendingError
from symhive.libraries.host import visiting
from symhive.runtime.answer import Answer
from symhive.runtime.catalog import UnknownRepoError
from symhive.runtime.package_host import PackageHost
from symhive.runtime.service import Service
from symhive.snapshot.view import View
from symhive.store import jobs, tasks
from symhive.store.client import Store
from symhive.store.copies import Copy
from symhive.store.jobs import Job
from symhive.store.repos import Repo

T = TypeVar("T")

PROGRESS_SECONDS = 0.1
INDEX_FILES_SECONDS = 20  # then a question stops waiting for the indexer, and does what it can itself
POLL_SECONDS = 0.05
FIRST_INDEX_SECONDS = 45  # for a caller who hears no progress; MCP clients give up after a minute
LOST_COPY = "The server no longer has your working copy, so this describes its own snapshot. Ask again."


class Update(NamedTuple):
    done: float
    total: float | None
    message: str
    partial: Answer | None = None  # rows that the result will hold too; `message` words them


Listener = Callable[[Update], Awaitable[None]]


@dataclass
class Call:
    service: Service
    caller: Caller
    listener: Listener | None = None
    target: Repo | None = None
    named_paths: Collection[str] = ()  # as the arguments have them
    doubts: list[str] = field(default_factory=list)  # any makes the answer stale
    glancing: bool = False  # one of many repositories, whose view is not worth loading and keeping

    @property
    def store(self) -> Store:
        return self.service.store

    @property
    def repo(self) -> Repo:
        """What the `repo` argument names. No view is loaded for it, and it may have no snapshot yet."""
        assert self.target is not None, "the tool was registered with needs_repo=False"
        return self.target

    @property
    def no_change(self) -> str:
        """How to say that a diff is empty. The server cannot speak for a checkout that it does not see."""
        has_files = self.repo.source.root or (self.caller.copy and self.caller.copy.repo == self.repo.name)
        sees_the_files = has_files and not self.caller.staleness(self.repo.name) and LOST_COPY not in self.doubts
        return "Nothing has changed" if sees_the_files else "The server's copy holds no such change"

    @property
    def published(self) -> "Call":
        """The same call without the caller's working copy, for what concerns commits or is shared with others."""
        return replace(self, caller=replace(self.caller, copy=None))

    async def copy(self, repo: Repo | None = None) -> Copy | None:
        """The caller's working copy of the repository. If it names one that is not here, the answer is in doubt."""
        repo = repo or self.repo
        if not (named := self.caller.copy) or named.repo != repo.name:
            return None
        if (copy := await self.service.copies.of(self.caller, repo)) is None:
            self.doubt(LOST_COPY)
        return copy

    def doubt(self, doubt: str) -> None:
        if doubt not in self.doubts:
            self.doubts.append(doubt)

    async def find(self, typed: str | None) -> Repo:
        """Another repository, under the caller's key."""
        return await self.service.repos.find(self.caller, typed)

    async def read(self, function: Callable[[View], T], repo: Repo | None = None) -> T:
        """Runs `function` on a thread, with a fresh view.

        Each file named in a `path` field of its result is checked against the disk. If one differs, it is
        indexed and `function` runs again, so `function` must change nothing.
        """
        current = await self._indexed(repo or self.repo)
        function = partial(visiting, PackageHost(self.store, self.service.views.stock, current), function)
        copy = await self.copy(current)
        patient_until = time.monotonic() + min(INDEX_FILES_SECONDS, self.service.timekeeper.seconds / 2)
        while True:
            try:
                if copy:  # the client has just compared it with its disk
                    return await self.service.copies.read(current, copy, function)
                value, doubt = await self.service.freshness.read(current, function, self.named_paths, self.glancing)
                break
            except IndexPendingError as pending:
                if time.monotonic() > patient_until:
                    pending.stop_waiting()
                await self.report(0, None, f"{current.name}: {pending.files} files are being indexed for search")
                await asyncio.sleep(POLL_SECONDS)
        if doubt is not None:
            self.doubt(doubt)
        return value

    async def ask(
        self, task: str, arguments: Mapping[str, Any], queue: tasks.Kind = "interactive", seconds: float = 60
    ) -> Any:
        """Runs a worker's task on the repository's host. Returns its result, or raises its error."""
        # An edit that has been sent, or a download, must be waited for: its outcome stays whether or not anyone hears.
        is_job = queue == "network" or not ((question := deadline.current()) and question.may_be_partial)
        with deadline.waiting_for_job() if is_job else nullcontext():
            return await self.store.ask(task, arguments, self.target, queue=queue, seconds=seconds)

    async def report(self, done: float, total: float | None, message: str, partial: Answer | None = None) -> None:
        if self.listener:
            await self.listener(Update(done, total, message, partial))

    async def follow(self, job: Job) -> Job:
        """Reports a job's progress until it is done. Raises its error if it fails."""
        with deadline.waiting_for_job():
            await self._relay_progress(job)
        ended = await self.store.call(jobs.get, job.job_id)
        if ended.error:
            raise ended.error.as_error()
        if ended.state == "cancelled":
            raise ConflictError(f"Job {job.job_id} was cancelled. Ask again to start it anew.")
        return ended

    async def _relay_progress(self, job: Job) -> None:
        state: dict[str, Any] = {"done": 0, "total": 0}
        reported = 0.0
        async for event in self.store.events(job.job_id):
            state |= event.data
            # A count may be skipped, but not a message that may be the last for a while.
            if event.name != "progress" or "message" in event.data or time.monotonic() - reported > PROGRESS_SECONDS:
                reported = time.monotonic() if event.name == "progress" else 0
                words = state.get("message") or f"{job.repo or job.title or job.type}: {state['state']}"
                await self.report(state["done"], state["total"] or None, words)

    async def _indexed(self, repo: Repo) -> Repo:
        """The repository as it is now, once it has a snapshot."""
        patient_until = time.monotonic() + FIRST_INDEX_SECONDS
        current = (await self.store.repos()).get(repo.id)
        while current and not current.generation:
            if current.state == "failed":  # restored from a backup, and not indexed since
                raise UnavailableError(f"{repo.name} has no index. {current.error}")
            running = await self.service.repos.running_jobs(current)
            done, total = (running[0].done, running[0].total) if running else (0, 0)
            words = f"{repo.name} is being indexed for the first time"
            words += f": {done} of {total} files" if total else ""
            if not self.listener and time.monotonic() > patient_until:
                raise UnavailableError(f"{words}. Ask again shortly.")
            await self.report(done, total or None, words)
            with deadline.waiting_for_job() if self.listener else nullcontext():
                current = await self.store.settled(repo.id, max(current.requested, current.settled + 1), 0.5)
        if current is None:
            raise UnknownRepoError(f"{repo.name} was removed, or failed to index. Index it again.")
        return current
