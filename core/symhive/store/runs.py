"""An index run, as workers drive it. lua/runs.lua holds the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec
from redis import Redis

from symhive.base.errors import SymhiveError
from symhive.model.shard import Shard
from symhive.store import indexing, repos, tasks
from symhive.store.connection import PREFIX, atomically, encode_fields, lua_bytes, texts
from symhive.store.contents import Entry, shards_for_lua
from symhive.store.jobs import Failure
from symhive.store.repos import Repo

# A run keeps this many batches queued or running, so runs take turns at the parse workers.
MIN_WINDOW = 4


class LeaseLostError(Exception):
    """The run was cancelled, or another has taken its place."""


@dataclass(frozen=True)
class Lease:
    repo_id: str
    fence: int
    window: int


@dataclass
class Run:
    """The listing half of a run. Once it is sealed, whoever finishes the last batch publishes."""

    redis: Redis
    lease: Lease
    repo: Repo
    dirty: set[str]
    total: int = 0  # files to look at, for progress
    _steps: int = field(default=0, init=False)

    @classmethod
    def begin(cls, redis: Redis, repo_id: str, task_id: str) -> Self | None:
        """`None` if nothing is dirty or another run has the lease."""
        begun = atomically(redis, "begin", repo_id, task_id)
        if not begun:
            return None
        fence, dirty, record, worker_count = begun
        repo = repos.from_fields(dict(zip(record[::2], record[1::2], strict=True)))
        lease = Lease(repo_id, fence, max(MIN_WINDOW, 2 * worker_count))
        return cls(redis, lease, repo, set(texts(dirty)))

    def stage(self, entries: Mapping[str, Entry | None]) -> tuple[list[str], list[str]]:
        """Add to the coming snapshot. Returns the paths that lack a blob, and those that lack a shard."""
        paths = list(entries)
        packed = [lua_bytes(msgspec.msgpack.encode(each)) if each else "" for each in entries.values()]
        no_blob, no_shard = self._step("stage", paths, packed)
        return [paths[index] for index in no_blob], [paths[index] for index in no_shard]

    def add_batch(self, content_ids: Sequence[str], ready: int, *, enqueue: bool = True) -> int:
        """Have these parsed, and count `ready` other files as done. Returns the batch's number."""
        batch, in_window = self._step("add_batch", content_ids, ready, self.total, self.lease.window)
        if in_window and enqueue:
            _enqueue_batch(self.redis, self.lease, batch)
        return int(batch)

    def seal(self, **facts: str) -> None:
        self._step("seal", encode_fields(facts))

    def require_lease(self) -> None:
        """Raises if the lease is lost. Call it during a long wait, so that cancelling the run ends the wait."""
        fence = self.redis.hget(repos.key(self.lease.repo_id, "run"), "fence")
        if not fence or int(fence) != self.lease.fence:
            raise LeaseLostError

    def _step(self, function: str, *arguments: object) -> Any:
        self._steps += 1
        result = atomically(self.redis, function, self.lease.repo_id, self.lease.fence, self._steps, *arguments)
        if not result:
            raise LeaseLostError
        return result


def _enqueue_batch(redis: Redis, lease: Lease, batch: int) -> None:
    tasks.enqueue(tasks.queue_for(redis, "parse", ""), "parse", {"batch": batch, **vars(lease)})


def read_batch(redis: Redis, lease: Lease, batch: int) -> list[str]:
    """The content ids that still lack a shard; none if the run is over."""
    return texts(atomically(redis, "read_batch", lease.repo_id, lease.fence, batch))


def finish_batch(redis: Redis, lease: Lease, batch: int, shards: Mapping[str, Shard]) -> None:
    has_successor, goes_on = atomically(
        redis, "finish_batch", lease.repo_id, lease.fence, batch, shards_for_lua(shards), lease.window
    )
    if has_successor:
        _enqueue_batch(redis, lease, batch + lease.window)
    if not goes_on:
        indexing.start_due(redis, lease.repo_id)


def fail(redis: Redis, repo_id: str, error: SymhiveError, holder: int | str = "") -> None:
    """End the run that has this fence or task id, or whichever there is. The snapshot stays as it was."""
    atomically(redis, "fail", repo_id, str(holder), msgspec.json.encode(Failure.of(error)).decode(), str(error))


def busy_repos(redis: Redis) -> list[str]:
    """The repositories that have a run or are due for one. Bulk requests that await their turn are left out."""
    return texts(redis.zdiff([indexing.BUSY, f"{PREFIX}held"]))


def restart_stalled(redis: Redis) -> None:
    """Queues the tasks that were lost because a process died between changing a state and queueing the next task.

    If the queue is empty, the task cannot be waiting in it. Queueing a task twice does no harm.
    """
    parsing = tasks.queue_for(redis, "parse", "")
    for repo in repos.get_many(redis, busy_repos(redis)):
        fence, sealed = redis.hmget(repos.key(repo.id, "run"), ["fence", "sealed"])
        if not (fence and sealed):
            kinds: tuple[tasks.Kind, ...] = ("network",) if repo.source.url else ("index", "interactive")
            if all(tasks.queue_for(redis, kind, repo.source.host).is_empty() for kind in kinds):
                indexing.start_due(redis, repo.id)
        elif parsing.is_empty() and not tasks.running(parsing):
            for batch in sorted(map(int, redis.hkeys(repos.key(repo.id, "batches"))))[:MIN_WINDOW]:
                _enqueue_batch(redis, Lease(repo.id, int(fence), MIN_WINDOW), batch)
    indexing.start_due(redis)
