"""Each fault ends with a complete index, or with a clear failure and the previous index intact."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import pytest

from symhive.base.text import blob_id_of
from symhive.store import contents, garbage, repos, snapshots
from tests.support.git import commit, serving_git
from tests.support.processes import children, kill, novel_code, paused, redis_of
from tests.support.service import SYMHIVE, Refused, running_service, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Processes are told apart by their Linux names")

FILES, SYMBOLS = 80, 80 * 40


@pytest.fixture(scope="module")
def git_server(tmp_path_factory):
    with serving_git(tmp_path_factory.mktemp("git")) as server:
        yield server


@pytest.fixture(scope="module")
def service(tmp_path_factory, git_server):
    folder = tmp_path_factory.mktemp("faults")
    with running_service(folder, "--workers", "1", SYMHIVE_GITHUB_URL=git_server.url) as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture
def project(service):
    """One file indexed, and many more on disk that the next run must parse."""
    project = service.index({"old.txt": "old"})
    service.call("unwatch_folder", path=str(project.root))
    project.reindex()  # ends after whatever the watcher last asked for
    project.write(novel_code(FILES))
    return project


def ask(service, method, path, body=None):
    """Outlasts a server or a Redis that is restarting."""

    def attempt():
        with suppress(httpx.TransportError):
            response = service.http.request(method, path, json=body)
            return response.status_code != 503 and response.json()

    return wait_until(attempt, path)


def submit(service, **body):
    return ask(service, "POST", "/v1/jobs", body)["job_id"]


def outcome(service, job_id):
    def ended():
        job = ask(service, "GET", f"/v1/jobs/{job_id}")
        return job["state"] not in ("queued", "running") and job

    return wait_until(ended, "the job to end")


def stored_paths(service, name):
    """Also proves that every blob and shard of the snapshot exists."""
    redis = redis_of(service)
    [repo] = [repo for repo in repos.every(redis) if repo.name == name]
    return set(snapshots.load_contents(redis, snapshots.update_since(redis, repo.id, 0).entries))


def assert_completes(service, project, job_id):
    job = outcome(service, job_id)
    assert (job["state"], job["result"]["files"], job["result"]["symbols"]) == ("done", FILES + 1, SYMBOLS)
    assert stored_paths(service, project.repo) == {path.name for path in project.root.iterdir()}


@contextmanager
def stuck_parsing(service, project):
    """A job whose listing is done, and whose first batch the parse worker holds."""
    service.index(novel_code(1))
    [worker] = children(service, "parse")
    with paused(worker.children()) as parsers:
        job_id = submit(service, type="index_folder", path=str(project.root))

        def busy_queues():
            workers = service.json("GET", "/v1/workers")["workers"]
            return [each["queue"] for each in workers if each["state"] == "busy"]

        wait_until(lambda: busy_queues() == ["parse"])
        assert stored_paths(service, project.repo) == {"old.txt"}
        yield job_id, worker, parsers


def test_a_killed_parse_worker_loses_no_batch(service, project):
    with stuck_parsing(service, project) as (job_id, worker, parsers):
        kill([worker, *parsers])
    assert_completes(service, project, job_id)


def test_a_killed_parser_child_blames_no_file(service, project):
    with stuck_parsing(service, project) as (job_id, _, parsers):
        kill(parsers)
    assert_completes(service, project, job_id)


def test_the_batch_of_a_worker_that_only_goes_silent_is_taken_by_another(service, project):
    with stuck_parsing(service, project) as (job_id, worker, _), paused([worker]):
        command = [SYMHIVE, "worker", "--queue", "parse", "--workers", "1"]
        with subprocess.Popen(command, env=service.environment, stdout=subprocess.DEVNULL) as other:
            try:
                assert_completes(service, project, job_id)
            finally:
                other.terminate()


@pytest.mark.parametrize("role", ["server", "redis", "janitor"])
def test_a_job_outlives(service, project, role):
    with stuck_parsing(service, project) as (job_id, _, _):
        kill(children(service, role))
    assert_completes(service, project, job_id)
    wait_until(service.is_healthy)


def test_a_killed_index_worker_is_replaced_in_the_middle_of_a_fetch(service, git_server):
    commit(git_server.work_tree("team/slow"), novel_code(3))
    git_server.open.clear()
    job_id = submit(service, type="index_repo", url="team/slow")
    wait_until(lambda: git_server.requests)
    kill(children(service, "index"))
    git_server.open.set()
    assert outcome(service, job_id)["result"]["files"] == 3


@pytest.mark.parametrize("role", ["watcher", "redis"])
def test_a_watch_outlives(service, role):
    project = service.index({"a.txt": "a"})
    with paused(children(service, role)) as victims:
        project.write({"b.txt": "missed"})
        kill(victims)
    ask(service, "GET", "/v1/queues")  # until Redis has loaded
    wait_until(lambda: stored_paths(service, project.repo) == {"a.txt", "b.txt"})
    project.write({"c.txt": "seen"})
    wait_until(lambda: "c.txt" in stored_paths(service, project.repo))


def test_requests_during_a_run_merge_into_one_more_that_sees_later_changes(service, project):
    with stuck_parsing(service, project) as (first, _, _):
        project.write({"late.txt": "late"})
        later = [submit(service, type="index_folder", path=str(project.root)) for _ in range(3)]
    assert outcome(service, first)["result"]["files"] == FILES + 1
    for job_id in later:
        assert outcome(service, job_id)["result"] == {
            "files": FILES + 2,
            "symbols": SYMBOLS,
            "parsed": 0,
            "generation": 3,
        }


def test_simultaneous_first_runs_agree(service):
    root = str(service.new_folder(novel_code(20)))
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda _: service.call("index_folder", path=root), range(6)))
    assert len({(each["repo"], each["files"], each["symbols"]) for each in results}) == 1
    assert results[0]["files"] == 20


def test_collection_spares_a_running_job_and_frees_a_removed_repository(service, project):
    redis = redis_of(service)
    # Doomed before the run asks for it, which is the race that pinning exists for.
    earlier = service.index({"m0.py": (project.root / "m0.py").read_bytes()})
    service.call("remove_repo", repo=earlier.repo)
    garbage.collect(redis, 0)
    with stuck_parsing(service, project) as (job_id, _, _):
        garbage.collect(redis, 0)
        garbage.collect(redis, 0)
    assert_completes(service, project, job_id)

    blob_ids = [blob_id_of(path.read_bytes()) for path in project.root.glob("*.py")]
    service.call("remove_repo", repo=project.repo)
    for _ in range(2):
        garbage.collect(redis, 3600)
    assert all(contents.read_blobs(redis, blob_ids))
    assert garbage.collect(redis, 0) >= 2 * FILES
    assert not any(contents.read_blobs(redis, blob_ids))


def test_a_run_starts_over_if_redis_lost_a_blob(service, project):
    with stuck_parsing(service, project) as (job_id, _, _):
        blob_ids = [blob_id_of(path.read_bytes()) for path in project.root.glob("*.py")]
        redis_of(service).delete(*map(contents.blob_key, blob_ids))
    assert_completes(service, project, job_id)


def test_a_cancelled_job_publishes_nothing(service, project):
    with stuck_parsing(service, project) as (job_id, _, _):
        service.json("DELETE", f"/v1/jobs/{job_id}")
    assert outcome(service, job_id)["state"] == "cancelled"
    wait_until(lambda: all(each["state"] == "idle" for each in service.json("GET", "/v1/workers")["workers"]))
    assert stored_paths(service, project.repo) == {"old.txt"}
    assert project.reindex()["symbols"] == SYMBOLS


def test_removing_a_repository_cancels_its_job(service, project):
    with stuck_parsing(service, project) as (job_id, _, _):
        service.call("remove_repo", repo=project.repo)
    assert outcome(service, job_id)["state"] == "cancelled"
    assert project.repo not in [each["repo"] for each in service.call("list_repos")["repos"]]


@contextmanager
def memory_limit(service, limit):
    redis = redis_of(service)
    before = redis.config_get("maxmemory")["maxmemory"]
    redis.config_set("maxmemory", limit(redis.info("memory")["used_memory"]))
    try:
        yield
    finally:
        redis.config_set("maxmemory", before)


def test_indexing_stops_before_redis_is_full(service, project):
    project.write(novel_code(FILES, functions=400))
    with memory_limit(service, lambda used: int(used / 0.9) + 1_000_000):
        with pytest.raises(Refused, match="out of memory"):
            project.reindex()
        assert project.call("get_file_content", file_path="old.txt")["content"] == "old"
        assert stored_paths(service, project.repo) == {"old.txt"}
    assert project.reindex()["files"] == FILES + 1


def test_a_job_fails_clearly_when_redis_fills_up_under_it(service, project):
    with stuck_parsing(service, project) as (job_id, _, _), memory_limit(service, lambda used: 1):
        assert "out of memory" in outcome(service, job_id)["error"]["message"]
        assert project.call("get_file_content", file_path="old.txt")["content"] == "old"
    assert project.reindex()["symbols"] == SYMBOLS


def test_a_folder_that_vanishes_keeps_its_index_until_it_is_back(service):
    project = service.index({"a.txt": "a", "sub/b.txt": "b"})

    def state():
        return next(each for each in service.call("list_repos")["repos"] if each["repo"] == project.repo)

    moved = shutil.move(project.root, f"{project.root}-away")
    assert "is missing" in wait_until(lambda: state()["error"])
    assert stored_paths(service, project.repo) == {"a.txt", "sub/b.txt"}
    shutil.move(moved, project.root)
    wait_until(lambda: state()["state"] == "ready")
    project.write({"c.txt": "c"})
    wait_until(lambda: state()["files"] == 3)


def test_files_that_crash_or_hang_a_grammar_are_reported_and_the_rest_is_indexed(tmp_path):
    files = {
        "fine.py": "def fine(): ...",
        "slow.py": "def slow(): ...\n" + "x = [a.b(1), (c, d)]\n" * 400_000,
        "deep.yaml": "".join(f"{' ' * depth}k:\n" for depth in range(1500)),
    }
    with running_service(tmp_path, SYMHIVE_PARSE_SECONDS="0.5") as service:
        project = service.index(files)
        [index] = project.call("health", repo=project.repo)["sections"]["indexes"]["repos"]
        problems = {each["path"]: each["reason"] for each in index["parse_errors"]}
        assert problems["slow.py"] == "the parser took over 0.5 s; indexing with incremental=false tries again"
        assert "fine.py" not in problems
        assert project.indexed["files"] == 3
        assert project.call("get_symbol", symbol_id="fine")["symbol"]["path"] == "fine.py"


def test_a_file_that_missed_its_deadline_is_parsed_again_on_request(tmp_path):
    source = "def slow(): ...\n" + "[a.b(1), (c, d)]\n" * 5000
    with running_service(tmp_path, SYMHIVE_PARSE_SECONDS="0.001") as service:
        project = service.index({"slow.py": source})
        assert project.indexed["symbols"] == 0
    with running_service(tmp_path) as service:
        assert service.call("get_file_outline", file_path="slow.py")["total"] == 0
        project = service.index(project.root, incremental=False)
        assert (project.indexed["symbols"], project.indexed["notes"]) == (1, [])
        assert project.call("get_symbol", symbol_id="slow")
        project.write({"slow.py": source})
        assert (project.reindex()["symbols"], project.reindex()["parsed"]) == (1, 0)
