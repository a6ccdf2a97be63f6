"""Questions to a hundred repositories at once, made of the largest folders under FOLDER.

python -m benchmarks.across FOLDER
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.service import running_service

REPOS, QUESTIONS = 100, 40


def largest_leaves(root):
    """Folders of which none holds another."""
    leaves = [each for each in root.rglob("*") if each.is_dir() and not any(each.glob("*/"))]
    leaves = [each for each in leaves if not {".git", "testdata"}.intersection(each.parts)]
    return sorted(leaves, key=lambda leaf: sum(each.stat().st_size for each in leaf.iterdir()))[-REPOS:]


def some_name(project, chance):
    files = [each["path"] for each in project.call("get_file_tree")["files"] if each.get("symbols")]
    symbols = project.call("get_file_outline", file_path=chance.choice(files))["symbols"] if files else []
    return chance.choice(symbols)["name"] if symbols else None


def time_questions(service, label, tool, argument, names):
    def milliseconds(name):
        started = time.perf_counter()
        reply = service.http.post(f"/v1/tools/{tool}", json={"repo": "*", argument: name})
        assert reply.status_code in (200, 409), reply.text
        return (time.perf_counter() - started) * 1000

    first, *_ = map(milliseconds, names)
    warm = statistics.quantiles(map(milliseconds, names), n=20)
    print(f"{label:24} first {first:6.0f} ms   warm median {warm[9]:5.1f} ms   p95 {warm[18]:5.1f} ms")


def measure(service, root):
    chance = random.Random(0)
    projects = [service.index(folder) for folder in largest_leaves(root)]
    print(f"{len(projects)} repositories, {sum(each.indexed['symbols'] for each in projects):,} symbols")
    names = list(filter(None, (some_name(each, chance) for each in chance.choices(projects, k=QUESTIONS))))
    time_questions(service, "exact name", "search_symbols", "query", names)
    time_questions(service, "name cut short", "search_symbols", "query", [name[:-1] or name for name in names])
    time_questions(service, "callers", "get_callers", "symbol_id", names)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as running:
        measure(running, Path(sys.argv[1]).resolve())
