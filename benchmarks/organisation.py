"""An organisation of 100 repositories, indexed by one command from a stand-in for GitHub.

python -m benchmarks.organisation FOLDER...

The repositories are the 80 largest packages in the folders, and a fork of 20 of them.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from symhive.base.limits import MB
from symhive.model.registry import detect_language
from symhive.store import jobs
from symhive.store.connection import memory
from tests.support.git import commit, run_git
from tests.support.github import serving_github
from tests.support.processes import children, novel_code, redis_of
from tests.support.service import SYMHIVE, running_service, wait_until

ORIGINALS, FORKS, SMALL, SEARCHES = 80, 20, 5, 100


def packages(folders):
    """Each folder's own source files, without those of its subfolders."""
    found = {}
    for path in (path for folder in folders for path in sorted(folder.rglob("*"))):
        if path.is_file() and detect_language(path.name, b"") and not {".git", "testdata"} & set(path.parts):
            found.setdefault(path.parent, {})[path.name] = path.read_bytes()
    return sorted(found.values(), key=len)[-ORIGINALS:]


def publish(github, folders):
    originals = packages(folders)
    print(f"{sum(len(data) for files in originals for data in files.values()) / MB:.1f} MB of source")
    for number, files in enumerate(originals):
        commit(github.work_tree(f"acme/app-{number}"), files)
        github.api.add("orgs/acme", f"acme/app-{number}")
    for number in range(FORKS):
        origin, fork = github.work_tree(f"acme/app-{number}"), github.work_tree(f"acme/fork-{number}")
        run_git(github.folder, "clone", "-q", "--bare", origin, fork)
        github.api.add("orgs/acme", f"acme/fork-{number}", fork=True)
    for number in range(SMALL):
        commit(github.work_tree(f"small/app-{number}"), novel_code(20, functions=10))
    github.api.page_size, github.api.quota, github.api.left = 30, 2, 2


def timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def index(service, github):
    """Returns by how much Redis grows."""
    redis = redis_of(service)
    empty = memory(redis)[0]
    with subprocess.Popen([SYMHIVE, "index", "--owner", "acme"], env=service.environment):
        batch = wait_until(lambda: service.json("GET", "/v1/jobs")["jobs"])[0]["job_id"]
        wait_until(lambda: service.json("GET", f"/v1/jobs/{batch}")["done"] >= 2)
        waits = [timed(service.call, "index_repo", url=f"small/app-{each}") for each in range(SMALL)]
        assert service.json("GET", f"/v1/jobs/{batch}")["state"] == "running", "The import was too small."
    print("A small repository meanwhile:", ", ".join(f"{each:.2f} s" for each in waits))
    print(f"Requests in defiance of the rate limit: {github.api.too_early}")
    members = [jobs.get(redis, each.decode()) for each in redis.hvals(f"symhive:job:{batch}:members")]
    print("Files that forks parsed:", sum(job.result["parsed"] for job in members if "/fork-" in job.repo))
    return memory(redis)[0] - empty


def some_names(service):
    outlines = [
        service.call("get_file_outline", repo=repo, file_path=each["path"])["symbols"]
        for repo in (f"acme/app-{number}" for number in range(ORIGINALS))
        for each in service.call("get_file_tree", repo=repo)["files"][:2]
    ]
    return random.Random(0).choices([each["name"] for outline in outlines for each in outline], k=SEARCHES)


def search(service):
    """Returns by how much the server grows once every repository has been searched."""
    (server,) = children(service, "server")
    empty, names = server.memory_info().rss, some_names(service)
    for state in ("first", "warm"):
        times = [1000 * timed(service.call, "search_symbols", repo="*", query=name) for name in names]
        median, p95 = statistics.quantiles(times, n=20)[9::9]
        print(f"Name search of all, {state}: median {median:.0f} ms, p95 {p95:.0f} ms, most {max(times):.0f} ms")
    service.call("search_text", repo="*", query="text that no file holds")
    return server.memory_info().rss - empty


def sizes(service, redis_bytes, server_bytes):
    rows = [each for each in service.call("list_repos")["repos"] if "/fork-" not in each["repo"]]
    files = sum(each["files"] for each in rows)
    clones = sum(path.stat().st_blocks * 512 for path in (service.home / "clones").rglob("*"))
    print(f"{files} distinct files, {sum(each['symbols'] for each in rows)} symbols")
    for part, size in {"Redis": redis_bytes, "Clones": clones, "Server": server_bytes}.items():
        print(f"{part}: {size / MB:.1f} MB, {size / files:.0f} bytes a file")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, serving_github(Path(scratch, "github")) as stand_in:
        publish(stand_in, [Path(each) for each in sys.argv[1:]])
        with running_service(Path(scratch), **stand_in.settings) as running:
            sizes(running, index(running, stand_in), search(running))
