"""A Redis that the team runs itself: failovers, long scripts, access rules and other applications."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from importlib.resources import files

import pytest
from redis import Redis, RedisError
from rq import Queue, SimpleWorker

from symhive.store import preflight, tasks, transport
from symhive.store.connection import ACL_ADVICE
from tests.support.processes import children, kill
from tests.support.servers import replicated, running_server
from tests.support.service import SYMHIVE, Refused, free_port, running_service, wait_until

RIGHTS = ACL_ADVICE.partition(": ")[2]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    lines = ["appendonly yes", "busy-reply-threshold 10", f"user symhive on >secret {RIGHTS}"]
    with running_server(tmp_path_factory.mktemp("own") / "redis", *lines) as running:
        yield running


@pytest.fixture(scope="module")
def service(server, tmp_path_factory):
    """As a user with only the rights that the error message and the manual ask for."""
    url = server.url.replace("//", "//symhive:secret@")
    with running_service(tmp_path_factory.mktemp("service"), "--workers", "1", SYMHIVE_REDIS_URL=url) as running:
        yield running
        assert "Traceback" not in running.log()


def eventually(call):
    def attempt():
        with suppress(Refused):
            return call()

    return wait_until(attempt)


def refusal_of(call):
    try:
        call()
    except Refused as refusal:
        return f"{refusal.status} {refusal}"
    return ""


def assert_follows_a_save(project, name):
    """Needs the watcher, a worker, the scripts and the server's subscription, since no answer quotes the file."""
    project.write({f"{name}.py": f"def {name}(): ..."})
    eventually(lambda: f"{name}.py" in str(project.call("get_file_tree")["files"]))
    wait_until(lambda: not project.call("get_file_tree")["stale"])


def test_the_service_waits_while_redis_is_a_replica(server, service, tmp_path):
    project = service.index({"a.py": "def kept(): ..."})
    with running_server(tmp_path / "primary", "repl-diskless-sync-delay 1000") as primary:  # so no copy arrives
        server.redis.replicaof("127.0.0.1", primary.port)
        try:
            assert refusal_of(lambda: project.call("save_working_state", name="a", plan="b")).startswith("503 ")
            wait_until(lambda: "read-only replica" in str(project.call("get_symbol", symbol_id="kept")["notes"]))
        finally:
            server.redis.replicaof("no", "one")
    server.redis.script_flush()  # as on a server that has never run them
    assert_follows_a_save(project, "promoted")
    assert "restarting" not in service.log()


@pytest.mark.skipif(sys.platform != "linux", reason="Processes are told apart by their Linux names")
def test_the_service_waits_out_a_long_script_even_if_its_processes_restart(server, service):
    project = service.index({"a.py": ""})

    def run_for_ever():
        with suppress(RedisError):
            Redis.from_url(server.url, socket_timeout=None).eval("while true do end", 0)

    threading.Thread(target=run_for_ever, daemon=True).start()
    try:
        wait_until(lambda: "503 Redis is busy" in refusal_of(lambda: service.json("GET", "/v1/jobs")))
        kill([each for role in ("server", "janitor", "watcher", "parse") for each in children(service, role)])
        wait_until(lambda: re.search(r'busy with a long script.*"role": "server"', service.log()))
    finally:
        server.redis.script_kill()
    wait_until(service.is_healthy)
    assert_follows_a_save(project, "freed")


def test_other_applications_jobs_queues_and_workers_are_left_alone(server, service):
    redis = server.redis
    for name in ("mail", "index"):
        queue = Queue(name, connection=redis)
        queue.enqueue_at(datetime(2020, 1, 1, tzinfo=UTC), "mail.send")
        queue.enqueue("mail.send")
        redis.lmove(queue.key, queue.intermediate_queue_key)
        SimpleWorker([queue], f"{name}-worker", connection=redis).register_birth()
    redis.sadd("rq:workers", "rq:worker:expired")

    def theirs():
        queues = [Queue(name, connection=redis) for name in ("mail", "index")]
        jobs = [each.scheduled_job_registry.get_job_ids() + each.intermediate_queue.get_job_ids() for each in queues]
        return [redis.hgetall(f"rq:job:{job}") for ids in jobs for job in ids], redis.smembers("rq:workers:mail")

    before = theirs()
    tasks.reap(redis)
    assert {each["queue"] for each in service.json("GET", "/v1/workers")["workers"]} == set(tasks.KINDS)
    assert not {each["name"] for each in service.json("GET", "/v1/queues")["queues"]} & {"mail", "index"}
    assert (theirs(), len(before[0])) == (before, 4)
    assert redis.sismember("rq:workers", "rq:worker:expired")


def first_words(tmp_path, url):
    environment = {"PATH": os.environ["PATH"], "SYMHIVE_HOME": str(tmp_path), "SYMHIVE_REDIS_URL": url}
    command = [SYMHIVE, "up", "--port", str(free_port())]
    [line] = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60).stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("without", "named"), [("-xadd", "XADD"), ("resetchannels", "SUBSCRIBE"), ("-@scripting", "eval")]
)
def test_a_user_who_lacks_a_right_gets_one_sentence(server, tmp_path, without, named):
    server.redis.execute_command("ACL", "SETUSER", "poor", "reset", "on", ">secret", *RIGHTS.split(), without)
    line = first_words(tmp_path, server.url.replace("//", "//poor:secret@"))
    assert (named in line, RIGHTS in line) == (True, True), line


def test_the_rights_that_are_checked_cover_the_scripts():
    scripts = "".join(each.read_text() for each in (files("symhive.store") / "lua").iterdir())
    checked = {line.split()[0] for line in preflight.samples()}
    assert set(re.findall(r"call\('(\w+)'", scripts)) <= checked


@pytest.mark.parametrize("database", ["0", "1"])
def test_cluster_mode_gets_one_sentence(tmp_path, database):
    with running_server(tmp_path / "redis", "cluster-enabled yes", f"cluster-port {free_port()}") as cluster:
        assert "cluster mode" in first_words(tmp_path, cluster.url[:-1] + database)


def test_another_applications_queue_of_the_same_name_gets_one_sentence(server, tmp_path):
    url = server.url[:-1] + "1"
    SimpleWorker(["parse"], connection=Redis.from_url(url)).register_birth()
    assert "Another application" in first_words(tmp_path, url)


def test_the_service_follows_sentinel_to_a_new_primary(tmp_path):
    with (
        replicated(tmp_path / "redis") as servers,
        running_service(tmp_path, "--workers", "1", SYMHIVE_REDIS_URL=servers.url) as service,
    ):
        project = service.index({"a.py": ""})
        project.call("save_working_state", name="before", plan="kept")
        servers.promote_replica()
        # The old primary still accepts writes, so only the Sentinel can tell that it is the wrong place for them.
        eventually(lambda: project.call("save_working_state", name="after", plan="kept"))
        wait_until(lambda: servers.primary.redis.pubsub_numsub("symhive:news")[0][1])
        servers.replica.kill()
        assert_follows_a_save(project, "moved")
        for name in ("before", "after"):
            assert project.call("restore_working_state", name=name)["plan"] == "kept"
        assert "Traceback" not in service.log()
        assert "redis+sentinel://" in first_words(tmp_path / "other", servers.sentinel.url)


def test_a_sentinel_url_holds_several_hosts_and_both_passwords():
    url = "rediss+sentinel://me:p%40ss@one,[::1]:5000/my%20team/2?sentinel_password=other"
    pool = transport.client(url).connection_pool  # connects to nothing yet
    options = [each.connection_pool.connection_kwargs for each in pool.sentinel_manager.sentinels]
    assert [(each["host"], each["port"], each["password"]) for each in options] == [
        ("one", 26379, "other"),
        ("::1", 5000, "other"),
    ]
    assert [pool.connection_kwargs[name] for name in ("username", "password", "db")] == ["me", "p@ss", 2]
    assert (pool.service_name, "SSL" in pool.connection_class.__name__) == ("my team", True)
