"""Times `get_review_context` after each of some edits to a copy of a Python project.

python -m benchmarks.review FOLDER
"""

import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.usage import cpu_seconds
from tests.support.git import commit
from tests.support.service import running_service

ROUNDS, FILES_EDITED = 15, 3
FUNCTION = re.compile(r"(?m)^( *)def (\w+)\((.+)\):\n")
EDITS = {"body": r"\g<0>\1    audit()\n", "signature": r"\1def \2(extra, \3):\n", "rename": r"\1def \2_renamed(\3):\n"}


def edited(source, template, chance):
    found = chance.choice(list(FUNCTION.finditer(source)))
    return source[: found.start()] + found.expand(template) + source[found.end() :]


def timed(service, project):
    cpu, started = cpu_seconds(service), time.perf_counter()
    project.call("get_review_context")
    return (time.perf_counter() - started) * 1000, (cpu_seconds(service) - cpu) * 1000


def measure(service, project):
    chance = random.Random(0)
    sources = {path: text for path in sorted(project.root.rglob("*.py")) if FUNCTION.search(text := path.read_text())}
    for name, template in EDITS.items():
        times = []
        for _ in range(ROUNDS):
            paths = chance.sample(list(sources), FILES_EDITED)
            for path in paths:
                path.write_text(edited(sources[path], template, chance))
            times.append((timed(service, project), timed(service, project)))
            for path in paths:
                path.write_text(sources[path])
        for when, each in zip(("at once", "again"), zip(*times, strict=True), strict=True):
            wall, cpu = (
                f"median {statistics.median(part):.0f} ms, most {max(part):.0f}" for part in zip(*each, strict=True)
            )
            print(f"{name} edits, {when}: {wall}; CPU {cpu}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        root = shutil.copytree(sys.argv[1], Path(scratch) / "project", ignore=shutil.ignore_patterns(".git"))
        commit(root, {})
        measure(service, service.index(root))
