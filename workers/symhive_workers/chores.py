"""Work that a thread repeats for as long as its process lives.

Nothing restarts a thread, so no error may end a chore. A lasting fault is logged once, so that it cannot fill the log.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from redis import RedisError
from redis.exceptions import OutOfMemoryError

from symhive.base.errors import SymhiveError
from symhive.store.connection import DISCONNECTED

log = logging.getLogger(__name__)


def start(chore: Callable[[], object], seconds: float, *, at_once: bool = True) -> None:
    threading.Thread(target=lambda: repeat(chore, seconds, at_once=at_once), daemon=True).start()


def repeat(chore: Callable[[], object], seconds: float, *, at_once: bool = True) -> None:
    """Runs `chore` for ever, with a pause of `seconds` between runs."""
    time.sleep(0 if at_once else seconds)
    logged = ""
    while True:
        try:
            with suppress(*DISCONNECTED, OutOfMemoryError):  # `health` reports these
                chore()
            logged = ""
        except Exception as error:
            if repr(error) != logged:
                is_bug = not isinstance(error, OSError | RedisError | SymhiveError)
                log.warning("Upkeep failed, and will be tried again: %s", error, exc_info=is_bug)
            logged = repr(error)
        time.sleep(seconds)
