"""How many CPU-heavy questions one server process answers, and how many two do; and what a lookup waits meanwhile.

    python -m benchmarks.cores CORPUS [--servers 1,2] [--clients 6] [--seconds 15] [--tool NAME --arguments JSON]

Run it on a machine that does nothing else. CORPUS is only read.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.responsive import some_functions, timed
from benchmarks.usage import await_quiet, megabytes, own_processes
from tests.support.service import running_service

WARM_UP_SECONDS = 10


def ask_until(project, tool, arguments, until, keep_alive):
    """When each answer came. The plain client leaves the cores to the servers."""
    connection, times = HTTPConnection(urlsplit(project.url).netloc), []
    while time.monotonic() < until:
        connection.request("POST", f"/v1/tools/{tool}", json.dumps(arguments), project.headers)
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, body
        times.append(time.monotonic())
        if not keep_alive:
            connection.close()
    return times


def servers_cpu(service):
    return Counter({each.pid: sum(each.cpu_times()[:2]) for each in own_processes(service, "server")})


def under_load(service, project, options, seconds, keep_alive):
    """Answers a second, each process's CPU seconds for one answer, and the delays of the lookups made meanwhile."""
    symbol, delays, cpu = some_functions(project, 1)[0], [], servers_cpu(service)
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(options.clients) as pool:
        asking = [
            pool.submit(ask_until, project, options.tool, options.arguments, until, keep_alive)
            for _ in range(options.clients)
        ]
        while time.monotonic() < until:
            delays.append(timed(project.call, "get_symbol", symbol_id=symbol["id"]))
            time.sleep(0.1)
    times = [at for each in asking for at in each.result()]
    shares = [each / len(times) for each in (servers_cpu(service) - cpu).values()]
    return sum(at <= until for at in times) / seconds, shares, delays


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--servers", type=lambda typed: typed.split(","), default=["1", "2"])
    parser.add_argument("--clients", type=int, default=6)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--tool", default="search_text")
    parser.add_argument("--arguments", type=json.loads, default={"query": r"\breturn \w+\(", "regex": True})
    options, first = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        for servers in options.servers:
            with running_service(Path(folder).resolve(), "--servers", servers) as service:
                service.http.timeout = None
                project = service.index(options.corpus.resolve())
                await_quiet(service)
                under_load(service, project, options, WARM_UP_SECONDS, keep_alive=True)
                for keep_alive, clients in ((True, "kept-alive connections"), (False, "a connection a question")):
                    rate, cpu, delays = under_load(service, project, options, options.seconds, keep_alive)
                    split = " + ".join(f"{each * 1000:.1f}" for each in cpu)
                    print(
                        f"--servers {servers}, {clients}: {rate:.1f} answers a second "
                        f"({rate / first.setdefault(keep_alive, rate):.2f} times), "
                        f"{split} ms of CPU each, on {rate * sum(cpu):.2f} cores; "
                        f"lookups: {statistics.median(delays) * 1000:.0f} ms, worst {max(delays) * 1000:.0f} ms; "
                        f"{len(own_processes(service, 'server'))} running, {megabytes(service, 'server'):.0f} MB"
                    )


if __name__ == "__main__":
    main()
