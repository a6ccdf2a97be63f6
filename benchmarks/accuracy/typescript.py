"""The calls in TypeScript and JavaScript, as the TypeScript compiler binds them.

It needs Node.js, and the package `typescript` up to version 6 in the repository or on `NODE_PATH`. The arguments name
its `tsconfig` files. Without one, every source file is compiled with default options.
"""

import json
import subprocess
from pathlib import Path

from benchmarks.accuracy.truth import Call, Function


def calls(root, configs):
    printed = subprocess.check_output(["node", Path(__file__).with_suffix(".cjs"), *configs], cwd=root, text=True)
    for *site, targets in json.loads(printed):
        yield Call(*site, tuple(Function(*each) for each in targets))
