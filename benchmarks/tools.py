"""Every tool through MCP over HTTP, the stdio bridge and REST, and the CLI's commands.

    python -m benchmarks.tools CORPUS ... [--toolsets core,edit]

It works on a copy, made into a git repository with two commits and some uncommitted work. `first` is the tool's
first call, which builds whatever index it needs and no earlier tool built. `fresh` is the median over arguments
not asked before, and the next columns are medians of asking those again. `saved` asks each just after a line was added
to the function that it is about. Edits are dry runs.
"""

import argparse
import asyncio
import json
import math
import random
import shutil
import statistics
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec
import psutil

from benchmarks.counting import indexed_files
from benchmarks.lookups import MODERN, raw_client
from benchmarks.responsive import edit_body
from benchmarks.usage import await_quiet
from symhive.tools.registry import all_tools
from symhive.tools.toolsets import TOOLSETS, toolsets_named
from tests.support.git import commit
from tests.support.service import SYMHIVE, running_service

VARIANTS = 7
# They change what is indexed, need another server, or use their argument up. Other benchmarks time indexing.
UNTIMED = {"index_repo", "index_repos", "remove_repo", "unwatch_folder", "delete_memory"}
UNTIMED |= {"vault_store", "vault_retrieve", "vault_delete", "decision_board", "decision_board_check"}


def arguments_for(tool, project, function, kind):
    """`function` and `kind` are symbols: one callable, and one type."""
    words = f"{function['name'].replace('_', ' ')} for {kind['name']}"
    source = project.call("get_symbol", symbol_id=function["id"], max_tokens=1_000_000)["symbol"]["source"]
    by_name = {
        "symbol_id": function["id"], "target": function["id"], "symbol_ids": [function["id"], kind["id"]],
        "file_path": function["path"], "line": function["line"], "query": function["name"], "name": "sample",
        "task": words, "question": f"who calls {function['id']}", "path": str(project.root), "other": project.repo,
        "job_id": project.indexed["job_id"], "new_body": source, "content": source, "new_name": "renamed_sample",
        "find": source, "replace": f"{source} ", "edits": [f"{function['id']} => delete"],
        "to": "#general", "message": words,
    }  # fmt: skip
    fields = tool.arguments.__struct_fields__
    required = [each for each in msgspec.structs.fields(tool.arguments) if each.required]
    more = {
        "get_type_hierarchy": {"symbol_id": kind["id"]},
        "get_dependencies": {"symbol_id": function["id"]},
        "get_context": {"focus": words},
        "search_text": {"query": function["name"]},
        "search_symbols": {"query": function["name"]},
        "search_files": {"query": Path(function["path"]).stem},
        "diff_symbols": {"base": "HEAD~1", "target": "HEAD"},
        "get_evolution_timeline": {"symbol_id": function["id"]},
        "get_contributors": {"file_path": function["path"]},
        "learn_from_changes": {"message": words},
        "save_working_state": {"plan": words},
    }
    given = {each.name: by_name[each.name] for each in required} | more.get(tool.name, {})
    return given | ({"dry_run": True} if "dry_run" in fields else {})


@asynccontextmanager
async def stdio_client(service, project):
    bridge = await asyncio.create_subprocess_exec(
        SYMHIVE, "mcp", "--toolsets", "all", cwd=project.root, env=service.environment, stdin=-1, stdout=-1, limit=2**24
    )

    async def ask(method, params):
        bridge.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n")
        while "id" not in (reply := json.loads(await bridge.stdout.readline())):
            pass
        assert not reply["result"].get("isError"), reply

    client = {"name": "benchmark", "version": "1"}
    await ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
    bridge.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
    yield lambda tool, arguments: ask("tools/call", {"name": tool, "arguments": arguments})
    bridge.stdin.close()
    await bridge.wait()


async def milliseconds(call, tool, variants):
    """A refusal, such as that of a rename that collides, is not an answer and is not timed."""
    times = []
    for arguments in variants:
        started = time.perf_counter()
        try:
            await call(tool, arguments)
            times.append((time.perf_counter() - started) * 1000)
        except AssertionError:
            continue
    return times or [float("nan")]


async def after_saves(call, tool, project, samples, variants):
    times = []
    for (function, _), arguments in zip(samples, variants, strict=True):
        before = (project.root / function["path"]).read_bytes()
        edit_body(project, function)
        times += await milliseconds(call, tool, [arguments])
        project.write({function["path"]: before})
        project.call("get_file_outline", file_path=function["path"])
    return [each for each in times if not math.isnan(each)] or times


def sampled(project):
    chance, found = random.Random(0), {"function": [], "class": []}
    paths = [each["path"] for each in indexed_files(project) if each.get("symbols")]
    for path in chance.sample(paths, min(len(paths), 300)):
        symbols = project.call("get_file_outline", file_path=path)["symbols"]
        for wanted, kinds in (("function", ("function", "method")), ("class", ("class", "interface"))):
            fitting = [each for each in symbols if each["kind"] in kinds]
            found[wanted] += chance.sample(fitting, min(len(fitting), 1))
    return list(zip(found["function"], found["class"], strict=False))


async def time_tools(service, project, samples, toolsets):
    print(f"{'ms':26}{'first':>8}{'fresh':>8}{'MCP':>8}{'stdio':>8}{'REST':>8}{'saved':>8}")
    async with (
        raw_client(project, MODERN) as mcp,
        stdio_client(service, project) as stdio,
        raw_client(project, None) as rest,
    ):
        for tool in sorted(all_tools().values(), key=lambda each: (each.role != "write", each.toolset != "core")):
            if tool.name not in UNTIMED and tool.toolset in toolsets:
                variants = [arguments_for(tool, project, *each) for each in samples]
                first, *fresh = await milliseconds(mcp, tool.name, variants)
                again = [await milliseconds(each, tool.name, variants) for each in (mcp, stdio, rest)]
                saved = await after_saves(mcp, tool.name, project, samples, variants)
                figures = [first, *map(statistics.median, (fresh or [first], *again, saved))]
                print(f"{tool.name:26}" + "".join(f"{each:8.1f}" for each in figures), flush=True)


def time_commands(service, project, symbol_id):
    call = ("call", "get_callers", f"repo={project.repo}", f"symbol_id={symbol_id}")
    for command in (("--help",), ("status",), call, ("index", str(project.root)), ("doctor",)):
        times = []
        for _ in range(VARIANTS):
            started = time.perf_counter()
            service.cli(*command)
            times.append((time.perf_counter() - started) * 1000)
        print(f"symhive {command[0]:18}{times[0]:8.0f}{statistics.median(times):8.0f}")


def measure(corpus, toolsets=TOOLSETS):
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch, "service")) as service:
        root = shutil.copytree(corpus, Path(scratch, corpus.name), ignore=shutil.ignore_patterns(".git"))
        commit(root, {})
        service.http.timeout = None
        project = service.index(root)
        samples = sampled(project)
        for each, is_committed in ((samples[-1], True), (samples[-2], False)):
            path = root / each[0]["path"]
            path.write_bytes(path.read_bytes().replace(each[0]["name"].encode(), b"changed_sample", 1))
            if is_committed:
                commit(root, {})
        project.reindex()
        await_quiet(service)
        print(f"\n{corpus.name}: {project.indexed['files']} files, {project.indexed['symbols']} symbols")
        asyncio.run(time_tools(service, project, samples[:VARIANTS], toolsets))
        time_commands(service, project, samples[0][0]["id"])
        processes = [psutil.Process(service.process.pid), *psutil.Process(service.process.pid).children(True)]
        sizes = [each.memory_full_info().pss / 1e6 for each in processes]
        print(f"PSS after every tool: {sum(sizes):.0f} MB, by process", *map(round, sizes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--toolsets", type=toolsets_named, default=TOOLSETS)
    options = parser.parse_args()
    for folder in options.corpora:
        measure(folder.resolve(), options.toolsets)
