"""One very large folder, such as the Linux kernel: time, memory, and first and warm answers.

python -m benchmarks.huge FOLDER SYMBOL_ID ...
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.cold import peak_memory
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
    sizes = [each.memory_full_info().pss / 1e6 for each in psutil.Process(service.process.pid).children(True)]
    print(f"PSS {when}: {sum(sizes):.0f} MB; Redis {sizes[1]:.0f}, server {sizes[2]:.0f}", flush=True)


if __name__ == "__main__":
    folder, *symbol_ids = sys.argv[1:]
    figures = {}
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service, peak_memory(figures, 2):
        service.http.timeout = None
        started = time.perf_counter()
        project = service.index(Path(folder).resolve())
        project.http.timeout = None
        totals = {key: project.indexed[key] for key in ("files", "symbols")}
        print(f"indexed in {time.perf_counter() - started:.0f} s: {totals}", flush=True)
        for symbol_id in symbol_ids:
            symbol = timed(symbol_id, project, "get_symbol", symbol_id=symbol_id)["symbol"]
            timed(symbol["path"], project, "get_file_outline", file_path=symbol["path"])
            timed(symbol["name"], project, "search_symbols", query=symbol["name"])
            timed(symbol["name"], project, "get_callers", symbol_id=symbol_id)
        print_memory("after lookups", service)
        timed(symbol["name"], project, "search_text", query=symbol["name"])
        timed("words", project, "suggest_symbols", task=symbol["name"].replace("_", " ") + " fails with an error")
        print_memory("after searches for text and words", service)
    print(f"peak {figures['peak MB']:.0f} MB")
