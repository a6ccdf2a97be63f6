"""The calls that a JavaScript project's tests make. The arguments are their command, by default `npm test`.

Node.js has no hook for calls, so the tests run in a copy whose calls report what they are about to run. Rewriting it
needs the package `typescript`, as that source does. A runner that gives tests their own globals, as Jest does, cannot
be traced. As in `trace`, only a call that writes the function's name counts.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.accuracy.trace import run_preloaded

HERE = Path(__file__).parent


def calls(root, command):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / root.name
        shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["node", HERE / "node_rewrite.cjs"], cwd=copy, check=True)
        return run_preloaded(
            command or ["npm", "test"], copy, "NODE_OPTIONS", f'--require "{HERE / "node_record.cjs"}"'
        )
