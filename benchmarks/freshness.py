"""Times how soon a change shows, and what the service costs while nothing happens.

    python -m benchmarks.freshness CORPUS [--busy-with LARGE_CORPUS] [--idle SECONDS]

It works on a copy of CORPUS, made into a git repository.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.usage import cpu_seconds, megabytes
from tests.support.git import commit, run_git
from tests.support.processes import novel_code
from tests.support.service import running_service, wait_until, write_files

SAVES, AGENTS = 30, 50


def timed(function):
    started = time.perf_counter()
    result = function()
    return time.perf_counter() - started, result


def delay_until(project, path, text, is_shown, subject):
    project.write({path: text})
    started = time.perf_counter()
    while not is_shown(subject):
        time.sleep(0.002)
    return time.perf_counter() - started


def time_saves(project):
    """No answer quotes a file before it is saved, so only the watcher can bring the news."""
    write_files(project.root, {f"probe_{each}.py": "" for each in range(2 * SAVES)})
    project.write({"probe.py": "def probed(): ...\n"})
    project.reindex()

    def is_found(name):
        return name in [each["name"] for each in project.call("search_symbols", query=name)["symbols"]]

    def has_callers(count):
        return project.call("get_callers", symbol_id="probe.py::probed")["total"] == count

    assert is_found("probed") and has_callers(0)
    search, calls = [], []
    for each in range(SAVES):
        name, text = f"novel_{each}_", "from probe import probed\nprobed()\n"
        search.append(delay_until(project, f"probe_{each}.py", f"def {name}(): ...", is_found, name))
        calls.append(delay_until(project, f"probe_{SAVES + each}.py", text, has_callers, each + 1))
    paused = []
    for each in range(SAVES // 3):
        time.sleep(3)  # on macOS, the watcher polls less often when nobody is saving
        paused.append(delay_until(project, f"probe_{each}.py", f"def late_{each}_(): ...", is_found, f"late_{each}_"))
    for label, delays in (("search", search), ("callers", calls), ("search, after a pause", paused)):
        print(f"save to {label}: median {statistics.median(delays):.3f} s, worst {max(delays):.3f} s")


def time_worktree(service, root):
    tree = root.with_name("second")
    run_git(root, "worktree", "add", "-q", tree)
    write_files(tree, novel_code(5))
    seconds, result = timed(lambda: service.call("index_folder", path=str(tree)))
    print(f"second worktree with 5 new files: {seconds:.2f} s, {result['parsed']} parsed")
    service.call("remove_repo", repo=result["repo"])


def query_during_index(service, project, large):
    job_id = service.call("index_folder", path=str(large), wait=False)["job_id"]
    agents = [project.using() for _ in range(AGENTS)]

    def work(agent):
        delays = []
        while agent.call("get_job", job_id=job_id)["state"] in ("queued", "running"):
            delays.append(timed(lambda: agent.call("get_symbol", symbol_id="probe.py::probed"))[0])
            delays.append(timed(lambda: agent.call("search_symbols", query="get"))[0])
            time.sleep(0.2)
        return delays

    with ThreadPoolExecutor(AGENTS) as pool:
        delays = [delay for each in pool.map(work, agents) for delay in each]
    assert service.call("get_job", job_id=job_id)["state"] == "done"
    print(f"{AGENTS} agents during a cold index: {len(delays)} answers, no error, slowest {max(delays):.2f} s")


def measure_idle(service, seconds):
    time.sleep(15)  # until the watcher has gone quiet, and the workers have loaded their last grammars
    before = cpu_seconds(service)
    time.sleep(seconds)
    print(f"idle: {(cpu_seconds(service) - before) / seconds:.2%} of a core, {megabytes(service):.0f} MB PSS")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--busy-with", type=Path, help="a corpus to index while agents ask questions")
    parser.add_argument("--idle", type=float, help="seconds to measure the idle service for (Linux only)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(options.corpus, Path(scratch, "first"), symlinks=True)
        commit(root, {})
        started = time.perf_counter()
        with running_service(Path(scratch)) as service:
            print(f"start to healthy: {time.perf_counter() - started:.2f} s")
            service.http.timeout = None  # a large corpus on a slow machine
            seconds, project = timed(lambda: service.index(root))
            print(f"cold index: {seconds:.2f} s, {project.indexed['files']} files")
            wait_until(lambda: service.call("list_watches")["watches"][0]["state"] == "watching")
            seconds = statistics.median(timed(project.reindex)[0] for _ in range(7))
            print(f"re-index, nothing changed: {seconds:.3f} s")
            time_worktree(service, root)
            time_saves(project)
            if options.idle:
                measure_idle(service, options.idle)
            if options.busy_with:
                query_during_index(service, project, options.busy_with.resolve())


if __name__ == "__main__":
    main()
