"""This process's memory: how much it takes, and handing back what has been freed."""

import ctypes
import gc
import sys
from mmap import PAGESIZE
from pathlib import Path
from typing import Any

# New objects between two collections. One collection of this many takes a few milliseconds.
COLLECTED_AT_ONCE = 20_000

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None)
_is_glibc = hasattr(_libc, "malloc_trim")


def share_one_arena() -> None:
    """With glibc, each thread would otherwise keep the most that it ever used."""
    if _is_glibc:
        _libc.mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    """glibc does not hand freed memory back by itself. While it does so, no thread can allocate."""
    if _is_glibc:
        _libc.malloc_trim(0)


def used_bytes() -> int:
    """Without mapped files where the system counts them apart, since it shares them and drops them at need."""
    if sys.platform == "linux":
        _, resident, of_files, *_ = map(int, Path("/proc/self/statm").read_bytes().split())
        return (resident - of_files) * PAGESIZE
    import psutil  # type: ignore[import-untyped]  # it slows the launch, so Linux does without

    return int(psutil.Process().memory_info().rss)


def collect_rarely() -> None:
    """Loading code makes many objects and no garbage, and Python's default would walk them again and again."""
    gc.set_threshold(COLLECTED_AT_ONCE)


def keep_collections_short() -> None:
    """From now on the garbage collector looks at each object only once, until `collect_all` is called.

    A collection stops every thread, and one that walks a server's whole heap takes seconds. So whatever survives its
    first collection is frozen, and the server chooses a quiet moment to look at it again.
    """

    def freeze_survivors(phase: str, _: Any) -> None:
        if phase == "stop":
            gc.freeze()

    collect_rarely()
    gc.callbacks.append(freeze_survivors)


def collect_young() -> None:
    """To be called often.

    Python collects only when more objects were made than freed. That never happens while a full cache replaces its
    contents, so its next collection would have all of those to walk.
    """
    gc.collect(0)


def collect_all() -> None:
    gc.unfreeze()
    gc.collect()
    trim()
