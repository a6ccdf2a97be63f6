"""A task is a function in `symhive_workers.tasks` that takes a `Context` and JSON arguments.

Workers run these and nothing else, whatever name a queued job carries.
"""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from redis import Redis

from symhive.base.errors import NotFoundError, UnavailableError
from symhive.base.limits import MAX_ATTEMPTS
from symhive.base.settings import Settings
from symhive.store import repos
from symhive_workers.parser import Parser

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Context:
    redis: Redis
    settings: Settings
    parser: Parser
    queue: str  # the kind
    task_id: str
    job_id: str  # for `jobs.report`; empty unless the task was submitted as a job

    def repo(self, repo_id: str) -> repos.Repo:
        if repo := repos.get(self.redis, repo_id):
            return repo
        raise NotFoundError("The repository has been removed. Index it again.")


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    once: bool
    on_failure: Callable[..., None] | None

    def check_attempt(self, attempt: int) -> None:
        name = self.function.__name__
        if self.once and attempt > 1:
            raise UnavailableError(f"{name} was interrupted and is never repeated. Check its effect, then ask again.")
        if attempt > MAX_ATTEMPTS:
            raise UnavailableError(f"{name} was interrupted {MAX_ATTEMPTS} times. Check the workers' memory and log.")


_tasks: dict[str, Task] = {}


def task(*, once: bool = False, on_failure: Callable[..., None] | None = None) -> Callable[[F], F]:
    """A task runs again if its worker dies, so it must be idempotent or else be marked `once`.

    `on_failure` gets the context, the `SymhiveError` and the task's arguments.
    """

    def register(function: F) -> F:
        _tasks[function.__name__] = Task(function, once, on_failure)
        return function

    return register


@cache
def all_tasks() -> Mapping[str, Task]:
    for module in pkgutil.walk_packages(import_module("symhive_workers.tasks").__path__, "symhive_workers.tasks."):
        import_module(module.name)
    return _tasks
