"""How long get_callers takes for the handler of a route, an RPC, a task or an event.

It asks through MCP: at first, again, and just after a save.

python -m benchmarks.links FOLDER ...
"""

import asyncio
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.lookups import MODERN, raw_client
from benchmarks.tools import milliseconds
from symhive.features.links.exchange import Exchange
from symhive.features.links.index import Routes
from tests.support.service import running_service
from tests.support.views import view_of_folder

SAMPLES = 20


def handlers(folder):
    view = view_of_folder(folder)
    ends = (each.symbol for each in view.derived(Exchange).all_ends() if each.side == "handles")
    ids = sorted({each.id for each in (*(route.handler for route in view.derived(Routes).all), *ends) if each})
    return random.Random(0).sample(ids, min(len(ids), SAMPLES))


async def measure(project, folder):
    symbol_ids = handlers(folder)
    async with raw_client(project, MODERN) as call:

        async def timed(symbol_id):
            return (await milliseconds(call, "get_callers", [{"symbol_id": symbol_id}]))[0]

        async def after_saving(path, symbol_id):
            with (folder / path).open("a") as file:
                file.write("\n")
            project.reindex()
            return await timed(symbol_id)

        await call("list_repos", {})  # the server loads its MCP side on the first request
        times = {"first": [await timed(symbol_ids[0])], "warm": [await timed(each) for each in symbol_ids]}
        for each in symbol_ids:
            times.setdefault("handler saved", []).append(await after_saving(each.partition("::")[0], each))
            for caller in project.call("get_callers", symbol_id=each)["callers"][:1]:
                times.setdefault("caller saved", []).append(await after_saving(caller["path"], each))
    return times


if __name__ == "__main__":
    for source in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
            copy = shutil.copytree(source, Path(scratch) / "copy", symlinks=True)
            times = asyncio.run(measure(service.index(copy), copy))
        print(f"{source.name}:", ", ".join(f"{name} {statistics.median(each):.1f} ms" for name, each in times.items()))
