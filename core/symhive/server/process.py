"""Sets the interpreter up for serving many questions at once."""

import resource
import sys
from contextlib import suppress

from symhive.base import heap, turns
from symhive.base.allowance import shrink_allowances_to
from symhive.base.limits import MB
from symhive.runtime.eviction import MemorySettings
from symhive.tools.registry import all_tools

# Of the memory limit. Larger caches would push out the very views that they serve.
CACHE_SHARE, MIN_CACHE_BYTES = 0.5, 32 * MB
OPEN_FILES = 10_240  # the most that macOS allows by default


def prepare_process() -> None:
    heap.keep_collections_short()
    heap.share_one_arena()
    sys.setswitchinterval(turns.SWITCH_SECONDS)
    _allow_many_connections()
    all_tools()
    shrink_allowances_to(max(MemorySettings.load().view_memory_mb * MB * CACHE_SHARE, MIN_CACHE_BYTES))


def _allow_many_connections() -> None:
    """Each takes a descriptor, and a shell on macOS allows only 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
