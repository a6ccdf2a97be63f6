"""symdex's experiment: the tokens of a `get_symbol` answer against those of the symbol's whole file.

python -m benchmarks.symbol_savings NODE_MODULES LANGUAGE=FOLDER...

NODE_MODULES holds js-tiktoken. Of each folder, 30 functions, methods and types are drawn by hash, from each
file in turn. Tests, fixtures, examples and benchmarks are left out.
"""

import asyncio
import hashlib
import re
import statistics
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from benchmarks.counting import count_tokens, indexed_files, text_of
from symhive.base.text import decode
from symhive.model.registry import languages_named
from symhive.model.shard import TYPE_KINDS
from symhive.snapshot.origin import is_test_path
from tests.support.service import running_service

SAMPLES = 30
KINDS = {"function", "method", *TYPE_KINDS}
NOT_PRODUCTION = re.compile(r"(?i)(?:^|/)[^/]*(?:test|fixture|example|sample|bench|docs)[^/]*/")


def by_hash(items, field):
    return sorted(items, key=lambda each: hashlib.sha256(each[field].encode()).digest())


def sample(project, language):
    files = [
        each
        for each in indexed_files(project)
        if each.get("language") in languages_named(language)
        and not (is_test_path(each["path"]) or NOT_PRODUCTION.search(each["path"]))
    ]
    outlines = [project.call("get_file_outline", file_path=each["path"])["symbols"] for each in by_hash(files, "path")]
    turns = zip_longest(*(by_hash([each for each in rows if each["kind"] in KINDS], "id") for rows in outlines))
    return [each for turn in turns for each in turn if each][:SAMPLES]


async def lookups(project, language):
    """Yields the answer, the bare source and the whole file, once the source is checked against the disk."""
    async with project.mcp() as client:
        for symbol in sample(project, language):
            source = project.call("get_symbol", symbol_id=symbol["id"])["symbol"]["source"]
            answer = await text_of(client, "get_symbol", symbol_id=symbol["id"], max_tokens=1_000_000)
            data = (project.root / symbol["path"]).read_bytes()
            lines = b"\n".join(data.split(b"\n")[symbol["start_line"] - 1 : symbol["end_line"]])
            assert source.encode() in lines + b"\n" and source in answer, symbol["id"]
            yield answer, source, decode(data)


def report(label, counts):
    saved = statistics.mean(1 - answer / whole for answer, _, whole in counts)
    bare = statistics.mean(1 - source / whole for _, source, whole in counts)
    added = max(answer - source for answer, source, _ in counts)
    print(f"{label:28}{len(counts):4} exact  saves {saved:6.1%}, bare source {bare:6.1%}  adds at most {added}")


async def measure(service, node_modules, pairs):
    everything = []
    for language, folder in pairs:
        project = service.index(Path(folder).resolve())
        texts = [each async for each in lookups(project, language)]
        counts = list(zip(*(count_tokens(node_modules, each) for each in zip(*texts, strict=True)), strict=True))
        report(f"{language} {project.repo}", counts)
        everything += counts
    report("all", everything)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as running:
        asyncio.run(measure(running, sys.argv[1], [each.split("=", 1) for each in sys.argv[2:]]))
