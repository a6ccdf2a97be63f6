"""Uses a second core for work whose results are files."""

import os
import signal
from collections.abc import Callable


def side_by_side(forked: Callable[[], object], own: Callable[[], object]) -> None:
    """Runs both. If `forked` fails in its process it is run again in this one, so that its error is raised here."""
    if not (pid := os.fork()):
        try:
            forked()
            os._exit(0)
        finally:
            os._exit(1)
    try:
        own()
    except BaseException:
        os.kill(pid, signal.SIGKILL)
        raise
    finally:
        _, status = os.waitpid(pid, 0)
    if status:
        forked()
