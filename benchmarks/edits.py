"""Times single edits over REST, from the request until the index shows them.

    python -m benchmarks.edits CORPUS

It works on a copy of CORPUS, and edits functions sampled from its Python files.
"""

import argparse
import random
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.freshness import timed
from tests.support.git import commit
from tests.support.service import running_service

SAMPLES = 50


def sampled_functions(project):
    """Each function is as likely as any other, so large files get their share."""
    paths = sorted(path.relative_to(project.root).as_posix() for path in project.root.rglob("*.py"))
    outlines = [
        project.call("get_file_outline", file_path=path, max_results=10_000, max_tokens=10**6) for path in paths
    ]
    symbols = [each for outline in outlines for each in outline["symbols"]]
    return random.Random(1).sample([each for each in symbols if each["kind"] in ("function", "method")], SAMPLES)


def edits_of(project, symbol):
    target = {"symbol_id": symbol["id"]}
    source = project.call("get_symbol", **target)["symbol"]["source"]
    yield "replace_symbol_body", target | {"new_body": f"def {symbol['name']}():\n    return 'a probe'"}
    yield "edit_within_symbol", target | {"find": "a probe", "replace": "the probe"}
    yield "insert_symbol", target | {"content": "def inserted_probe():\n    return 1"}
    yield "delete_symbol", {"symbol_id": f"{symbol['path']}::inserted_probe"}
    yield "replace_symbol_body", target | {"new_body": source}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus, delays = parser.parse_args().corpus, defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        root = shutil.copytree(corpus, Path(scratch, "project"), symlinks=True)
        commit(root, {})
        project = service.index(root)
        for symbol in sampled_functions(project):
            for tool, arguments in edits_of(project, symbol):
                seconds, _ = timed(lambda: project.call(tool, **arguments))  # noqa: B023
                delays[tool].append(1000 * seconds)
    delays["all"] = [delay for each in delays.values() for delay in each]
    for label, each in delays.items():
        print(f"{label}: median {statistics.median(each):.0f} ms, worst {max(each):.0f} ms")


if __name__ == "__main__":
    main()
