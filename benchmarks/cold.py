"""A cold index, beside the peers and bare parsing: time to the first answer, and peak memory.

    python -m benchmarks.cold CORPUS ... [--codegraph PROGRAM] [--symdex PROGRAM] [--rounds N]

Each round runs every contender once, on a copy of the corpus. Memory is the sum of all processes' PSS,
sampled in a round of its own, since sampling takes time from the two cores.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.chart import bar_chart
from symhive.model.registry import LANGUAGES, detect_language
from symhive.store.connection import memory
from tests.support.processes import redis_of
from tests.support.service import running_service

QUIET_CODEGRAPH = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
OFFLINE = ["unshare", "-n"] if os.geteuid() == 0 and shutil.which("unshare") else []


@contextmanager
def peak_memory(figures, interval=0.1):
    """Adds the peak of this process's children, in MB."""
    peak, done = [0], threading.Event()

    def sample():
        while not done.wait(interval):
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                peak.append(sum(each.memory_full_info().pss for each in children))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield
    finally:
        done.set()
        sampler.join()
        figures["peak MB"] = max(peak) / 1e6


def some_function(corpus):
    """Found beforehand, so that the clock covers only indexing and the question."""
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        project = service.index(corpus)
        files = project.call("get_file_tree", max_results=10_000, max_tokens=1_000_000)["files"]
        paths = [each["path"] for each in files if each.get("symbols")]
        for path in paths[len(paths) // 2 :]:
            for symbol in project.call("get_file_outline", file_path=path)["symbols"]:
                if (
                    symbol["kind"] in ("function", "method")
                    and project.call("get_callers", symbol_id=symbol["id"])["total"]
                ):
                    return symbol["id"]
    raise SystemExit(f"No function is called in {corpus}.")


def symhive(corpus, scratch, symbol_id, *arguments):
    launched = time.perf_counter()
    with running_service(scratch, *arguments) as service:
        started = time.perf_counter()
        repo = service.call("index_folder", path=str(corpus))["repo"]
        indexed = time.perf_counter()
        assert service.call("get_callers", repo=repo, symbol_id=symbol_id)["total"]
        answered = time.perf_counter()
        name = symbol_id.rpartition("#")[0].rpartition(":")[2]
        for tool, arguments in {
            "search_text": {"query": name},
            "suggest_symbols": {"task": name},
            "get_repo_map": {},
        }.items():
            service.call(tool, repo=repo, **arguments)
        searched = time.perf_counter()
        used, _ = memory(redis_of(service))
    return {
        "index s": indexed - started,
        "to first answer s": answered - started,
        "from launch s": answered - launched,
        "to searches and map s": searched - started,
        "Redis MB": used / 1e6,
    }


def codegraph(corpus, scratch, program):
    environment = {**os.environ, **QUIET_CODEGRAPH, "HOME": str(scratch)}
    started = time.perf_counter()
    subprocess.run([*OFFLINE, program, "init", "--yes"], cwd=corpus, env=environment, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    shutil.rmtree(corpus / ".codegraph")
    return {"index s": seconds}


def symdex(corpus, scratch, program):
    async def index():
        command, *arguments = [*OFFLINE, program]
        settings = {"HOME": str(scratch), "FIREKEEP_SYMDEX_MAX_FILES": "1000000"}
        async with Client(StdioServerParameters(command=command, args=arguments, env=settings), mode="legacy") as mcp:
            started = time.perf_counter()
            result = await mcp.call_tool("index_folder", {"path": str(corpus), "use_ai_summaries": False})
            assert not result.is_error, result
            return {"index s": time.perf_counter() - started}

    return asyncio.run(index())


def bare_parsing(corpus, scratch):
    """The floor: tree-sitter alone on one core, with the files already in memory."""
    from tree_sitter_language_pack import get_parser

    files = [(path, path.read_bytes()) for path in corpus.rglob("*") if path.is_file()]
    texts = [
        (LANGUAGES.get(detect_language(str(path), data)), data) for path, data in files if b"\0" not in data[:8000]
    ]
    code = [
        (language.parsing.grammar or language.name, data) for language, data in texts if language and language.is_code
    ]
    parsers = {name: get_parser(name) for name in {name for name, _ in code}}
    started = time.perf_counter()
    for name, data in code:
        parsers[name].parse(data)
    return {"one core s": time.perf_counter() - started, "text MB": sum(len(data) for _, data in texts) / 1e6}


def compare(corpus, options):
    symbol_id = some_function(corpus)
    contenders = {"symhive": (symhive, symbol_id), "bare parsing": (bare_parsing,)}
    if options.one_worker:
        contenders["symhive, 1 worker"] = (symhive, symbol_id, "--workers", "1")
    contenders |= {
        peer.__name__: (peer, program)
        for peer, program in ((codegraph, options.codegraph), (symdex, options.symdex))
        if program
    }
    rounds = {name: [] for name in contenders}
    peaks = {name: {} for name in contenders}
    for number in range(options.rounds + 1):
        for name, (run, *arguments) in contenders.items():
            with tempfile.TemporaryDirectory() as scratch:
                if number < options.rounds:
                    rounds[name].append(run(corpus, Path(scratch), *arguments))
                elif run in (symhive, codegraph) and len(arguments) == 1:
                    with peak_memory(peaks[name]):
                        run(corpus, Path(scratch), *arguments)
    seconds = {}
    for name, runs in rounds.items():
        figures = {key: statistics.median(each[key] for each in runs) for key in runs[0]} | peaks[name]
        if name in ("symhive", "codegraph", "symdex"):
            seconds[name] = figures.get("to first answer s", figures["index s"])
        print(
            f"{corpus.name:14}{name:19}" + ", ".join(f"{key} {value:.2f}" for key, value in figures.items()), flush=True
        )
    return seconds


def add_options(parser):
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--codegraph", help="its program")
    parser.add_argument("--symdex", help="its program")
    parser.add_argument("--rounds", type=int, default=3, help="the median is shown")
    parser.add_argument("--one-worker", action="store_true", help="also run with one parse worker")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the times in")


def main(options):
    seconds = {}
    for corpus in options.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(corpus, Path(scratch, corpus.name), ignore=shutil.ignore_patterns(".git"))
            seconds[corpus.name] = compare(copy, options)
    if options.chart:
        options.chart.write_text(bar_chart("Seconds for a cold index; for symhive, to its first answer", seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    main(parser.parse_args())
