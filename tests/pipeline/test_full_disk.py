"""The data folder and the log share a disk that fills up."""

import shutil
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest
from redis import RedisError

from symhive.base.hosts.host import Token
from symhive.base.settings import Settings
from symhive.runtime.sources import url_source
from symhive.store.connection import DiskFullError
from symhive.store.durable import wait_until_written
from symhive_cli import log_gaps
from symhive_workers import clones
from tests.support.disks import full_disk, last_log, small_disk
from tests.support.git import commit, serving_git
from tests.support.processes import children, kill, novel_code, redis_of
from tests.support.service import Refused, running_service, wait_until, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems cannot fill a disk this way")

LONG = b"x" * 20_000


def test_writes_fail_clearly_reading_goes_on_and_all_recovers(tmp_path):
    files = {"a.py": "def old(): ...\n", "b.py": "from a import old\ndef caller(): old()\n"}
    with small_disk(tmp_path / "disk", 16) as disk, running_service(disk, "--workers", "1") as service:
        project = service.index(write_files(tmp_path / "shop", files))
        service.index(write_files(tmp_path / "other", {"c.py": "def elsewhere(): ..."}))
        project.call("save_working_state", name="before", plan="kept")
        with full_disk(service):
            # The first of these is one that Redis accepts, and only then fails to write.
            check_writes_fail(service, project)
            kill(children(service, "server") + children(service, "parse"))  # so that nothing is read from a cache
            wait_until(lambda: says_stale(project))
            project.write({"a.py": "def old(): ...\ndef new(): ...\n"})
            check_reading(service, project)
            assert service.cli("backup", str(tmp_path / "saved")).returncode == 0
        wait_until(service.is_healthy)
        wait_until(lambda: project.call("search_symbols", query="new")["total"] and not says_stale(project))
        project.call("save_working_state", name="after", plan="saved")
        assert project.reindex()["symbols"] == 3
        assert "Traceback" not in service.log()
        assert len(service.log().splitlines()) < 30


def test_a_disk_that_fills_again_and_again_after_a_rewrite_loses_no_write(tmp_path):
    with small_disk(tmp_path / "disk", 64) as disk, running_service(disk, "--workers", "1") as service:
        if not disk.is_mount():
            pytest.skip("Mounting a small disk is not allowed here")
        redis = redis_of(service)
        redis.bgrewriteaof()
        wait_until(lambda: not redis.info("persistence")["aof_rewrite_in_progress"])
        for key in ("first", "second"):
            with disk_full_halfway_through(service, redis, key):
                pass
            wait_until(lambda: redis.info("persistence")["aof_last_write_status"] == "ok")

        with disk_full_halfway_through(service, redis, "never written"):
            kill(children(service, "redis"))
            wait_until(lambda: answers(redis))
            assert redis.mget("first", "second", "never written") == [LONG, LONG, None]


@contextmanager
def disk_full_halfway_through(service, redis, key):
    if last_log(service.home).stat().st_size % 4096 not in range(1, 3000):  # a part must fit in the last page
        redis.set("padding", "x" * 2000)
    with full_disk(service):
        redis.set(key, LONG)
        with pytest.raises(DiskFullError):
            wait_until_written(redis)
        yield


def answers(redis):
    with suppress(RedisError):
        return redis.dbsize()


def test_gaps_of_zeros_between_commands_are_taken_out(tmp_path):
    command = b"*3\r\n$3\r\nSET\r\n$1\r\na\r\n$2\r\n\0\0\r\n"
    log = tmp_path / "appendonly.aof.2.incr.aof"
    log.write_bytes(command + bytes(900) + command + bytes(7) + command)
    assert log_gaps.close_gaps(tmp_path)
    assert log.read_bytes() == 3 * command


def test_a_fetch_waits_for_room(tmp_path, monkeypatch):
    with small_disk(tmp_path / "disk", 16) as disk, serving_git(tmp_path / "host") as host:
        if not disk.is_mount():
            pytest.skip("Mounting a small disk is not allowed here")
        wanted = commit(host.work_tree("team/shop"), novel_code(20))
        settings, filler = Settings(home=str(disk), github_url=host.url), disk / "filler"
        free = shutil.disk_usage(disk).free
        filler.write_bytes(bytes(free - 40_000))  # room for an empty clone alone
        monkeypatch.setattr(clones, "wait", lambda seconds, check: filler.unlink())
        assert clones.fetch(url_source("team/shop", None, settings), settings, Token()) == wanted
        assert not filler.exists()


def says_stale(project):
    with suppress(httpx.TransportError):
        return project.call("get_file_outline", file_path="b.py")["stale"]


def check_writes_fail(service, project):
    for write in (
        lambda: project.call("save_working_state", name="during", plan="x" * 20_000),
        lambda: project.call("save_working_state", name="during", plan="again"),
        lambda: project.call("learn_from_changes", message="A lesson", symbol_ids=["old"]),
        lambda: project.call("delete_symbol", symbol_id="caller"),
        project.reindex,
        service.with_new_key,
        lambda: service.json("GET", "/health"),
    ):
        with pytest.raises(Refused, match=r"disk .* is full") as refusal:
            write()
        assert refusal.value.status == 507


def check_reading(service, project):
    callers = project.call("get_callers", symbol_id="old")
    assert (callers["total"], callers["stale"], "is full" in str(callers["notes"])) == (1, True, True)
    assert "a.py" in str(project.call("get_file_content", file_path="a.py")["notes"])
    with pytest.raises(Refused, match="Recent changes are not indexed"):
        project.call("get_symbol", symbol_id="new")
    assert service.call("search_symbols", repo="*", query="elsewhere")["total"] == 1
    assert project.call("restore_working_state", name="before")["plan"] == "kept"
    assert "is full" in str(project.call("health")["sections"]["capacity"]["problems"])
    assert "is full" in service.cli("doctor").stdout
    for path in ("/metrics", "/v1/workers", "/v1/jobs"):
        assert service.http.get(path).status_code == 200
