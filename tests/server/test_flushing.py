"""An answer shows every save that came before its question, or says why it may not."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from symhive.store import repos
from tests.support.processes import children, paused, redis_of
from tests.support.service import Refused, running_service, wait_until

CODE = {"a.py": "def one(): ...\n"}
CALLER = "from a import one\n\ndef caller():\n    one()\n"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("flushing"), SYMHIVE_RECONCILE_SECONDS="3600") as running:
        yield running


def callers(project):
    return project.call("get_callers", symbol_id="a.py::one")


def fresh_callers(project):
    """A busy machine may outlast the wait, but no answer may be both old and sure."""
    return wait_until(lambda: not (answer := callers(project))["stale"] and answer)["total"]


def test_a_question_straight_after_a_save_sees_it(service):
    project = service.index(CODE)
    paths = ["b.py", "c.py", "new/d.py", "new/deep/er/e.py", "new/f.py"]
    for count, path in enumerate(paths, 1):
        project.write({path: CALLER})
        assert fresh_callers(project) == count
    project.write({"b.py": ""})
    assert fresh_callers(project) == 4
    (project.root / "c.py").unlink()
    assert fresh_callers(project) == 3
    project.write({".gitignore": "deep/"})
    assert fresh_callers(project) == 2
    project.write({".gitignore": ""})
    assert fresh_callers(project) == 3


def test_a_folder_inside_another_is_followed_for_both_until_one_goes(service):
    outer = service.index({"inner/a.py": CODE["a.py"]})
    inner = service.index(outer.root / "inner")
    inner.write({"b.py": CALLER})
    assert fresh_callers(inner) == 1
    service.call("remove_repo", repo=inner.repo)
    inner.write({"c.py": CALLER})
    tree = wait_until(lambda: not (answer := outer.call("get_file_tree"))["stale"] and answer)
    assert len(tree["files"]) == 3


def test_a_stopped_watcher_makes_answers_stale_and_health_degraded(service):
    project = service.index(CODE)
    assert fresh_callers(project) == 0
    [watcher] = children(service, "watcher")
    watcher.suspend()
    try:
        project.write({"b.py": CALLER})
        assert "The watcher is stopped" in project.text("get_callers", symbol_id="one")
        assert callers(project)["stale"]
        assert "degraded\nThe watcher is stopped" in project.text("health")
        assert {each["state"] for each in service.call("list_watches")["watches"]} == {"no watcher is running"}
    finally:
        watcher.resume()
    assert fresh_callers(project) == 1
    assert project.call("health", repo=project.repo)["status"] == "ok"


def test_a_new_subscription_is_not_taken_for_the_watchers_answer(service):
    project, redis = service.index(CODE), redis_of(service)
    assert fresh_callers(project) == 0
    with paused(children(service, "watcher")), redis.pubsub() as overheard, ThreadPoolExecutor() as pool:
        subscribers = [each["id"] for each in redis.client_list("pubsub")]
        overheard.psubscribe("*watcher:*")
        project.write({"b.py": CALLER})
        answer = pool.submit(callers, project)
        wait_until(lambda: (message := overheard.get_message()) and message["type"] == "pmessage" and message["data"])
        for each in subscribers:
            redis.client_kill_filter(_id=each)
        assert answer.result()["stale"]
    assert fresh_callers(project) == 1


def test_a_save_while_the_watcher_is_dead_is_not_missed(service):
    project = service.index(CODE)
    assert fresh_callers(project) == 0
    children(service, "watcher")[0].kill()
    project.write({"b.py": CALLER})
    assert fresh_callers(project) == 1


def test_an_unwatched_folder_says_so(service):
    project = service.index(CODE)
    service.call("unwatch_folder", path=str(project.root))
    project.write({"b.py": CALLER})
    assert callers(project)["stale"]
    assert "is not watched" in project.text("get_callers", symbol_id="one")
    with pytest.raises(Refused, match="is not watched"):
        project.call("get_symbol", symbol_id="caller")
    service.call("watch_folder", path=str(project.root))
    assert fresh_callers(project) == 1


def test_a_move_of_a_folder_above_the_root_is_owned_up_to(service):
    project = service.index(CODE, name="above/below")
    assert fresh_callers(project) == 0
    project.root.parent.rename(project.root.parent.with_name("elsewhere"))
    assert "is gone" in project.text("search_text", query="absent")


def test_a_renamed_host_is_named_with_the_way_out(tmp_path):
    with running_service(tmp_path, "--workers", "1", SYMHIVE_NODE="old-name") as before:
        project = before.index(CODE)
        assert fresh_callers(project) == 0
        remote = repos.Source("acme/api", "old-name", url="https://git.invalid/acme/api.git")
        repos.register(redis_of(before), remote)
    project.write({"b.py": CALLER})
    with running_service(tmp_path, "--workers", "1", SYMHIVE_NODE="new-name") as after:
        assert callers(after.using(repo=project.repo))["stale"]
        assert "SYMHIVE_NODE=old-name" in after.text("get_callers", repo=project.repo, symbol_id="one")
        for name in (project.repo, remote.name):
            assert "degraded\nNo watcher answers on the host old-name" in after.text("health", repo=name)
