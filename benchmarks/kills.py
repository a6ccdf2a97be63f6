"""Kills the service's processes at random while it indexes, and checks every snapshot that it publishes.

    python -m benchmarks.kills [--kills 200] [--seed 1]

Each round replaces every file of a folder, so a snapshot that mixes two rounds is a partial one. Linux only.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from redis import RedisError

from symhive.store import repos, snapshots
from tests.support.processes import children, novel_code, redis_of
from tests.support.service import Refused, running_service, wait_until

ROLES = ["parse", "parse", "parser", "index", "index", "interactive", "watcher", "janitor", "server", "redis"]
FILES, FUNCTIONS = 80, 40


def victims(service, role):
    if role == "parser":
        return [child for worker in children(service, "parse") for child in worker.children()]
    busy = []
    with suppress(httpx.TransportError, Refused):
        busy = [each["pid"] for each in service.json("GET", "/v1/workers")["workers"] if each["state"] == "busy"]
    found = children(service, role)
    return [each for each in found if each.pid in busy] or found


def patiently(function):
    def attempt():
        with suppress(httpx.TransportError, Refused, RedisError):
            return function()

    return wait_until(attempt)


def snapshot(redis, name):
    [repo] = [repo for repo in repos.every(redis) if repo.name == name]
    contents = snapshots.load_contents(redis, snapshots.update_since(redis, repo.id, 0).entries, {})
    assert all(content.shard.symbols == FUNCTIONS for content in contents.values()), "a shard is wrong"
    return {path: content.source.decode() for path, content in contents.items()}


def play_round(service, project, watched, chance, killed):
    """Returns the seconds from the last kill to the end of the job."""
    redis = redis_of(service)
    old, new = patiently(lambda: snapshot(redis, project.repo)), novel_code(FILES, FUNCTIONS)
    project.write(new)
    request = {"type": "index_folder", "path": str(project.root)}
    job_id = patiently(lambda: service.json("POST", "/v1/jobs", request))["job_id"]
    for _ in range(chance.randint(1, 3)):
        saved = novel_code(1, FUNCTIONS)
        watched.write(saved)
        time.sleep(chance.uniform(0, 0.08))
        role = chance.choice(ROLES)
        with suppress(IndexError, psutil.Error):
            chance.choice(victims(service, role)).kill()
            killed[role] += 1
    last_kill = time.monotonic()

    def is_done():
        seen = patiently(lambda: snapshot(redis, project.repo))
        fresh = len(seen.items() & new.items())
        assert seen in (old, new), f"{fresh} of {len(seen)} files are new, after the kills {dict(killed)}"
        job = patiently(lambda: service.json("GET", f"/v1/jobs/{job_id}"))
        assert job["state"] in ("queued", "running", "done"), job
        return job["state"] == "done"

    wait_until(is_done, "the job")
    seconds = time.monotonic() - last_kill
    assert patiently(lambda: snapshot(redis, project.repo)) == new, "a finished job left the old snapshot"
    wait_until(lambda: patiently(lambda: snapshot(redis, watched.repo)) == saved, "the watched folder")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, killed, recoveries = random.Random(options.seed), Counter(), []
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_service(Path(scratch), SYMHIVE_GC_GRACE_SECONDS="4") as service,
    ):
        project, watched = (service.index(novel_code(count, FUNCTIONS)) for count in (FILES, 1))
        service.call("unwatch_folder", path=str(project.root))
        project.reindex()  # ends after whatever the watcher last asked for
        while killed.total() < options.kills:
            recoveries.append(play_round(service, project, watched, chance, killed))
        assert "Traceback" not in service.log(), service.log()
    print(f"Survived {killed.total()} kills in {len(recoveries)} jobs: {dict(killed)}")
    print(f"Kill to done: median {statistics.median(recoveries):.2f} s, worst {max(recoveries):.2f} s")


if __name__ == "__main__":
    main()
