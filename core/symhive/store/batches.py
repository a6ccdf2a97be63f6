"""A batch is one job that indexes many repositories. lua/batches.lua counts its members and ends it."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.store import jobs, tasks
from symhive.store.connection import atomically, require_room
from symhive.store.jobs import Job

TYPE = "index_repos"


class BatchRequest(Struct, frozen=True, omit_defaults=True):
    scope: Sequence[str]  # the patterns of the key that asked; an owner's other repositories are left out
    urls: Sequence[str] = ()  # without credentials, and with any ref after an `@`
    refused: dict[str, str] = {}  # what cannot be indexed, and why
    owner: str = ""
    forks: bool = True
    archived: bool = True
    incremental: bool = True
    site: str = ""  # the URL of the owner's git host; empty for the default one


class BatchSummary(Struct, frozen=True):
    """The result of a batch."""

    indexed: int = 0
    files: int = 0
    symbols: int = 0
    parsed: int = 0
    failed: dict[str, str] = {}


def submit(redis: Redis, request: BatchRequest, host: str) -> Job:
    require_room(redis)
    queue = tasks.queue_for(redis, "network", host)
    tasks.require_capacity(queue)
    total = len(request.urls) + len(request.refused)
    title = f"{request.owner}/*" if request.owner else f"{total:,} repositories"
    batch = jobs.create(redis, TYPE, request, title=title, scope=request.scope, total=total)
    tasks.enqueue(queue, "enrol_urls", {"batch": batch})
    return jobs.get(redis, batch)


def request_of(redis: Redis, batch: str) -> BatchRequest | None:
    """The batch's request, or `None` if the batch has ended."""
    job = jobs.get(redis, batch)
    return None if job.state in jobs.ENDED else msgspec.convert(job.arguments, BatchRequest)


def refuse(redis: Redis, batch: str, name: str, reason: str) -> None:
    """Counts a member that fails before it has a job."""
    atomically(redis, "count_member", batch, name, {"repo": name, "failure": reason})


def seal(redis: Redis, batch: str) -> None:
    atomically(redis, "seal_batch", batch)
