"""Times `symhive review` of a one-file change from nothing, beside a cold index from launch.

    python -m benchmarks.review_cold CORPUS [--rounds N]

The review is timed until it has stopped its service, and the index until its job is done. Each round gives another
function of the Python project a new required parameter. It needs Linux.
"""

import argparse
import ctypes
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.review import EDITS, FUNCTION, edited
from symhive.snapshot.origin import is_test_path
from tests.support.bridge import User
from tests.support.git import commit
from tests.support.service import SYMHIVE, running_service

PR_SET_CHILD_SUBREAPER = 36


def cold_index(root, scratch):
    started = time.perf_counter()
    with running_service(scratch, ready="/version") as service:
        service.call("index_folder", path=str(root))
        return time.perf_counter() - started


def cold_review(root, scratch):
    started = time.perf_counter()
    done = subprocess.run([SYMHIVE, "review"], cwd=root, env=User(scratch).environment, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - started


def timed(run, root):
    """Seconds by the clock, and of CPU. That counts only processes that were waited for, so orphans come here."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with tempfile.TemporaryDirectory() as scratch:
        cpu = sum(os.times()[2:4])
        seconds = run(root, Path(scratch))
        with suppress(ChildProcessError):
            while True:
                os.wait()
        return seconds, sum(os.times()[2:4]) - cpu


def measure(root, rounds):
    chance, times = random.Random(0), []
    paths = [each for each in sorted(root.rglob("*.py")) if not is_test_path(each.relative_to(root).as_posix())]
    for path in chance.sample([each for each in paths if FUNCTION.search(each.read_text())], rounds):
        path.write_text(edited(source := path.read_text(), EDITS["signature"], chance))
        times.append((*timed(cold_index, root), *timed(cold_review, root)))
        print("{}: index {:.1f} s, CPU {:.1f}; review {:.1f} s, CPU {:.1f}".format(path.relative_to(root), *times[-1]))
        path.write_text(source)
    index, index_cpu, review, review_cpu = map(statistics.median, zip(*times, strict=True))
    print(f"The median review takes {review / index:.2f} times the index, and {review_cpu / index_cpu:.2f} of its CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(options.corpus, Path(folder, "project"), ignore=shutil.ignore_patterns(".git"))
        commit(project, {})
        measure(project, options.rounds)
