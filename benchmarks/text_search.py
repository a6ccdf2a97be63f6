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
from symhive.base.limits import MAX_RESULTS, MAX_TOKENS
from symhive.base.text import decode
from tests.support.service import running_service

EACH = 40
CODE = (".py", ".go", ".ts", ".js", ".java", ".rs", ".c")
SHAPES = (r"\b{}\b", r"{}\(.*\)", r"^\s*\w+.*{}", "(?i){}", r"\w+\.{}", r"{}\w*\s*=", "{}|{}")
SPANNING = (
    r"{}\(\s*\w+",
    r"{}.*\n.*\n",
    r"{}[^;]{{0,80}}\n\s*return",
    r"(?s){}.{{1,200}}?\)",
    r"\n\n.*{}",
    r"{}[^)]*\)",
)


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
    regexes += [{"query": chance.choice(SPANNING).format(drawn(name)), "multiline": True} for _ in range(EACH)]
    plain = literals + [each | {"regex": True} for each in regexes]
    in_context = [each | {"context_lines": chance.randint(1, 5)} for each in chance.sample(plain, EACH)]
    return plain + in_context + [each | {"files_only": True} for each in chance.sample(plain, EACH)]


def ripgrep(root, arguments):
    command = ["rg", "--no-config", "--hidden", "--glob=!.git", "--null", "--line-number"]
    command += ["--multiline"] * arguments.get("multiline", False)
    command += ["--files-with-matches"] * arguments.get("files_only", False)
    command += [f"--context={arguments.get('context_lines', 0)}", "--with-filename"]
    command += ["-e" if arguments.get("regex") else "-Fe", arguments["query"], "."]
    return subprocess.run(command, cwd=root, capture_output=True).stdout


def their_lines(project, arguments):
    """Each as a repository, a path, a line and whether it matches. A file alone has the line 0."""
    printed = ripgrep(project.root, arguments)
    if arguments.get("files_only"):
        return {(project.repo, decode(path), 0, True) for path in re.findall(rb"\./(.*?)\0", printed)}
    lines = re.findall(rb"(?m)^\./(.*?)\0(\d+)([:-])", printed)
    return {(project.repo, decode(path), int(line), mark == b":") for path, line, mark in lines}


def our_lines(project, repo, arguments):
    matched, around, offset = set(), set(), 0
    while offset is not None:
        paging = {"offset": offset, "max_results": MAX_RESULTS, "max_tokens": MAX_TOKENS}
        page = project.call("search_text", repo=repo, **arguments, **paging)
        for row in page["matches"]:
            place, line = (row.get("repo", repo), row["path"]), 0 if "count" in row else row["line"]
            matched.add((*place, line))
            first, last = line - len(row.get("before", ())), line + len(row.get("after", ()))
            around |= {(*place, each) for each in range(first, last + 1)}
        offset = page["next_offset"]
    return {(*each, each in matched) for each in around}


def compare(projects, repo, asked):
    """Prints the lines that only one of the two found, but for files that the index says it skipped."""
    skipped = {(project.repo, each["path"]) for project in projects for each in project.indexed["skipped"]}
    same = total = 0
    for arguments in asked:
        theirs = set().union(*(their_lines(project, arguments) for project in projects))
        lines = sorted(each for each in our_lines(projects[0], repo, arguments) ^ theirs if each[:2] not in skipped)
        same, total = same + (not lines), total + len(theirs)
        if lines:
            print(f"    {arguments}: {len(lines)} lines, such as {lines[0]}")
    print(f"  {repo}: the same lines for {same} of {len(asked)} queries, which gave {total} lines")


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
    for label, part in (("literals", times[:EACH]), ("regexes", times[EACH : 2 * EACH]), ("all", times)):
        ours, theirs = map(statistics.median, zip(*part, strict=True))
        print(f"  {label:9} median {ours:6.1f} ms, ripgrep {theirs:6.1f} ms: {theirs / ours:.1f} times as fast")
    compare([project], project.repo, asked)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        indexed = [service.index(Path(folder).resolve()) for folder in sys.argv[1:]]
        for each in indexed:
            asyncio.run(measure(each))
        if len(indexed) > 1:
            compare(indexed, "*", queries(indexed[0].root)[2 * EACH :])
