"""Records which test files run which functions in a Python project, for `benchmarks.tests_to_run`.

python trace_tests.py RUNS.json SOURCE_FOLDER [PYTEST ARGUMENTS ...]

Run it in the project's root, with the project's own Python. It keeps 100 functions, chosen by a hash of their names.
"""

import hashlib
import inspect
import json
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = f"{Path.cwd()}/"
TARGETS = 100


class Tracer:
    def __init__(self):
        self.ran, self.suite = defaultdict(set), defaultdict(set)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        path, _, name = item.nodeid.partition("::")
        self.suite[path].add(name.partition("[")[0])
        sys.settrace(lambda frame, event, argument: self.ran[frame.f_code].add(path))
        yield
        sys.settrace(None)


if __name__ == "__main__":
    tracer = Tracer()
    pytest.main(sys.argv[3:], plugins=[tracer])
    targets = [
        {
            "path": code.co_filename.removeprefix(ROOT),
            "name": code.co_name,
            "line": code.co_firstlineno,
            "files": sorted(files),
        }
        for code, files in tracer.ran.items()
        if code.co_filename.startswith(ROOT + sys.argv[2]) and code.co_flags & inspect.CO_NEWLOCALS
        if "<" not in code.co_qualname
    ]
    targets.sort(key=lambda each: hashlib.sha256(f"{each['path']}:{each['name']}".encode()).digest())
    suite = {path: {"": sorted(names)} for path, names in tracer.suite.items()}
    Path(sys.argv[1]).write_text(json.dumps({"suite": suite, "targets": targets[:TARGETS]}))
