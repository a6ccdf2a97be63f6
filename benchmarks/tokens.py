"""What answers cost in `cl100k_base` tokens: against their budgets, and against codegraph's.

python -m benchmarks.tokens NODE_MODULES CORPUS [--codegraph PROGRAM]

NODE_MODULES holds js-tiktoken.
"""

import argparse
import asyncio
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.cold import OFFLINE, QUIET_CODEGRAPH
from benchmarks.counting import count_tokens, indexed_files, text_of
from tests.support.service import running_service

SAMPLES = 60
BUDGETS = (200, 1000, 4000, 16_000)


def sample(project):
    """Functions and methods, each from a file drawn at random."""
    chance, paths = random.Random(0), [each["path"] for each in indexed_files(project) if each.get("symbols")]
    found = []
    while len(found) < SAMPLES:
        outline = project.call("get_file_outline", file_path=chance.choice(paths))["symbols"]
        if functions := [each for each in outline if each["kind"] in ("function", "method")]:
            found.append(chance.choice(functions))
    return found


def large_questions(project, symbols):
    """Calls whose answers tend to overflow, over code and over every other kind of text."""
    texts = sorted(indexed_files(project), key=lambda each: -each.get("size", 0))
    for symbol, file in zip(symbols[:10], random.Random(0).choices(texts[: len(texts) // 4 + 1], k=10), strict=True):
        word = symbol["name"].strip("_")[:4]
        yield "get_context", {"focus": symbol["name"].replace("_", " ")}
        yield "get_file_content", {"file_path": file["path"]}
        yield "get_file_outline", {"file_path": symbol["path"]}
        yield "get_symbol_context", {"symbol_id": symbol["id"], "max_depth": 2}
        yield "search_symbols", {"query": word, "max_results": 2000}
        yield "search_text", {"query": word, "max_results": 2000}
        yield "search_text", {"query": r"[^\x00-\x7f]{3}", "regex": True, "file_pattern": file["path"]}
    yield from ((tool, {}) for tool in ("get_context", "get_repo_map", "get_file_tree", "export_index"))


async def budgets(client, questions, count):
    shares = {}
    for budget in BUDGETS:
        texts = [await text_of(client, tool, **arguments, max_tokens=budget) for tool, arguments in questions]
        for (tool, _), tokens in zip(questions, count(texts), strict=True):
            shares.setdefault(f"{tool} {budget}" if tool == "get_context" else tool, []).append(tokens / budget)
    for tool, each in shares.items():
        print(f"{tool:20} {len(each):3} answers use {min(each):4.0%} to {max(each):4.0%} of their budget")


async def beside_codegraph(project, ours, theirs, symbols, count):
    """We are asked for as many rows as codegraph gave. A question is left out if we have fewer."""
    pairs = {"search_symbols": [], "get_file_outline": [], "get_callers": []}
    for symbol in symbols:
        name, path = symbol["name"], symbol["path"]
        for tool, arguments, their_tool, their_arguments in (
            ("search_symbols", {"query": name}, "search", {"query": name}),
            ("get_file_outline", {"file_path": path}, "node", {"file": path, "symbolsOnly": True}),
            ("get_callers", {"symbol_id": symbol["id"]}, "callers", {"symbol": name}),
        ):
            given = await text_of(theirs, f"codegraph_{their_tool}", **their_arguments)
            rows = len(re.findall(r"^- |^\*\*\S+\*\* \(", given, re.MULTILINE))
            if rows and project.call(tool, **arguments)["total"] >= rows:
                pairs[tool].append((await text_of(ours, tool, **arguments, max_results=rows), given))
    for tool, texts in pairs.items():
        mine, peers = (statistics.median(count(each)) for each in zip(*texts, strict=True))
        print(f"{tool:20} median {mine:4.0f} tokens, codegraph {peers:4.0f}, over {len(texts)} questions")


def codegraph_client(program, corpus, scratch):
    copy = shutil.copytree(corpus, scratch / "copy")
    tools = {"CODEGRAPH_MCP_TOOLS": "explore,node,search,callers"}
    environment = {**os.environ, **QUIET_CODEGRAPH, **tools, "HOME": str(scratch)}
    command, *prefix = [*OFFLINE, program]
    subprocess.run([command, *prefix, "init", "--yes"], cwd=copy, env=environment, check=True, capture_output=True)
    server = StdioServerParameters(command=command, args=[*prefix, "serve", "--mcp"], env=environment, cwd=copy)
    return Client(server, mode="legacy")


async def measure(project, options, scratch):
    def count(texts):
        return count_tokens(options.node_modules, texts)

    symbols = sample(project)
    async with project.mcp(query="") as client:
        listed = (await client.list_tools()).model_dump_json(by_alias=True, exclude_none=True)
        print(f"The default tools/list has {len(listed.encode())} bytes")
    async with project.mcp() as client:
        await budgets(client, list(large_questions(project, symbols)), count)
        if options.codegraph:
            async with codegraph_client(options.codegraph, options.corpus, scratch) as peer:
                await beside_codegraph(project, client, peer, symbols, count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node_modules")
    parser.add_argument("corpus", type=lambda typed: Path(typed).resolve())
    parser.add_argument("--codegraph")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_service(Path(folder)) as service:
        asyncio.run(measure(service.index(given.corpus), given, Path(folder)))
