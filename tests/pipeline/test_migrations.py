import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from symhive.base.errors import ConflictError
from symhive.base.settings import Settings
from symhive.store import migrations, records
from symhive.store.connection import FORMAT, FORMAT_KEY, connect
from symhive.store.migrations import Migration
from tests.support.processes import redis_of

KILLED_HALF_WAY = """
import os, signal, sys
from symhive.base.settings import Settings
from symhive.store import migrations
from symhive.store.connection import connect

migrations.LOCK_SECONDS = 0.2
migrations.STEPS[:] = [migrations.Migration(2, lambda redis: os.kill(os.getpid(), signal.SIGKILL))]
migrations.upgrade(connect(Settings(redis_url=sys.argv[1])))
"""


@pytest.fixture
def url(service):
    return f"unix://{redis_of(service).connection_pool.connection_kwargs['path']}?db=7"


@pytest.fixture
def redis(url):
    with connect(Settings(redis_url=url)) as redis:
        yield redis
        redis.flushdb()


@pytest.fixture
def ran(monkeypatch):
    names = []
    formats = {"a": 1, "b": 2, "c": 2}
    steps = [Migration(formats[name], lambda _, name=name: names.append(name)) for name in formats]
    monkeypatch.setattr(migrations, "STEPS", steps)
    return names


def test_the_steps_that_a_store_needs_run_once_and_in_order_however_many_processes_start(redis, ran):
    redis.set(FORMAT_KEY, 1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(migrations.upgrade, [redis] * 4))
    assert ran == ["b", "c"]
    assert redis.keys() == [FORMAT_KEY.encode()]
    assert int(redis.get(FORMAT_KEY)) == FORMAT


def test_a_new_store_needs_no_step_and_a_newer_one_is_left_alone(redis, ran):
    migrations.upgrade(redis)
    redis.incr(FORMAT_KEY)
    with pytest.raises(ConflictError, match="newer symhive"):
        migrations.upgrade(redis)
    assert (ran, int(redis.get(FORMAT_KEY))) == ([], FORMAT + 1)


def test_a_killed_upgrade_shuts_out_older_versions_and_is_finished_by_the_next_start(redis, url, ran):
    redis.set(FORMAT_KEY, 1)
    assert subprocess.run([sys.executable, "-c", KILLED_HALF_WAY, url]).returncode == -signal.SIGKILL
    assert int(redis.get(FORMAT_KEY)) == FORMAT
    half_way = records.back_up(redis)
    migrations.upgrade(redis)
    assert ran == ["b", "c"]
    redis.flushdb()
    records.restore(redis, half_way)
    assert ran == ["b", "c"] * 2


def test_an_older_store_is_backed_up_as_it_is_and_upgraded_when_it_is_restored(redis, ran):
    redis.mset({FORMAT_KEY: 1, "symhive:note": "kept"})
    backup = records.back_up(redis)
    assert (backup.format, redis.get(FORMAT_KEY), ran) == (1, b"1", [])
    redis.flushdb()
    records.restore(redis, backup)
    assert (ran, redis.get("symhive:note")) == (["b", "c"], b"kept")
