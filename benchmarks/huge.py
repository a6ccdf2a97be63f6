"""One very large folder, such as the Linux kernel: time, memory, and answers after a restart.

python -m benchmarks.huge FOLDER SYMBOL_ID ...
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.cold import peak_memory
from benchmarks.usage import await_quiet, megabytes
from tests.support.service import running_service


def timed(label, project, tool, **arguments):
    times = []
    for _ in range(2):
        started = time.perf_counter()
        answer = project.call(tool, **arguments)
        times.append((time.perf_counter() - started) * 1000)
    print(f"{tool} {label}: first {times[0]:.0f} ms, warm {times[1]:.1f} ms, total {answer.get('total')}", flush=True)
    return answer


def print_memory(when, service):
    print(
        f"PSS {when}: {megabytes(service):.0f} MB, of which the servers {megabytes(service, 'server'):.0f}", flush=True
    )


def look_up(project, symbol_ids):
    for symbol_id in symbol_ids:
        symbol = timed(symbol_id, project, "get_symbol", symbol_id=symbol_id)["symbol"]
        timed(symbol["path"], project, "get_file_outline", file_path=symbol["path"])
        timed(symbol["name"], project, "search_symbols", query=symbol["name"])
        timed(symbol["name"], project, "get_callers", symbol_id=symbol_id)
    timed(symbol["name"], project, "search_text", query=symbol["name"])
    timed("words", project, "suggest_symbols", task=symbol["name"].replace("_", " ") + " fails with an error")


def index(scratch, folder):
    with running_service(scratch) as service:
        service.http.timeout = None
        started = time.perf_counter()
        indexed = service.index(folder).indexed
        print(
            f"indexed in {time.perf_counter() - started:.0f} s: {indexed['files']} files, {indexed['symbols']} symbols"
        )
        await_quiet(service)
        print_memory(f"with the search indexes, after {time.perf_counter() - started:.0f} s", service)
        return indexed["repo"]


def ask_after_restart(scratch, repo, symbol_ids):
    with running_service(scratch) as service:
        project = service.using(repo=repo)
        project.http.timeout = None
        look_up(project, symbol_ids)
        print_memory("after a restart and these questions", service)


if __name__ == "__main__":
    folder, *symbol_ids = sys.argv[1:]
    figures = {}
    with tempfile.TemporaryDirectory() as scratch, peak_memory(figures, 2):
        ask_after_restart(Path(scratch), index(Path(scratch), Path(folder).resolve()), symbol_ids)
    print(f"peak {figures['peak MB']:.0f} MB")
