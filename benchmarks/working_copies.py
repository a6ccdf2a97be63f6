"""Times questions from a checkout to a server that cannot see it, through the stdio bridge and a slow link.

    python -m benchmarks.working_copies CORPUS [--files 20] [--latency 20] [--copies 100]

The corpus is pushed to a git host of its own and indexed by URL. It must be Python, with a function `force_str`
unless `--symbol` names another.
"""

import argparse
import asyncio
import random
import shutil
import statistics
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

from symhive_cli.client import Client
from symhive_cli.working_copy.keeper import Keeper
from tests.support.bridge import User
from tests.support.git import commit, run_git, serving_git
from tests.support.processes import children, redis_of
from tests.support.service import free_port, running_service

REPO = "team/corpus"


def slow_link(url, milliseconds):
    """The URL of a relay that adds this much to every round trip."""
    port, loop = free_port(), asyncio.new_event_loop()

    async def carry(reader, writer):
        while data := await reader.read(2**20):
            loop.call_later(milliseconds / 2000, writer.write, data)
        loop.call_later(milliseconds / 2000, writer.close)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(url.rpartition(":")[2]))
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer), return_exceptions=True)

    loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", port))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{port}"


def change(files, name):
    for number, file in enumerate(files):
        with file.open("a") as text:
            text.write(f"\n\ndef {name}_{number}():\n    return {number}\n")


def timed(ask, expected):
    started = time.perf_counter()
    answer = ask()
    took = (time.perf_counter() - started) * 1000
    assert expected in answer, answer
    assert "stale:" not in answer, answer
    return took


def time_questions(service, url, checkout, files, home, symbol):
    user = User(home, SYMHIVE_URL=url, SYMHIVE_KEY=service.with_new_key("read").key, SYMHIVE_SYNC="1")
    change(files, "first")
    with user.bridge(checkout) as agent:
        agent.open()
        time.sleep(0.5)  # as a client starts its servers before its first question
        first = timed(lambda: agent.text("get_symbol", symbol_id="first_0"), "def first_0")
        print(f"First answer with {len(files)} changed files: {first:.0f} ms")
        saves = []
        for number in range(20):
            change([files[number % len(files)]], name := f"saved{number}")
            saves.append(timed(lambda name=name: agent.text("get_symbol", symbol_id=f"{name}_0"), f"def {name}"))
        print(f"A save shows after: median {statistics.median(saves):.0f} ms, worst {max(saves):.0f} ms")
        time.sleep(0.1)
        plain = replace(Client(url, service.key), connection=Client(url).connect())
        with_copy, without = (
            statistics.median(
                timed(lambda each=each: each.text("get_symbol", symbol_id=symbol, repo=REPO), "def") for _ in range(40)
            )
            for each in (agent, plain)
        )
        print(f"Nothing changed: {with_copy:.1f} ms, against {without:.1f} ms for the bare request")


def weigh_copies(service, checkout, files, home, count, symbol):
    def used():
        servers = [each for child in children(service, "server") for each in (child, *child.children())]
        return sum(each.memory_full_info().pss for each in servers) + redis_of(service).info("memory")["used_memory"]

    def ask(client):
        for tool, argument in (("get_callers", "symbol_id"), ("search_text", "query"), ("suggest_symbols", "task")):
            assert not client.tool(tool, repo=REPO, **{argument: symbol})["stale"]

    ask(Client(service.url, service.key))
    before = used()
    for number in range(count):
        run_git(checkout, "checkout", "--", ".")
        change(files(), f"copy{number}")
        client = Client(service.url, service.with_new_key("read").key)
        copy = Keeper(checkout, home / str(number)).update(client.request, {})
        ask(client.calling_as(copy=copy.header))
    print(f"{count} copies, each asked three questions, add {(used() - before) / 2**20:.0f} MB to the server and Redis")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--files", type=int, default=20)
    parser.add_argument("--latency", type=float, default=20, help="milliseconds for each round trip")
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--symbol", default="force_str")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving_git(Path(scratch, "host")) as host:
        shutil.copytree(options.corpus, host.work_tree(REPO), ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
        commit(host.work_tree(REPO), {})
        run_git(scratch, "clone", f"{host.url}/{REPO}.git", checkout := Path(scratch, "mine"))
        sources, chance = sorted(checkout.rglob("*.py")), random.Random(1)
        with running_service(Path(scratch, "server"), SYMHIVE_GITHUB_URL=host.url) as service:
            service.call("index_repo", url=REPO)
            service.call("suggest_symbols", repo=REPO, task=options.symbol)  # waits for the index files
            run_git(checkout, "status")  # a fresh clone's files are too new for git to trust their times
            url, home = slow_link(service.url, options.latency), Path(scratch, "home")
            time_questions(service, url, checkout, chance.sample(sources, options.files), home, options.symbol)
            if options.copies:
                weigh_copies(
                    service,
                    checkout,
                    lambda: chance.sample(sources, options.files),
                    home,
                    options.copies,
                    options.symbol,
                )


if __name__ == "__main__":
    main()
