"""The speed benchmarks in one run: cold indexing beside the peers, every tool, lookups, and ripgrep.

python -m benchmarks CORPUS ... [--codegraph PROGRAM] [--symdex PROGRAM]
"""

import argparse
import subprocess
import sys

from benchmarks import cold

parser = argparse.ArgumentParser(description=__doc__)
cold.add_options(parser)
options = parser.parse_args()
cold.main(options)
for corpus in options.corpora:
    for module in ("tools", "lookups", "text_search"):
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}", corpus], check=True)
