"""The first time that get_callers is asked about a symbol, through MCP.

    python -m benchmarks.callers FOLDER [SYMBOL_ID ...]

Each symbol that is named gets a service of its own, so that nothing has been resolved before it.
"""

import asyncio
import random
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.counting import indexed_files
from benchmarks.lookups import MODERN, raw_client
from benchmarks.tools import milliseconds
from benchmarks.usage import await_quiet
from tests.support.service import running_service

SAMPLES = 300


def some_functions(project):
    chance, paths = random.Random(0), [each["path"] for each in indexed_files(project) if each.get("symbols")]
    outlines = (project.call("get_file_outline", file_path=path)["symbols"] for path in paths)
    ids = [each["id"] for outline in outlines for each in outline if each["kind"] in ("function", "method")]
    return chance.sample(ids, min(len(ids), SAMPLES))


async def ask(project, symbol_ids):
    async with raw_client(project, MODERN) as call:
        await call("list_repos", {})  # the server loads its MCP side on the first request
        return await milliseconds(call, "get_callers", [{"symbol_id": each} for each in symbol_ids])


def first_asks(folder, choose, is_settled=True):
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        project = service.index(Path(folder).resolve())
        if is_settled:
            await_quiet(service)
        return asyncio.run(ask(project, choose(project)))


if __name__ == "__main__":
    folder, *named = sys.argv[1:]
    for moment, is_settled in {"while the search indexes are written": False, "afterwards": True}.items():
        median, p95 = statistics.quantiles(first_asks(folder, some_functions, is_settled), n=20)[9::9]
        print(f"random functions, {moment}: median {median:.1f} ms, p95 {p95:.1f} ms")
    for symbol_id in named:
        print(f"{symbol_id}: {first_asks(folder, lambda _, asked=symbol_id: [asked])[0]:.0f} ms")
