"""The tasks that agents give themselves and each other. They have nothing to do with the workers' tasks."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Struct
from redis import Redis

from symhive.base.errors import TooLargeError
from symhive.store.durable import wait_until_written
from symhive.store.repos import Repo
from symhive.store.team.members import Member, project_key

MAX_TASKS = 1000  # in one project. The oldest that has ended makes room
Priority = Literal["high", "normal", "low"]
State = Literal["open", "active", "blocked", "done", "cancelled"]
ENDED = ("done", "cancelled")


class Step(Struct, frozen=True):
    by: Member
    at: float
    change: str


class TeamTask(Struct, frozen=True):
    id: int
    maker: Member
    title: str = ""
    assignee: Member | None = None
    priority: Priority = "normal"
    files: list[str] = []
    state: State = "open"
    result: str = ""
    history: list[Step] = []


_decoder = msgspec.msgpack.Decoder(TeamTask)


def every(redis: Redis, repo: Repo) -> list[TeamTask]:
    """Oldest first."""
    return _every(redis, project_key(redis, repo, "tasks"))


def save(redis: Redis, repo: Repo, task_id: int | None, change: Callable[[int, TeamTask | None], TeamTask]) -> TeamTask:
    """Without an id, a new task gets one. `change` is given the id and the task so far, and may be called again."""
    key = project_key(redis, repo, "tasks")
    number: Any = task_id or redis.incr(project_key(redis, repo, "task-number"))

    def attempt(pipeline: Any) -> Any:
        packed = pipeline.hget(key, number)
        task = change(number, _decoder.decode(packed) if packed else None)
        is_full = not packed and pipeline.hlen(key) >= MAX_TASKS
        ended = [each.id for each in _every(pipeline, key) if each.state in ENDED] if is_full else []
        if is_full and not ended:
            raise TooLargeError(f"{repo.name} has {MAX_TASKS:,} unfinished tasks. Finish or cancel some.")
        pipeline.multi()
        if ended:
            pipeline.hdel(key, ended[0])
        pipeline.hset(key, number, msgspec.msgpack.encode(task))
        return task

    task: Any = redis.transaction(attempt, key, value_from_callable=True)
    wait_until_written(redis)
    assert isinstance(task, TeamTask)
    return task


def _every(redis: Redis, key: str) -> list[TeamTask]:
    values: Any = redis.hvals(key)
    return sorted(map(_decoder.decode, values), key=lambda each: each.id)
