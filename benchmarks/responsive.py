"""Answers after a save, after a restart and beside a heavy question, in ripgrep runs; and the servers' memory.

    python -m benchmarks.responsive CORPUS HEAVY_SYMBOL [--only saves,restart,beside,memory,worktrees]

It works on a copy of CORPUS. HEAVY_SYMBOL is one with very many callers, such as `fmt.Sprintf`.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.counting import indexed_files
from benchmarks.usage import await_quiet, megabytes
from tests.support.git import commit, run_git
from tests.support.service import Project, Refused, running_service, wait_until

SAVES, RESTARTS, WORKTREES = 12, 3, 5
PARTS = ("saves", "beside", "memory", "restart", "worktrees")


def timed(function, *arguments, **named):
    started = time.perf_counter()
    function(*arguments, **named)
    return time.perf_counter() - started


def some_functions(project, count):
    """Each from a file drawn at random, with a body of a few lines."""
    chance, paths = random.Random(0), [each["path"] for each in indexed_files(project) if each.get("symbols")]
    found = []
    while len(found) < count:
        outline = project.call("get_file_outline", file_path=chance.choice(paths))["symbols"]
        kept = [each for each in outline if each["kind"] in ("function", "method") and len(each["name"]) > 5]
        if functions := [each for each in kept if each["end_line"] - each["line"] > 4]:
            found.append(chance.choice(functions))
    return found


def questions(symbol):
    return {
        "search_text": {"query": symbol["name"]},
        "suggest_symbols": {"task": f"where is {symbol['name']} checked before the result is written"},
        "get_repo_map": {},
        "get_callers": {"symbol_id": symbol["id"]},
    }


def ripgrep_seconds(root, symbols):
    command = ["rg", "--no-config", "--line-number", "-Fe"]
    return statistics.median(
        timed(subprocess.run, [*command, each["name"], root], capture_output=True) for each in symbols
    )


def edit_body(project, symbol):
    """Writes a statement of the body twice, as one more call or assignment."""
    path = project.root / symbol["path"]
    lines = path.read_bytes().split(b"\n")
    inside = range(symbol["line"], symbol["end_line"] - 1)
    row = next((at for at in inside if _is_statement(lines[at], lines[at - 1])), None)
    lines.insert(row or symbol["line"], lines[row] if row else b"")
    path.write_bytes(b"\n".join(lines))


def _is_statement(line, above):
    is_whole = line.rstrip(b";").endswith(b")") and line.count(b"(") == line.count(b")") and line.lstrip()[:1].isalpha()
    return (
        is_whole and not above.rstrip().endswith((b",", b"(", b"+", b"=", b"&&", b"||", b".")) and b"return" not in line
    )


def report(label, delays, unit):
    for tool, each in delays.items():
        median, worst = statistics.median(each), max(each)
        print(f"{label}, {tool}: median {median * 1000:.0f} ms = {median / unit:.1f} runs, worst {worst * 1000:.0f} ms")


def time_saves(project, symbols, unit):
    """Each question comes straight after a save of its own, so it pays for the indexing too."""
    delays = {}
    for tool, arguments in questions(symbols[-1]).items():
        project.call(tool, **arguments)
    for symbol in symbols[:SAVES]:
        for tool, arguments in questions(symbol).items():
            edit_body(project, symbol)
            delays.setdefault(tool, []).append(timed(project.call, tool, **arguments))
    report("after a save", delays, unit)


def time_beside(project, symbols, heavy, unit):
    delays = []
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(timed, project.using().call, "get_impact", symbol_id=heavy)
        while not asked.done():
            delays.append(timed(project.call, "get_symbol", symbol_id=symbols[len(delays) % len(symbols)]["id"]))
            time.sleep(0.02)
    report(f"beside get_impact ({asked.result():.1f} s)", {"get_symbol": delays}, unit)


def measure_memory(service, project, symbol):
    """Every tool that reads, with whichever of these arguments it takes."""
    given = {
        "symbol_id": symbol["id"], "symbol_ids": [symbol["id"]], "target": symbol["id"], "file_path": symbol["path"],
        "query": symbol["name"], "task": "write the result", "question": f"who calls {symbol['name']}",
        "path": symbol["path"], "line": symbol["line"],
    }  # fmt: skip
    for tool in project.json("GET", "/v1/tools")["tools"]:
        required = tool["input_schema"].get("required", [])
        if tool["role"] == "read" and given.keys() >= set(required):
            try:
                seconds = timed(project.call, tool["name"], **{name: given[name] for name in required})
            except Refused:
                continue
            if seconds > 1:
                print(f" {tool['name']}: {seconds:.1f} s, then {megabytes(service, 'server'):.0f} MB")
    print(f"after every tool: servers {megabytes(service, 'server'):.0f} MB, whole service {megabytes(service):.0f} MB")


def time_restarts(scratch, root, symbols, unit):
    delays = {}
    for symbol in symbols[:RESTARTS]:
        for tool, arguments in questions(symbol).items():
            with running_service(scratch) as service:
                asking = service.using(repo=str(root))
                delays.setdefault(tool, []).append(timed(asking.call, tool, **arguments))
    report("after a restart", delays, unit)


def measure_worktrees(scratch, root, symbol):
    def searched(folder):
        project = Project(service, folder)
        for tool, arguments in {**questions(symbol), "search_symbols": {"query": symbol["name"]}}.items():
            project.call(tool, **arguments)
        await_quiet(service)
        return megabytes(service, "server")

    commit(root, {})
    with running_service(scratch) as service:
        sizes = [searched(root)]
        for number in range(WORKTREES + 1):
            run_git(root, "worktree", "add", "-q", tree := root.with_name(f"tree-{number}"))
            sizes.append(searched(tree))
    print(f"each further worktree, once searched: {(sizes[-1] - sizes[0]) / (WORKTREES + 1):.1f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("heavy_symbol")
    parser.add_argument("--only", type=lambda typed: typed.split(","), default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        root = shutil.copytree(options.corpus, scratch / "corpus", symlinks=True, ignore=shutil.ignore_patterns(".git"))
        commit(root, {})
        with running_service(scratch) as service:
            service.http.timeout = None
            project = service.index(root)
            wait_until(lambda: service.call("list_watches")["watches"][0]["state"] == "watching")
            symbols = some_functions(project, SAVES + 1)
            await_quiet(service)
            unit = ripgrep_seconds(root, symbols)
            print(f"ripgrep: {unit * 1000:.0f} ms")
            if "saves" in options.only:
                time_saves(project, symbols, unit)
            if "beside" in options.only:
                time_beside(project, symbols, options.heavy_symbol, unit)
            if "memory" in options.only:
                measure_memory(service, project, symbols[0])
            await_quiet(service)
        if "restart" in options.only:
            time_restarts(scratch, root, symbols, unit)
        if "worktrees" in options.only:
            measure_worktrees(scratch, root, symbols[0])


if __name__ == "__main__":
    main()
