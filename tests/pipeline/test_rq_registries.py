"""RQ's own tools tell the truth about symhive's tasks."""

import subprocess
import sys
from pathlib import Path

import pytest
from rq.job import Job
from rq.serializers import JSONSerializer

from symhive.store import tasks
from tests.support.servers import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("rq") / "redis") as running:
        yield running


def start(queue, task_id):
    """As a worker does."""
    tasks.enqueue(queue, "edit", {"source": "private code"}, task_id=task_id)
    queue.connection.lmove(queue.key, queue.intermediate_queue_key)
    tasks.claim(queue.connection, task_id, "worker")


def test_rq_info_counts_running_finished_and_failed_tasks(server):
    def info():
        command = [Path(sys.executable).with_name("rq"), "info", "--raw", "--only-queues", "--url", server.url, "parse"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    queue = tasks.queue_for(server.redis, "parse", "")
    for task_id, failure in {"first": "", "second": "", "third": "not_found"}.items():
        start(queue, task_id)
        tasks.release(queue, task_id, "worker", failure)
    start(queue, "fourth")
    assert info() == "queue parse 0, 1 executing, 2 finished, 1 failed"

    # What a dashboard lists.
    registries = [queue.started_job_registry, queue.finished_job_registry, queue.failed_job_registry]
    ids = [job_id for registry in registries for job_id in registry.get_job_ids()]
    jobs = Job.fetch_many(ids, server.redis, JSONSerializer)
    assert [job.get_status().value for job in jobs] == ["started", "finished", "finished", "failed"]
    assert all(job.func_name == "edit" and job.started_at <= job.ended_at and not job.args for job in jobs[1:])

    tasks.bury(server.redis, "worker")
    assert info() == "queue parse 1, 0 executing, 2 finished, 1 failed"


def test_the_finished_registry_is_bounded(server):
    queue, redis = tasks.queue_for(server.redis, "index", "local"), server.redis
    registry = queue.finished_job_registry.key
    redis.zadd(registry, {f"old{number}": redis.time()[0] + 400 for number in range(10_000)})
    redis.hset("rq:job:old0", "status", "finished")
    start(queue, "new")
    tasks.release(queue, "new", "worker")
    assert (redis.zcard(registry), redis.exists("rq:job:old0")) == (10_000, 0)
    assert 0 < redis.ttl("rq:job:new-finished") <= 500
