"""Records which lines call which functions while a Python project's tests run, for `benchmarks.paths`.

python trace_calls.py CALLS.json [PYTEST ARGUMENTS ...]

Run it in the project's root, with the project's own Python.
"""

import inspect
import json
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = f"{Path.cwd()}/"
callers = defaultdict(set)


def record(frame, event, argument):
    code, caller = frame.f_code, frame.f_back
    # A generator is resumed by whoever iterates over it, which is not a call that the source writes.
    if code.co_name.startswith("<") or code.co_flags & inspect.CO_GENERATOR or caller is None:
        return
    if code.co_filename.startswith(ROOT) and caller.f_code.co_filename.startswith(ROOT):
        callers[code].add((caller.f_code.co_filename.removeprefix(ROOT), caller.f_lineno))


if __name__ == "__main__":
    sys.settrace(record)
    pytest.main(sys.argv[2:])
    sys.settrace(None)
    targets = [
        {
            "path": code.co_filename.removeprefix(ROOT),
            "name": code.co_name,
            "line": code.co_firstlineno,
            "callers": sorted(sites),
        }
        for code, sites in callers.items()
    ]
    targets.sort(key=lambda each: (each["path"], each["line"]))
    Path(sys.argv[1]).write_text(json.dumps({"partial": True, "targets": targets}))
