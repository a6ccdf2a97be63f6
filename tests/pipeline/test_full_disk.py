"""The data folder and the log share a disk that fills up."""

import sys
from contextlib import suppress

import httpx
import pytest

from tests.support.disks import full_disk, small_disk
from tests.support.processes import children, kill
from tests.support.service import Refused, running_service, wait_until, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems cannot fill a disk this way")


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
