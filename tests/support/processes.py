"""The processes of a service that a test started, and its store."""

import secrets
from contextlib import contextmanager, suppress

import psutil

from symhive.base.settings import Settings
from symhive.store.connection import connect
from tests.support.service import wait_until


def children(service, role):
    """`role` is parse, index, interactive, watcher, janitor, server or redis."""
    name = "valkey-server" if role == "redis" else f"symhive-{role}"[:15]
    return [child for child in psutil.Process(service.process.pid).children() if _is(child, name)]


def _is(process, name):
    with suppress(psutil.Error):
        return process.name() == name and process.status() != psutil.STATUS_ZOMBIE
    return False


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def kill(processes):
    assert processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # such as a git that has just ended
            process.kill()
    wait_until(lambda: all(map(is_gone, processes)))


@contextmanager
def paused(processes):
    assert processes
    for process in processes:
        process.suspend()
    try:
        wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in processes))
        yield processes
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def redis_of(service):
    return connect(Settings(home=str(service.home)))


def novel_code(files, functions=40):
    """Python that no store has seen, with `files * functions` symbols and about 250 bytes for each."""
    salt = secrets.token_hex(4)
    return {
        f"m{file}.py": "".join(
            f"def f_{salt}_{file}_{each}():\n    return '{secrets.token_hex(100)}'\n" for each in range(functions)
        )
        for file in range(files)
    }
