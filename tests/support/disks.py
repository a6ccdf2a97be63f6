"""A disk that fills up, and a log that a power cut tore. Linux only."""

import resource
import subprocess
from contextlib import contextmanager, suppress

import psutil

from symhive_cli import append_log


@contextmanager
def small_disk(folder, megabytes):
    """Mounts one at `folder` where that is allowed. Elsewhere `full_disk` limits the size of files instead."""
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder], capture_output=True)
    try:
        yield folder
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full_disk(service):
    """For a service whose folder, with its data and its log, came from `small_disk`."""
    if not service.folder.is_mount():
        _limit_files(service, 0)
        try:
            yield
        finally:
            _limit_files(service, resource.RLIM_INFINITY)
        return
    try:
        take_all_room(service)
        yield
    finally:
        (service.folder / "filler").unlink()


def take_all_room(service):
    """Inside `full_disk`, this also takes what the service has freed since."""
    if service.folder.is_mount():
        with suppress(OSError), (service.folder / "filler").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(2**20))


def _limit_files(service, size):
    supervisor = psutil.Process(service.process.pid)
    for process in [supervisor, *supervisor.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def last_log(home):
    return append_log.parts(home / "redis" / append_log.FOLDER, "incr")[-1]


def overwrite(path, position, data):
    with path.open("r+b") as file:
        file.seek(position)
        file.write(data)
