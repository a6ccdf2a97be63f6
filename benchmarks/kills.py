"""Inflicts faults at random on a service while it indexes, and checks its snapshots and its records.

    python -m benchmarks.kills [--faults 500] [--seed 1]

With the embedded store it kills processes, fills the disk and tears the log. With a primary, a replica and a
Sentinel it kills processes and fails Redis over. Each round replaces every file of a folder, so a snapshot that
mixes two rounds is a partial one. Linux only.
"""

import argparse
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks import faults
from benchmarks.faults import patiently
from benchmarks.ledger import Ledger
from symhive.base.settings import Settings
from symhive.store import repos, snapshots
from symhive.store.connection import connect
from tests.support.disks import small_disk
from tests.support.git import commit, serving_git
from tests.support.processes import novel_code
from tests.support.servers import replicated
from tests.support.service import running_service, wait_until, write_files

ROLES = [*2 * ["parse", "index"], "parser", "interactive", "network", "indexer", "watcher", "janitor", "server"]
FILES, FUNCTIONS = 80, 40
DISK_MEGABYTES = 256
SENTINEL_SHARE = 0.2
REMOTE = "team/remote"


class Trial:
    """One service, a folder and a URL that each round indexes anew, and a watched folder."""

    def __init__(self, service, folder, chance, host):
        self.service, self.chance, self.origin = service, chance, host.work_tree(REMOTE)
        self.redis = connect(Settings(str(service.home), service.environment.get("SYMHIVE_REDIS_URL", "")))
        self.project = service.index(write_files(folder / "project", novel_code(FILES, FUNCTIONS)))
        self.watched = service.index(write_files(folder / "watched", novel_code(1, FUNCTIONS)))
        self.ledger = Ledger(service.index(write_files(folder / "notes", {"a.py": "def anchor(): ..."})))
        commit(self.origin, novel_code(1, FUNCTIONS))
        service.call("index_repo", url=REMOTE)
        service.call("unwatch_folder", path=str(self.project.root))
        self.project.reindex()  # ends after whatever the watcher last asked for
        self.struck, self.recoveries = Counter(), []

    def kills_of(self, roles):
        return [(f"killed {role}", partial(faults.kill_one, self.service, role, self.chance)) for role in roles]

    def run(self, choices, count):
        """`choices` are pairs of a name and a fault."""
        started = time.monotonic()
        with self.ledger, _showing_log_on_failure(self.service):
            while remaining := count - self.struck.total():
                self._play_round(self.chance.choices(choices, k=min(remaining, self.chance.randint(1, 3))))
        acknowledged, lost = self.ledger.check()
        assert "Traceback" not in self.service.log(), self.service.log()
        print(f"  Survived {count} faults in {len(self.recoveries)} jobs and {time.monotonic() - started:.0f} s")
        print(f"  {dict(sorted(self.struck.items()))}")
        print(f"  Fault to done: median {statistics.median(self.recoveries):.2f} s, worst {max(self.recoveries):.2f} s")
        print(f"  {acknowledged} records acknowledged; {lost} lost, none outside the torn end of a log", flush=True)

    def _snapshot(self, name):
        def read():
            [repo] = [repo for repo in repos.every(self.redis) if repo.name == name]
            return snapshots.load_contents(self.redis, snapshots.update_since(self.redis, repo.id, 0).entries)

        contents = patiently(read)
        assert all(content.symbols == FUNCTIONS for content in contents.values()), "a shard is wrong"
        return {path: content.source.decode() for path, content in contents.items()}

    def _submit(self, **request):
        return patiently(lambda: self.service.json("POST", "/v1/jobs", request))["job_id"]

    def _state_of(self, job_id):
        def ask():
            response = self.service.http.get(f"/v1/jobs/{job_id}")
            return {"state": "unknown"} if response.status_code == 404 else response.is_success and response.json()

        job = patiently(ask)
        assert job["state"] not in ("failed", "cancelled"), job
        return job["state"]

    def _play_round(self, chosen):
        old, new = self._snapshot(self.project.repo), novel_code(FILES, FUNCTIONS)
        self.project.write(new)
        commit(self.origin, pushed := novel_code(1, FUNCTIONS))
        job_id = self._submit(type="index_folder", path=str(self.project.root))
        fetch_id, names = self._submit(type="index_repo", url=REMOTE), [name for name, _ in chosen]
        for name, strike in chosen:
            saved = novel_code(1, FUNCTIONS)
            self.watched.write(saved)
            time.sleep(self.chance.uniform(0, 0.08))
            self.struck[name] += strike()
        last_fault = time.monotonic()

        def is_done():
            seen = self._snapshot(self.project.repo)
            assert seen in (old, new), f"{len(seen.items() & new.items())} of {len(seen)} files are new after {names}"
            state = self._state_of(job_id)
            assert state != "unknown", f"the job is lost after {names}"
            return state == "done"

        wait_until(is_done, f"the job, after {names}")
        self.recoveries.append(time.monotonic() - last_fault)
        assert self._snapshot(self.project.repo) == new, f"a finished job left the old snapshot after {names}"
        wait_until(lambda: self._snapshot(self.watched.repo) == saved, f"the watched folder, after {names}")
        wait_until(lambda: self._state_of(fetch_id) == "done", f"the fetch, after {names}")
        assert self._snapshot(REMOTE) == pushed, f"a finished fetch left the old snapshot after {names}"
        self._check_search(new, names)

    def _check_search(self, files, names):
        """A text search may read index files, which a killed indexer must not have left wrong."""
        word = re.search(r"f_\w+?_", "".join(files.values()))[0]
        found = patiently(lambda: self.project.call("search_text", query=f"{word}0_"))
        assert found["total"] == FUNCTIONS, f"a search is wrong after {names}: {found}"


@contextmanager
def _showing_log_on_failure(service):
    try:
        yield
    except Exception:
        print(service.log()[-5000:], flush=True)  # it goes with the scratch folder
        raise


def _settings(host):
    return {"SYMHIVE_GC_GRACE_SECONDS": "4", "SYMHIVE_GITHUB_URL": host.url}


def try_embedded(folder, chance, host, count):
    with small_disk(folder / "disk", DISK_MEGABYTES) as disk, running_service(disk, **_settings(host)) as service:
        print("Embedded, on", "a small disk" if disk.is_mount() else "a disk that a limit on file size fills")
        trial = Trial(service, folder, chance, host)
        disk_faults = [
            ("full disk", partial(faults.fill_disk, service, chance)),
            ("torn log", partial(faults.tear_log, service, trial.ledger, chance)),
        ]
        trial.run(trial.kills_of([*ROLES, "redis"]) + 2 * disk_faults, count)


def try_sentinel(folder, chance, host, count):
    with (
        replicated(folder / "redis") as servers,
        running_service(folder, SYMHIVE_REDIS_URL=servers.url, **_settings(host)) as service,
    ):
        print("A primary, a replica and a Sentinel")
        trial = Trial(service, folder, chance, host)
        failovers = [
            ("planned failover", partial(faults.fail_over, servers, crash=False)),
            ("crash and failover", partial(faults.fail_over, servers, crash=True)),
        ]
        trial.run(trial.kills_of(ROLES) + 5 * failovers, count)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, with_sentinel = random.Random(options.seed), max(1, round(options.faults * SENTINEL_SHARE))
    with tempfile.TemporaryDirectory() as scratch, serving_git(Path(scratch, "host")) as host:
        try_embedded(Path(scratch, "embedded"), chance, host, max(1, options.faults - with_sentinel))
        try_sentinel(Path(scratch, "sentinel"), chance, host, with_sentinel)


if __name__ == "__main__":
    main()
