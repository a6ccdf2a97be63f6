"""True `cl100k_base` counts, from npm's js-tiktoken."""

import json
import subprocess

COUNT = """
const encoding = require('js-tiktoken').getEncoding('cl100k_base');
const texts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(texts.map(text => encoding.encode(text, [], []).length)));
"""


def count_tokens(node_modules, texts):
    given = json.dumps(list(texts)).encode()
    return json.loads(subprocess.check_output(["node", "-e", COUNT], input=given, cwd=node_modules))
