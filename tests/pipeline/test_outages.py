"""What goes on, and what callers are told, when the store or a chore fails at an awkward moment."""

import os
import shutil
import time

import pytest
from redis import BusyLoadingError

from symhive.base.errors import ConflictError
from symhive.base.text import blob_id_of
from symhive.store import preflight, repos
from symhive.store.contents import blob_key
from symhive_workers import chores
from tests.support.processes import children, kill, redis_of
from tests.support.servers import running_server
from tests.support.service import Refused, running_service, wait_until


def test_no_error_ends_a_chore_and_a_lasting_one_is_logged_once(caplog):
    errors = [BusyLoadingError(), KeyError("a bug"), KeyError("a bug"), OSError("a bad disk"), SystemExit()]

    def chore():
        raise errors.pop(0)

    with pytest.raises(SystemExit):
        chores.repeat(chore, 0)
    assert [bool(record.exc_info) for record in caplog.records] == [True, False]


def test_an_old_redis_is_refused():
    preflight.check_version({"redis_version": "10.0.1"})
    with pytest.raises(ConflictError, match=r"too old \(6.2.14\)"):
        preflight.check_version({"redis_version": "6.2.14"})


def test_a_structural_search_of_a_collected_blob_says_to_ask_again(service):
    code = f"print({time.time_ns()})\n"
    project, search = service.index({"a.py": code}), {"query": "print($A)", "structural": True}
    assert project.call("search_text", **search)["total"] == 1  # the server now holds the blob, and workers do not
    redis, key = redis_of(service), blob_key(blob_id_of(code.encode()))
    blob = redis.getdel(key)
    with pytest.raises(Refused, match="Ask again") as refusal:
        project.call("search_text", **search)
    redis.set(key, blob)
    assert refusal.value.status == 503


def test_a_service_waits_while_redis_loads_and_leaves_a_folder_that_can_be_copied(tmp_path):
    def reply(tool, **arguments):
        response = project.http.post(f"/v1/tools/{tool}", json=arguments)
        assert response.status_code in (200, 503), response.text
        return response.text

    with (
        running_server(tmp_path / "redis") as server,
        running_service(tmp_path, "--workers", "1", SYMHIVE_REDIS_URL=server.url) as service,
    ):
        project = service.index({"a.py": "def kept(): ..."})
        outdated = service.index({"a.py": "def unwatched(): ..."})
        service.call("unwatch_folder", path=str(outdated.root))
        outdated.reindex()  # ends after whatever the watcher last asked for
        [repo_id] = [each.id for each in repos.every(server.redis) if each.name == outdated.repo]
        repos.update(server.redis, repo_id, extractor="older")
        server.redis.mset({f"filler:{number}": os.urandom(2000) for number in range(1000)})
        server.redis.save()
        server.kill()
        # Each key now takes 0.1 s to load, and Redis answers LOADING between them.
        server.launch("--key-load-delay", "100000", "--loading-process-events-interval-bytes", "1024")
        wait_until(lambda: "Redis is loading its data" in reply("list_memories"), "the reason")
        assert any(map(reply("get_symbol", symbol_id="kept").count, ("def kept", "Redis ")))
        kill(children(service, "janitor") + children(service, "watcher"))
        wait_until(lambda: any(each.num_threads() > 1 for each in children(service, "janitor")), "the chores to start")
        server.redis.config_set("key-load-delay", 0)
        project.write({"b.py": "def later(): ..."})
        wait_until(lambda: "b.py" in reply("get_file_tree"), "the save to be indexed")
        wait_until(lambda: repos.get(server.redis, repo_id).extractor != "older", "the janitor to try again")
        assert "Traceback" not in service.log()
    shutil.copytree(service.home, tmp_path / "copy")
