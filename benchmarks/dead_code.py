"""Samples what `find_dead_code` lists in real projects, for somebody to check by reading.

    python -m benchmarks.dead_code PROJECT... [--count 10] [--seed 1]

Under each symbol stand the other lines that hold its name, as `git grep` finds them.
"""

import argparse
import random
import subprocess
import tempfile
from pathlib import Path

from tests.support.service import running_service

LINES_SHOWN = 5


def lines_naming(root, symbol):
    command = ["git", "grep", "-nwIF", "-e", symbol["name"]]
    found = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace").stdout.splitlines()
    own = tuple(f"{symbol['path']}:{line}:" for line in range(symbol["start_line"], symbol["end_line"] + 1))
    return [line[:160] for line in found if not line.startswith(own)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=10, help="for each project")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        for root in options.projects:
            listed = service.index(root.resolve()).call("find_dead_code", max_results=10_000, max_tokens=10**6)
            print(f"{root.name}: {listed['total']} listed", flush=True)
            symbols = listed["symbols"]
            for symbol in random.Random(options.seed).sample(symbols, min(options.count, len(symbols))):
                heading = f"  {symbol['id']} line {symbol['start_line']}"
                print(heading, *lines_naming(root, symbol)[:LINES_SHOWN], sep="\n      ", flush=True)


if __name__ == "__main__":
    main()
