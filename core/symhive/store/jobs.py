"""Job records and their event streams. A job is what a user follows; `tasks` are what workers run."""

import secrets
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.errors import NotFoundError, SymhiveError
from symhive.store.connection import PREFIX, atomically, decode_fields, encode_fields, texts

State = Literal["queued", "running", "done", "failed", "cancelled"]
ENDED = frozenset({"done", "failed", "cancelled"})
KEPT_SECONDS = 7 * 24 * 3600  # as in lua/jobs.lua


class Failure(Struct, frozen=True):
    code: str
    message: str
    status: int

    @classmethod
    def of(cls, error: SymhiveError) -> "Failure":
        return cls(error.code, str(error), error.status)

    def as_error(self) -> SymhiveError:
        error = _error_class(SymhiveError, self.code) or SymhiveError
        made = error.__new__(error)
        made.args, made.code, made.status = (self.message,), self.code, self.status
        return made


def _error_class(base: type[SymhiveError], code: str) -> type[SymhiveError] | None:
    if base.code == code:
        return base
    return next(filter(None, (_error_class(each, code) for each in base.__subclasses__())), None)


class Job(Struct, frozen=True):
    job_id: str
    type: str
    state: State
    created_at: float
    repo: str = ""  # the repository's name
    repo_id: str = ""
    keys_from: float = 0  # copied from `Repo.keys_from`
    batch: str = ""  # the job that this one is a member of
    title: str = ""  # only a batch has one
    scope: tuple[str, ...] = ("*",)  # a job that spans repositories may name only those matching these patterns
    arguments: dict[str, Any] = {}
    started_at: float | None = None
    finished_at: float | None = None
    done: int = 0  # files, for an index job
    total: int = 0
    message: str = ""
    result: dict[str, Any] | None = None  # of an index job: files, symbols, parsed, generation
    error: Failure | None = None


class Event(Struct, frozen=True):
    id: str  # for `Last-Event-ID`
    name: str  # a state that the job entered, or `progress`
    data: dict[str, Any]  # `state`, and the fields of `Job` that changed


def _key(job_id: str) -> str:
    return f"{PREFIX}job:{job_id}"


def create(redis: Redis, type: str, arguments: object, repo: str = "", repo_id: str = "", **more: object) -> str:
    """Creates a queued job and returns its id. `more` holds further fields of `Job`."""
    job_id = secrets.token_hex(8)
    fields = {"job_id": job_id, "type": type, "state": "queued", "arguments": arguments}
    fields |= {name: value for name, value in more.items() if value}
    atomically(redis, "create_job", job_id, encode_fields(fields | {"repo": repo, "repo_id": repo_id}))
    return job_id


def report(redis: Redis, job_id: str, event: str, **fields: object) -> bool:
    """Moves the job to the state `event`, or adds an event such as `progress`. Returns False if nothing changed."""
    return bool(atomically(redis, "report", job_id, event, encode_fields(fields)))


def get(redis: Redis, job_id: str) -> Job:
    fields = job_id.isalnum() and redis.hgetall(_key(job_id))
    if not fields:
        raise NotFoundError(f"There is no job {job_id!r}. Check the id; jobs are kept for a week.")
    return msgspec.convert(decode_fields(fields), Job)


def recent(redis: Redis, count: int = 100, offset: int = 0) -> list[Job]:
    """Newest first."""
    pipeline = redis.pipeline(transaction=False)
    for job_id in texts(redis.lrange(f"{PREFIX}jobs", offset, offset + count - 1)):
        pipeline.hgetall(_key(job_id))
    return [msgspec.convert(decode_fields(fields), Job) for fields in pipeline.execute() if fields]


def dismiss(redis: Redis, job_id: str) -> None:
    """Takes a job off the dashboard. Its record stays."""
    redis.set(f"{_key(job_id)}:dismissed", 1, ex=KEPT_SECONDS)


def undismissed(redis: Redis, found: Sequence[Job]) -> list[Job]:
    marks: Any = redis.mget([f"{_key(job.job_id)}:dismissed" for job in found]) if found else []
    return [job for job, mark in zip(found, marks, strict=True) if not mark]


def events_after(redis: Redis, job_id: str, last_id: str) -> list[Event]:
    events = []
    stream: Any = redis.xrange(f"{_key(job_id)}:events", f"({last_id}")
    for event_id, fields in stream:
        data = decode_fields(fields)
        events.append(Event(event_id.decode(), data.pop("event"), data))
    return events
