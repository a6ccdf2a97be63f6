"""A file's stamp: a short text that stays the same for as long as the file does."""

import os

from symhive.base.platform import WINDOWS

_CLOCK_TICK_NS, _COARSE_CLOCK_TICK_NS = 20_000_000, 2_000_000_000


def stamp_of(status: os.stat_result, now: int) -> str:
    """Empty for a file that changed within the last clock tick, since it could change again and keep its times."""
    # On Windows, `ctime` is when the file was made.
    if is_recent(changed_at := status.st_mtime_ns if WINDOWS else status.st_ctime_ns, now):
        return ""
    return f"{hash((changed_at, status.st_mtime_ns, status.st_size, status.st_ino)):x}"


def is_recent(changed_at: int, now: int) -> bool:
    """Both are in nanoseconds. A whole second suggests a file system that keeps no finer time."""
    return changed_at > now - (_CLOCK_TICK_NS if changed_at % 10**9 else _COARSE_CLOCK_TICK_NS)
