"""`search_text` beside ripgrep: whether the lines agree, and how long each takes.

python -m benchmarks.text_search FOLDER...
"""

import asyncio
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.lookups import MODERN, raw_client
from symhive.base.text import decode
from symhive.tools.registry import MAX_RESULTS, MAX_TOKENS
from tests.support.service import running_service

EACH = 40
CODE = (".py", ".go", ".ts", ".js", ".java", ".rs", ".c")
SHAPES = (r"\b{}\b", r"{}\(.*\)", r"^\s*\w+.*{}", "(?i){}", r"\w+\.{}", r"{}\w*\s*=", "{}|{}")


def queries(root):
    """Names and parts of lines, drawn as often as the code writes them, and regexes around such names."""
    chance = random.Random(0)
    files = sorted(path for path in root.rglob("*") if path.suffix in CODE and path.stat().st_size > 2000)

    def drawn(pattern):
        while not (found := re.findall(pattern, decode(chance.choice(files).read_bytes()), re.ASCII)):
            pass
        return chance.choice(found)

    name, phrase = r"\b[A-Za-z_]\w{4,40}", r"\w{3,30}[ .(]\w{3,30}"
    literals = [{"query": drawn(phrase if at % 3 == 0 else name)} for at in range(EACH)]
    regexes = [{"query": chance.choice(SHAPES).format(drawn(name), drawn(name))} for _ in range(EACH)]
    return literals + [each | {"regex": True} for each in regexes]


def ripgrep(root, arguments):
    command = ["rg", "--no-config", "--hidden", "--glob=!.git", "--null", "--line-number"]
    command += ["-e" if arguments.get("regex") else "-Fe", arguments["query"], "."]
    return subprocess.run(command, cwd=root, capture_output=True).stdout


def disagreements(project, arguments):
    """The lines that only one of the two found, but for files that the index says it skipped."""
    theirs = {
        (decode(path), int(line))
        for path, line in re.findall(rb"(?m)^\./(.*?)\0(\d+):", ripgrep(project.root, arguments))
    }
    ours, offset = set(), 0
    while offset is not None:
        page = project.call("search_text", **arguments, offset=offset, max_results=MAX_RESULTS, max_tokens=MAX_TOKENS)
        ours |= {(each["path"], each["line"]) for each in page["matches"]}
        offset = page["next_offset"]
    skipped = {each["path"] for each in project.indexed["skipped"]}
    return sorted(each for each in ours ^ theirs if each[0] not in skipped)


async def timings(project, asked):
    async with raw_client(project, MODERN) as call:
        for arguments in asked:
            started = time.perf_counter()
            await call("search_text", arguments)
            between = time.perf_counter()
            ripgrep(project.root, arguments)
            yield 1000 * (between - started), 1000 * (time.perf_counter() - between)


async def measure(project):
    asked = queries(project.root)
    times = [each async for each in timings(project, [{"query": "warm up"}, *asked])]
    print(f"{project.repo}: the first search takes {times.pop(0)[0]:.0f} ms")
    for label, part in (("literals", times[:EACH]), ("regexes", times[EACH:]), ("all", times)):
        ours, theirs = map(statistics.median, zip(*part, strict=True))
        print(f"  {label:9} median {ours:6.1f} ms, ripgrep {theirs:6.1f} ms: {theirs / ours:.1f} times as fast")
    differing = [(each, lines) for each in asked if (lines := disagreements(project, each))]
    print(f"  the same lines for {len(asked) - len(differing)} of {len(asked)} queries")
    for arguments, lines in differing:
        print(f"    {arguments}: {len(lines)} lines, such as {lines[0]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        for folder in sys.argv[1:]:
            asyncio.run(measure(service.index(Path(folder).resolve())))
