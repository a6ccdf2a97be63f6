"""An append-only file as a power cut or a bad disk leaves it."""

import json
import os
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive.base.errors import ConflictError
from symhive.store.records import Backup
from symhive_cli import append_log
from tests.support.disks import last_log, overwrite, small_disk
from tests.support.processes import redis_of
from tests.support.service import SYMHIVE, free_port, running_service, wait_until

STATES = ["in-base", "early", "middle", "late"]


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A store with a base file, and a log whose last write is the record `symhive:last`."""
    with running_service(tmp_path_factory.mktemp("stopped"), "--workers", "1") as service:
        redis = redis_of(service)
        service.index({"a.py": "def kept(): ..."}, "shop")
        for name in STATES:
            service.call("save_working_state", name=name, plan=f"the plan {name}")
            if name == "in-base":
                redis.bgrewriteaof()
                wait_until(lambda: not redis.info("persistence")["aof_rewrite_in_progress"])
    with last_log(service.home).open("ab") as log:
        log.write(packed(b"SET", b"symhive:last", b"x" * 100))
    return service


@pytest.fixture
def home(stopped, tmp_path):
    return shutil.copytree(stopped.home, tmp_path / "home", ignore=shutil.ignore_patterns("*socket"))


def packed(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%b\r\n" % (len(word), word) for word in words)


def symhive(home, *arguments, **options):
    environment = {"PATH": os.environ["PATH"], "SYMHIVE_HOME": str(home), "SYMHIVE_PORT": str(free_port())}
    return subprocess.run([SYMHIVE, *arguments], env=environment, capture_output=True, text=True, cwd=home, **options)


def states_in(service):
    return {name.decode() for name in redis_of(service).hkeys("symhive:working:admin")}


def test_zeros_at_the_end_are_cut_and_the_service_starts(home):
    log = last_log(home)
    log.write_bytes(torn := log.read_bytes() + bytes(4096))
    with running_service(home.parent, "--workers", "1") as service:
        assert states_in(service) == set(STATES)
        assert service.call("get_symbol", symbol_id="kept")
        [copy] = home.glob("redis/torn-*.aof")
        assert copy.read_bytes() == torn
        assert "4,096 bytes were cut" in service.log()
        assert str(copy) in service.cli("doctor").stdout


@pytest.mark.parametrize(
    "tear",
    [lambda data: data[:-50] + bytes(50), lambda data: data[: data.rindex(b"$100")]],
    ids=["zeros in the last value", "a cut at a line's end"],
)
def test_a_backup_works_on_a_torn_log_and_names_the_record_that_was_lost(home, tear):
    log = last_log(home)
    log.write_bytes(tear(log.read_bytes()))
    done = symhive(home, "backup", home / "saved")
    assert (done.returncode, "changes to symhive:last" in done.stderr) == (0, True), done.stderr
    keys = {record.key for record in Backup.decoded((home / "saved").read_bytes()).records}
    assert (b"symhive:working:admin" in keys, b"symhive:last" in keys) == (True, False)


def test_damage_in_the_middle_is_refused_and_repair_saves_what_lies_on_both_sides(home):
    log = last_log(home)
    overwrite(log, log.read_bytes().index(b"$6\r\nmiddle\r\n"), bytes(20))
    damaged = log.read_bytes()
    [line] = symhive(home, "up").stderr.splitlines()
    assert "`symhive repair`" in line
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_repos"}}
    assert "`symhive repair`" in symhive(home, "mcp", input=json.dumps(call) + "\n").stdout  # an agent is told too
    assert "bytes were unreadable" in symhive(home, "repair").stdout
    assert [each.read_bytes() for each in home.glob(f"redis/damaged-*/{log.name}")] == [damaged]
    with running_service(home.parent, "--workers", "1") as service:
        assert states_in(service) == set(STATES) - {"middle"}
        assert service.call("get_symbol", symbol_id="kept")
        assert "already running" in symhive(home, "repair").stderr


def test_repair_saves_the_log_when_the_base_file_is_damaged(home):
    [base] = append_log.parts(last_log(home).parent, "base")
    overwrite(base, base.stat().st_size // 2, b"\xff" * 20)
    assert "`symhive repair`" in symhive(home, "backup", home / "saved").stderr
    assert "older records are lost" in symhive(home, "repair").stdout
    assert symhive(home, "backup", home / "saved").returncode == 0
    saved = {record.key: record for record in Backup.decoded((home / "saved").read_bytes()).records}
    assert {name.decode() for name in saved[b"symhive:working:admin"].writes[0][::2]} == set(STATES[1:])


def test_on_a_tight_disk_only_the_torn_end_is_copied(tmp_path):
    with small_disk(tmp_path, 1) as disk:
        if not disk.is_mount():
            pytest.skip("Mounting a small disk is not allowed here")
        log, whole = disk / append_log.FOLDER / "appendonly.aof.1.incr.aof", packed(b"SET", b"k", bytes(700_000))
        log.parent.mkdir()
        log.write_bytes(whole + b"*3\r\n$3")
        assert append_log.cut_torn_end(log.parent)
        assert [each.read_bytes() for each in (log, *disk.glob("torn-*.aof"))] == [whole, b"*3\r\n$3"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data())
def test_any_tear_leaves_whole_transactions_and_earlier_damage_is_never_cut(tmp_path_factory, data):
    values = data.draw(st.lists(st.binary(max_size=20), min_size=2, max_size=4))
    writes = [packed(b"MULTI") + packed(b"SET", b"k", value) + packed(b"EXEC") for value in values]
    whole, folder = b"".join(writes), tmp_path_factory.mktemp("log") / append_log.FOLDER
    folder.mkdir()
    log = folder / "appendonly.aof.1.incr.aof"

    cut = data.draw(st.integers(0, len(whole)))
    log.write_bytes(whole[:cut] + bytes(data.draw(st.integers(0, 50))))
    append_log.cut_torn_end(folder)
    prefixes = [b"".join(writes[:count]) for count in range(len(writes) + 1)]
    assert log.read_bytes() == max(each for each in prefixes if len(each) <= cut)

    log.write_bytes(whole.replace(b"$1\r\nk", b"$9999\r\nk", 1))  # reads as a file that ends too soon
    with pytest.raises(ConflictError, match="repair"):
        append_log.cut_torn_end(folder)
