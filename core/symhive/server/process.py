"""Sets the interpreter up for serving many questions at once."""

import resource
import sys
from contextlib import suppress

from symhive.base import heap, turns
from symhive.tools.registry import all_tools

OPEN_FILES = 10_240  # the most that macOS allows by default


def prepare_process() -> None:
    heap.keep_collections_short()
    heap.share_one_arena()
    sys.setswitchinterval(turns.SWITCH_SECONDS)
    _allow_many_connections()
    all_tools()


def _allow_many_connections() -> None:
    """Each takes a descriptor, and a shell on macOS allows only 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
