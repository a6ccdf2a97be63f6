"""Writes the table behind `estimate_tokens`, from the encoding that npm's js-tiktoken ships.

python scripts/token_hashes.py NODE_MODULES
"""

import base64
import json
import subprocess
import sys
from array import array
from pathlib import Path
from zlib import crc32

from symhive.tools import tokens

PRINT = "console.log(JSON.stringify(require('js-tiktoken/ranks/cl100k_base').bpe_ranks))"

if __name__ == "__main__":
    ranks = json.loads(subprocess.check_output(["node", "-e", PRINT], cwd=sys.argv[1]))
    # On each line, a mark and the first rank come before the tokens.
    hashes = {crc32(base64.b64decode(token)) for line in ranks.splitlines() for token in line.split()[2:]}
    Path(tokens.__file__).with_suffix(".bin").write_bytes(array("I", sorted(hashes)))
