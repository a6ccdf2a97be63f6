"""Measures the watcher with many folders: what it takes, what a flush costs, and whether a save is ever missed.

python -m benchmarks.watching [--folders 360] [--descriptors 1024] [--saves 200]
"""

import argparse
import asyncio
import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

import uvloop

from symhive.base.settings import Settings
from symhive.runtime.watchers import Watchers
from symhive.store.client import Store
from tests.support.processes import children
from tests.support.service import running_service, wait_until

FLUSHES, IDLE_SECONDS = 3000, 30


def cpu_seconds(process):
    return sum(process.cpu_times()[:4])


async def time_flushes(service, watcher):
    settings = Settings(home=str(service.home))
    async with Store.open(settings) as store:
        watchers, repo = Watchers(store, settings), next(iter((await store.repos()).values()))
        delays, before = [], time.process_time() + cpu_seconds(watcher)
        for _ in range(FLUSHES):
            started = time.perf_counter()
            assert not (await watchers.flush(repo))[1]
            delays.append(time.perf_counter() - started)
            await asyncio.sleep(0)
        cpu = (time.process_time() + cpu_seconds(watcher) - before) / FLUSHES
    print(f"flush with nothing pending: median {statistics.median(delays) * 1000:.3f} ms, {cpu * 1000:.3f} ms of CPU")


def count_missed_saves(projects, saves):
    """Each adds or removes a caller in a file that no answer has quoted, and asks at once."""
    chance, callers = random.Random(0), {project: set() for project in projects}
    missed = stale = 0
    for count in range(saves):
        project = chance.choice(projects)
        if callers[project] and chance.random() < 0.3:
            (project.root / callers[project].pop()).unlink()
        else:
            callers[project].add(path := chance.choice(["", "old/", f"new_{count}/deep/"]) + f"user_{count}.py")
            project.write({path: "from a import one\none()\n"})
        answer = project.call("get_callers", symbol_id="a.py::one")
        stale += answer["stale"]
        missed += not answer["stale"] and answer["total"] != len(callers[project])
    print(f"{saves} questions straight after a save: {missed} missed it without saying so, {stale} said stale")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("--folders", 360), ("--descriptors", 1024), ("--saves", 200)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (options.descriptors, options.descriptors))
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        projects = [service.index({"a.py": "def one(): ...\n", "old/b.py": ""}) for _ in range(options.folders)]
        wait_until(lambda: {each["state"] for each in service.call("list_watches")["watches"]} == {"watching"})
        [watcher] = children(service, "watcher")
        print(f"{len(projects)} folders watched with {watcher.num_threads()} threads, {watcher.num_fds()} descriptors")
        uvloop.run(time_flushes(service, watcher))
        count_missed_saves(projects[:5], options.saves)
        before = cpu_seconds(watcher)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(watcher) - before) / IDLE_SECONDS
        print(f"idle watcher: {share:.2%} of a core; the log has {len(service.log())} characters")


if __name__ == "__main__":
    main()
