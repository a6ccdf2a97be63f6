"""The CPU time and memory that a running service uses."""

import time
from contextlib import suppress

import psutil


def own_processes(service, *roles):
    """Those whose role starts with one of `roles`, or else all."""

    def has_role(process):
        with suppress(psutil.NoSuchProcess):
            return not roles or process.name().removeprefix("symhive-").startswith(roles)

    return list(filter(has_role, psutil.Process(service.process.pid).children(recursive=True)))


def _summed(processes, measure):
    total = 0
    for each in processes:
        with suppress(psutil.NoSuchProcess):  # such as a git that has just ended
            total += measure(each)
    return total


def cpu_seconds(service, *roles):
    """The runs of git that have ended count too. On a busy machine this says more than the clock."""
    return _summed(own_processes(service, *roles), lambda each: sum(each.cpu_times()[:4]))


def megabytes(service, *roles):
    return _summed(own_processes(service, *roles), lambda each: each.memory_full_info().pss) / 1e6


def await_quiet(service, seconds=1.5):
    """Until every folder is watched, and the indexer has had nothing to do for so long."""
    while True:
        before = cpu_seconds(service, "indexer")
        time.sleep(seconds)
        watches = service.call("list_watches", max_results=10_000, max_tokens=200_000)["watches"]
        is_watched = all(each["state"] != "starting" for each in watches)
        if is_watched and cpu_seconds(service, "indexer") - before < seconds / 20:
            return
