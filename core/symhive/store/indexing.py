"""Asking for work: index jobs, refreshes and other jobs. `runs` is the workers' side."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.errors import BusyError, ConflictError
from symhive.base.limits import MAX_WAITING_REPOS
from symhive.store import batches, jobs, repos, tasks
from symhive.store.connection import PREFIX, atomically, require_room, texts
from symhive.store.jobs import Job
from symhive.store.repos import Source

EVERYTHING = ""  # the dirty path that stands for the whole repository
REREAD = "/"  # the dirty path that means: read files even if their stamps are unchanged
BUSY = f"{PREFIX}busy"
ADMITTED_AT_ONCE = 2  # how many bulk requests run at once on each queue, or more if the host has more workers
MAX_INTERACTIVE_PATHS = 200


class IndexRequest(Struct, frozen=True, omit_defaults=True):
    """An option left as `None` keeps the value that the repository was last indexed with."""

    source: Source
    incremental: bool = True  # False reads every file again
    extra_ignore_patterns: Sequence[str] | None = None
    follow_symlinks: bool | None = None
    watched: bool | None = None  # True makes it a `watch` job
    bulk: bool = False  # waits its turn, and leaves workers free for other requests


def submit(redis: Redis, request: IndexRequest, batch: str = "") -> Job:
    """Creates an index job. It ends with the first run that begins after this call."""
    if redis.scard(BUSY) >= MAX_WAITING_REPOS:
        raise BusyError(f"{MAX_WAITING_REPOS:,} repositories are waiting to be indexed. Try again later.")
    require_room(redis)
    source, repo_id = request.source, request.source.repo_id
    kind = "watch" if request.watched else "index_folder" if source.root else "index_repo"
    claim = repos.register(redis, source)
    job_id = jobs.create(redis, kind, request, claim.name, repo_id, batch=batch, keys_from=claim.keys_from)
    options = {name: getattr(request, name) for name in ("extra_ignore_patterns", "follow_symlinks", "watched")}
    repos.update(redis, repo_id, **{name: value for name, value in options.items() if value is not None})
    paths = [EVERYTHING] if request.incremental else [EVERYTHING, REREAD]
    if not atomically(redis, "request", repo_id, paths, job_id, request.bulk):
        jobs.report(redis, job_id, "cancelled", message="The repository was removed.")
    start_due(redis, repo_id)
    return jobs.get(redis, job_id)


def mark_dirty(redis: Redis, repo_id: str, paths: Collection[str], *, bulk: bool = False) -> int:
    """Returns a ticket: the snapshot shows these files or folders once `Repo.settled` has reached it."""
    ticket: int = atomically(redis, "request", repo_id, list(paths), "", bulk)
    return ticket


def refresh(redis: Redis, repo_id: str, paths: Collection[str], *, bulk: bool = False) -> int:
    """Have `paths` indexed again, without a job record. Returns the ticket."""
    ticket = mark_dirty(redis, repo_id, paths, bulk=bulk)
    start_due(redis, repo_id)
    return ticket


def start_due(redis: Redis, *repo_ids: str) -> None:
    """Queue a run for each of these that needs one, and for the bulk requests whose turn has come."""
    admitted = texts(atomically(redis, "admit", ADMITTED_AT_ONCE))
    for repo_id in {*repo_ids, *admitted}:
        count, whole = atomically(redis, "due", repo_id)
        if count and (repo := repos.get(redis, repo_id)):
            kind: tasks.Kind = "index" if whole or count > MAX_INTERACTIVE_PATHS else "interactive"
            queue = tasks.queue_for(redis, "network" if repo.source.url else kind, repo.source.host)
            tasks.enqueue(queue, "index", {"repo_id": repo_id})


def submit_task(
    redis: Redis, name: str, arguments: Mapping[str, Any], host: str, repo: repos.Repo | None = None
) -> Job:
    """A job of the type `name`, run by the worker task of that name on the `network` queue."""
    queue = tasks.queue_for(redis, "network", host)
    tasks.require_capacity(queue)
    job_id = jobs.create(
        redis, name, arguments, *((repo.name, repo.id) if repo else ()), keys_from=repo and repo.keys_from
    )
    tasks.enqueue(queue, name, arguments, job_id=job_id)
    return jobs.get(redis, job_id)


def cancel(redis: Redis, job_id: str) -> Job:
    """Cancels the job, unless it has already ended."""
    repo_id = jobs.get(redis, job_id).repo_id
    atomically(redis, "cancel", repo_id, job_id)
    start_due(redis, repo_id)
    return jobs.get(redis, job_id)


def retry(redis: Redis, job_id: str, host: str) -> Job:
    """A new job with the arguments of one that has ended."""
    job = jobs.get(redis, job_id)
    if job.state not in jobs.ENDED:
        raise ConflictError(f"Job {job_id} is still {job.state}. Wait for it, or cancel it first.")
    if job.type in ("index_folder", "index_repo", "watch"):
        return submit(redis, msgspec.convert(job.arguments, IndexRequest))
    if job.type == batches.TYPE:
        return batches.submit(redis, msgspec.convert(job.arguments, batches.BatchRequest), host)
    repo = repos.get(redis, job.repo_id)
    return submit_task(redis, job.type, job.arguments, repo.source.host if repo else host, repo)


def admitted_jobs(redis: Redis) -> list[Job]:
    """The jobs of the bulk requests that have been admitted to run."""
    return [job for each in sorted(texts(redis.smembers(f"{PREFIX}admitted"))) for job in jobs_of(redis, each)]


def jobs_of(redis: Redis, repo_id: str) -> list[Job]:
    """The repository's index jobs that are queued or running."""
    return [jobs.get(redis, each) for each in texts(redis.zrange(repos.key(repo_id, "jobs"), 0, -1))]
