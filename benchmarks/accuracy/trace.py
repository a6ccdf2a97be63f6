"""The calls that a Python project's tests make. The arguments are the project's own Python, and then pytest's.

Only a call that writes the function's name, or its class's for `__init__`, counts: a run also sees callbacks,
properties and operators, which `get_callers` does not claim. Lines that the tests never reach are not judged.
"""

import ast
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.accuracy.truth import Call, Function

TRACER = Path(__file__).parents[1] / "trace_calls.py"


@cache
def _written_calls(file):
    """The line and the name of each call in a file."""
    callees = [node.func for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)]
    return {(each.end_lineno, getattr(each, "attr", None) or getattr(each, "id", None)) for each in callees}


def recorded(folder):
    """The calls that tracers wrote to a folder, a file for each process, in the form of `trace_calls.py`."""
    found = set()
    for traced in (json.loads(each.read_text()) for each in folder.glob("*.json")):
        found.update(Call(*each, ()) for each in traced["outside"])
        for target in traced["targets"]:
            places = [(target["path"], target["line"]), *target["overrides"]]
            targets = tuple(Function(*each, target["name"]) for each in places)
            names = (target["name"], *target["classes"])
            found.update(Call(*site, name, targets) for site in target["callers"] for name in names)
    return sorted(found)


def run_preloaded(command, folder, variable, option):
    """The calls of a command whose runtime loads a tracer by an option in an environment variable."""
    with tempfile.TemporaryDirectory() as scratch:
        added = {variable: f"{os.environ.get(variable, '')} {option}", "TRACED": str(folder), "TRACES": scratch}
        # Tests that fail have made their calls all the same.
        subprocess.run(command, cwd=folder, env=os.environ | added, stdout=sys.stderr, check=False)
        return recorded(Path(scratch))


def calls(root, arguments):
    python, *options = arguments or [sys.executable]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "calls.json"
        subprocess.run([python, TRACER, output, *options], cwd=root, stdout=sys.stderr, check=True)
        found = recorded(Path(scratch))
    return [each for each in found if (each.line, each.name) in _written_calls(root / each.path)]
