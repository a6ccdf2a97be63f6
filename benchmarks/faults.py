"""The faults that `benchmarks.kills` inflicts. Each returns whether it struck."""

import os
import time
from contextlib import suppress

import httpx
import psutil
from redis import RedisError

from tests.support.disks import full_disk, last_log, overwrite, take_all_room
from tests.support.processes import children, kill, paused, redis_of
from tests.support.service import Refused, wait_until

UNSYNCED_SECONDS = 0.3  # the most that a tear takes back; the manual allows a second


def patiently(function):
    def attempt():
        with suppress(httpx.TransportError, Refused, RedisError):
            return function()

    return wait_until(attempt)


def kill_one(service, role, chance):
    with suppress(IndexError, psutil.Error):
        chance.choice(_victims(service, role)).kill()
        return True
    return False


def _victims(service, role):
    if role == "parser":
        return [child for worker in children(service, "parse") for child in worker.children()]
    busy = []
    with suppress(httpx.TransportError, Refused):
        busy = [each["pid"] for each in service.json("GET", "/v1/workers")["workers"] if each["state"] == "busy"]
    found = children(service, role)
    return [each for each in found if each.pid in busy] or found


def fill_disk(service, chance):
    redis = redis_of(service)

    def status():
        return patiently(lambda: redis.info("persistence"))["aof_last_write_status"]

    def is_noticed():
        take_all_room(service)
        return status() == "err"

    status()
    with full_disk(service):
        wait_until(is_noticed, "Redis to notice the full disk")
        time.sleep(chance.uniform(0, 0.3))
    return True


def tear_log(service, ledger, chance):
    """As a power cut does: the end of the log is missing, or reads as zeros. Only Redis dies, which is harsher."""
    patiently(redis_of(service).ping)
    with paused([psutil.Process(service.process.pid)]):  # or it would restart Redis at once
        began, log = time.monotonic(), last_log(service.home)
        synced = log.stat().st_size
        time.sleep(chance.uniform(0, UNSYNCED_SECONDS))
        kill(children(service, "redis"))
        ledger.excuse(began, time.monotonic())
        if log != last_log(service.home):  # a rewrite began another
            log, synced = last_log(service.home), 0
        size = log.stat().st_size
        position = chance.randint(min(synced, size), size)
        if chance.random() < 0.5:
            os.truncate(log, position)
        else:
            overwrite(log, position, bytes(size - position + chance.choice([0, 4096])))
    return True


def fail_over(servers, crash):
    """A planned failover leaves the old primary running, and accepting writes, until it is demoted."""
    old = servers.primary
    if crash:
        old.kill()
    servers.promote_replica()
    if crash:
        old.start("--replicaof", "127.0.0.1", str(servers.primary.port))
    else:
        old.redis.replicaof("127.0.0.1", servers.primary.port)  # the Sentinel would, some seconds later
    wait_until(old.is_in_step, "the new replica")
    return True
