"""What a cursor saves when working state is restored, and how long the memory tools take.

    .venv/bin/python -m benchmarks.memory CORPUS NODE_MODULES

The working states are synthetic: seeded tasks whose entries are taken from the corpus. The saving mostly
follows from how much is new between two restores, so it is shown for each number of restores in a task.
"""

import asyncio
import random
import shutil
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.counting import count_tokens, indexed_files, text_of
from tests.support.service import running_service

TASKS, STEPS, MEMORIES = 10, 60, 1000


def excerpts(project):
    """Symbol ids, each with the words of its source's first lines."""
    for path in indexed_files(project):
        for symbol in project.call("get_file_outline", file_path=path["path"])["symbols"]:
            if symbol["kind"] in ("function", "method", "class"):
                source = project.call("get_symbol", symbol_id=symbol["id"])["symbol"]["source"]
                yield symbol["id"], " ".join(source.split()[:25])


def step(chance, samples):
    symbol_id, words = chance.choice(samples)
    changes = [
        {"plan": "\n".join(each for _, each in chance.sample(samples, 5))},
        {"decisions": [words]},
        {"files": {symbol_id.partition("::")[0]: words}},
        {"progress": [words]},
        {"scratchpad": {f"note {chance.randrange(8)}": words}},
    ]
    return chance.choices(changes, [1, 4, 6, 6, 3])[0]


async def restores(project, samples, count):
    """The text of each restore but a task's first: whole, and from the cursor of the one before."""
    chance, pairs = random.Random(count), []
    async with project.mcp() as client:
        for task in range(TASKS):
            name, cursor = f"{count}-{task}", ""
            for _ in range(count):
                for _ in range(STEPS // count):
                    project.call("save_working_state", name=name, **step(chance, samples))
                whole = await text_of(client, "restore_working_state", name=name)
                if cursor:
                    pairs += [whole, await text_of(client, "restore_working_state", name=name, cursor=cursor)]
                cursor = whole.rpartition(" ")[2]
    return pairs


def timed(project, tool, calls):
    spent = []
    for arguments in calls:
        started = time.perf_counter()
        project.call(tool, **arguments)
        spent.append((time.perf_counter() - started) * 1000)
    print(f"{tool}: median {statistics.median(spent):.1f} ms of {len(spent)}")


def main(corpus, node_modules):
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        project = service.index(Path(shutil.copytree(corpus, Path(scratch, "corpus"))))
        samples = list(islice(excerpts(project), MEMORIES))
        for count in (2, 4, 10):
            tokens = count_tokens(node_modules, asyncio.run(restores(project, samples, count)))
            whole, delta = sum(tokens[::2]), sum(tokens[1::2])
            print(f"{count} restores a task: {whole} tokens whole, {delta} as deltas, {1 - delta / whole:.0%} saved")
        timed(project, "save_working_state", [{"name": "timed", "progress": [each]} for _, each in samples[:100]])
        timed(project, "restore_working_state", [{"name": "timed"}] * 100)
        lessons = [{"message": words, "symbol_ids": [symbol_id]} for symbol_id, words in samples]
        for batch in (lessons[:50], lessons[50:]):
            timed(project, "learn_from_changes", batch)
            print(f"with {project.call('list_memories')['total']} memories:", end=" ")
            timed(project, "recall_with_code", [{"task": words[:60]} for _, words in samples[::25]])


if __name__ == "__main__":
    main(*sys.argv[1:])
