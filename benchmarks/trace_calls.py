"""Records which lines call which functions while a Python project's tests run, for `paths` and `accuracy` here.

python trace_calls.py CALLS.json [PYTEST ARGUMENTS ...]

Run it in the project's root, with the project's own Python.
"""

import inspect
import json
import sys
import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

ROOT = f"{Path.cwd()}/"
# By a function's path, line and name. Code objects would not do: those of two files can be equal.
callers = defaultdict(set)
receivers = defaultdict(set)  # the classes on whose instances a method ran
outside = set()  # the calls of what is not the project's


@cache
def path_of(filename):
    is_ours = filename.startswith(ROOT) and filename.endswith(".py") and "/site-packages/" not in filename
    return filename.removeprefix(ROOT) if is_ours else None


def record(frame, event, builtin):
    if event == "c_call" and (path := path_of(frame.f_code.co_filename)):
        outside.add((path, frame.f_lineno, builtin.__name__))
    code, caller = frame.f_code, frame.f_back
    if event != "call" or caller is None or not (path := path_of(caller.f_code.co_filename)):
        return
    # A generator is resumed by whoever iterates over it, which is not a call that the source writes.
    if code.co_name.startswith("<") or code.co_flags & inspect.CO_GENERATOR:
        return
    if not (home := path_of(code.co_filename)):
        outside.add((path, caller.f_lineno, code.co_name))
        return
    function = (home, code.co_firstlineno, code.co_name)
    callers[function].add((path, caller.f_lineno))
    if code.co_varnames[:1] == ("self",):
        receivers[function].add(type(frame.f_locals.get("self")))


def overridden(function):
    """Where the project defines the methods that this one hid from its receivers."""
    path, line, name = function
    for receiver in receivers[function]:
        codes = (getattr(vars(each).get(name), "__code__", None) for each in receiver.__mro__)
        places = [(path_of(each.co_filename), each.co_firstlineno) for each in codes if each]
        if (path, line) in places:
            yield from (each for each in places[places.index((path, line)) + 1 :] if each[0])


def described(function):
    path, line, name = function
    return {
        "path": path,
        "name": name,
        "line": line,
        "callers": sorted(callers[function]),
        "overrides": sorted(set(overridden(function))),
        "classes": sorted({each.__name__ for each in receivers[function] if name == "__init__"}),
    }


if __name__ == "__main__":
    sys.path[0] = ROOT  # as `python -m pytest` has it
    threading.setprofile(record)
    sys.setprofile(record)
    pytest.main(sys.argv[2:])
    sys.setprofile(None)
    targets = [described(each) for each in sorted(callers)]
    Path(sys.argv[1]).write_text(json.dumps({"partial": True, "targets": targets, "outside": sorted(outside)}))
