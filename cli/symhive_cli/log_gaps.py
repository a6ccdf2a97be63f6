"""Mends the gap that a full disk leaves in the embedded server's log.

When only a part of a write fits, Redis cuts that part off and writes it all again once there is room. But the log that
a rewrite began is not opened for appending, so the second write lands where the first one ended, after a run of zeros.
Nothing is missing, but Redis refuses to load such a file. It also takes the file to be shorter than it is, so the next
time the disk fills up it cuts off too much.

The goal is that a log with a gap is soon out of use, and can be loaded until then. So a running server is told to
rewrite its files, which begins a new log at once, and the gaps are taken out before a stopped one starts.
"""

import os
import shutil
from pathlib import Path

from redis import Redis

from symhive.base.errors import ConflictError
from symhive_cli.append_log import Data, commands, mapped, parts

CHECK_SECONDS = 0.2


def rewrite_if_gapped(redis: Redis, folder: Path) -> None:
    """A gap shows as files that are longer than Redis believes."""
    before = redis.info("persistence")
    if not before["aof_rewrites"] or before["aof_rewrite_in_progress"] or before["aof_last_write_status"] != "ok":
        return
    length = sum(path.stat().st_size for kind in ("base", "incr") for path in parts(folder, kind))
    now = redis.info("persistence", "memory")
    is_gapped = length > now["aof_current_size"] and now["aof_rewrites"] == before["aof_rewrites"]
    if is_gapped and shutil.disk_usage(folder).free > now["used_memory"]:  # or the rewrite would fill the disk again
        redis.bgrewriteaof()


def close_gaps(folder: Path) -> bool:
    """Returns whether there were any. Zeros are a gap only if they lie exactly between two whole commands."""
    closed = False
    for path in parts(folder, "incr"):
        with mapped(path) as data:
            if gaps := _gaps_in(data):
                _replace(path, data, gaps)
                closed = True
    return closed


def _gaps_in(data: Data) -> list[range]:
    gaps, end = [], 0
    for command in commands(data):
        if command.start > end and not data[end : command.start].strip(b"\0"):
            gaps.append(range(end, command.start))
        end = command.end
    return gaps


def _replace(path: Path, data: Data, gaps: list[range]) -> None:
    whole = path.with_name("without-gaps.tmp")
    starts, ends = [0, *(gap.stop for gap in gaps)], [*(gap.start for gap in gaps), len(data)]
    try:
        with whole.open("wb") as file:
            file.writelines(data[start:end] for start, end in zip(starts, ends, strict=True))
            file.flush()
            os.fsync(file.fileno())
        whole.replace(path)
    except OSError as error:
        whole.unlink(missing_ok=True)
        raise ConflictError(
            f"{path} has a gap that a full disk left, and cannot be mended ({error.strerror}). "
            "Make room there, and start again."
        ) from None
