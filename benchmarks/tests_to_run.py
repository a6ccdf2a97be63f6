"""How well `test_files` names the test files that really run a function.

python -m benchmarks.tests_to_run FOLDER=RUNS.json ...

`benchmarks.trace_tests` writes RUNS.json:
`{"suite": {path: {class: [test, ...]}}, "targets": [{"path", "name", "line", "files"}]}`.
"""

import json
import statistics
import sys
from pathlib import Path

from symhive.features.analysis.suite.selection import tests_to_run
from symhive.resolve.graph import Graph
from tests.support.views import view_of_folder


def scored(view, target, sizes):
    """The share of its files that are named, whether one is among the first three, and the share of tests spared."""
    namesakes = view.files[target["path"]].named(target["name"])
    symbols = [each for each in namesakes if each.definition.start_line <= target["line"] <= each.definition.end_line]
    named = [each.path for each in tests_to_run(view.derived(Graph), symbols[-1:]).files]
    real, to_run = set(target["files"]), sum(sizes.get(path, 0) for path in named)
    return len(real.intersection(named)) / len(real), not real.isdisjoint(named[:3]), 1 - to_run / sum(sizes.values())


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        folder, _, runs_file = argument.partition("=")
        view, runs = view_of_folder(folder), json.loads(Path(runs_file).read_text())
        sizes = {path: sum(map(len, classes.values())) for path, classes in runs["suite"].items()}
        rows = [scored(view, each, sizes) for each in runs["targets"]]
        recall, hits, spared = map(statistics.mean, zip(*rows, strict=True))
        print(f"{Path(folder).name}: recall {recall:.3f}, in the first three {hits:.2f}, spared {spared:.2f}")
