"""The parser child, and tasks that a server asks of the workers."""

import asyncio
import os
import signal

import pytest

from symhive.base.errors import ConflictError, InvalidError, NotFoundError, SymhiveError, UnavailableError
from symhive.base.settings import Settings
from symhive.store import repos, snapshots
from symhive.store.client import Store
from symhive.store.connection import FORMAT, PREFIX, check_format, connect
from symhive_workers.parser import Crash, Parser
from symhive_workers.registry import Context, Task
from symhive_workers.run import refresh_now
from tests.support.processes import redis_of


def test_each_call_in_the_parser_child_fails_alone(monkeypatch):
    monkeypatch.setenv("SYMHIVE_PARSE_SECONDS", "0.2")
    # The sum never returns to Python, so only a kill can end it.
    inputs = [
        "1",
        "sum(range(10**15))",
        "2",
        f"__import__('os').kill(__import__('os').getpid(), {signal.SIGUSR1})",
        "1/0",
        "3",
    ]
    results = Parser().map(eval, [(each,) for each in inputs])
    assert [each.reason if isinstance(each, Crash) else each for each in results] == [
        1,
        "the parser took over 0.2 s",
        2,
        "the parser crashed",
        "the parser failed with ZeroDivisionError: division by zero",
        3,
    ]


def test_the_parser_child_persists_and_hands_errors_back():
    parser = Parser()
    assert parser.call(os.getpid) == parser.call(os.getpid) != os.getpid()
    with pytest.raises(NotFoundError, match="gone"):
        parser.call(exec, "from symhive.base.errors import *; raise NotFoundError('gone')")
    with pytest.raises(InvalidError, match="crashed"):
        parser.call(os._exit, 1)


def ask(service, task, arguments, host="local", **options):
    async def run():
        async with Store.open(Settings(home=str(service.home))) as store:
            store.host = host
            return await store.ask(task, arguments, **options)

    return asyncio.run(run())


def test_a_worker_answers_its_own_tasks_and_runs_no_other_function(service):
    assert ask(service, "index", {"repo_id": "none"}) is None
    with pytest.raises(SymhiveError, match="no task 'os\\.getpid'"):
        ask(service, "os.getpid", {})


def test_a_task_that_nobody_takes_is_withdrawn(service):
    with pytest.raises(UnavailableError, match="nothing was done"):
        ask(service, "index", {"repo_id": "none"}, host="elsewhere", seconds=0.05)
    assert not any(each["queued"] for each in service.json("GET", "/v1/queues")["queues"] if "@" in each["name"])


def test_a_task_marked_once_refuses_a_second_attempt():
    Task(print, once=False, on_failure=None).check_attempt(2)
    with pytest.raises(UnavailableError, match="never repeated"):
        Task(print, once=True, on_failure=None).check_attempt(2)


def test_a_refresh_returns_once_published_and_the_earlier_files_are_remembered(service):
    project, redis = service.index({"a.txt": "one", "b.txt": "b"}), redis_of(service)
    service.call("unwatch_folder", path=str(project.root))
    [repo] = [repo for repo in repos.every(redis) if repo.name == project.repo]
    context = Context(redis, Settings(home=str(service.home)), Parser(), "interactive", "test", "")

    def sources(entries):
        contents = snapshots.load_contents(redis, entries)
        return {path: content and content.source for path, content in contents.items()}

    for files in ({"a.txt": "two"}, {"a.txt": "three", "c.txt": "c"}):
        project.write(files)
        refresh_now(context, repo.id, list(files))
    delta = snapshots.update_since(redis, repo.id, 1)
    assert (delta.generation, delta.whole) == (3, False)
    assert sources(delta.entries) == {"a.txt": b"three", "c.txt": b"c"}
    assert sources(snapshots.entries_before(redis, repo.id)) == {"a.txt": b"one", "c.txt": None}
    assert sources(snapshots.entries_before(redis, repo.id, 2)) == {"a.txt": b"two", "c.txt": None}


def test_a_store_from_a_newer_version_is_refused(service):
    settings = Settings(redis_url=f"unix://{redis_of(service).connection_pool.connection_kwargs['path']}?db=1")
    with connect(settings) as other:
        other.set(f"{PREFIX}format", FORMAT + 1)
        with pytest.raises(ConflictError, match="newer symhive"):
            check_format(other)
