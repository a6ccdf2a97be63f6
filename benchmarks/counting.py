"""Shared by the benchmarks that count tokens. The counts are true ones, from npm's js-tiktoken."""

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


def indexed_files(project):
    return project.call("get_file_tree", max_results=10_000, max_tokens=1_000_000)["files"]


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text
