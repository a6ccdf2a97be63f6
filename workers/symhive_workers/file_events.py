"""The system's file events for a fixed set of folders, heard on a thread that does nothing slow."""

import sys
import threading
from collections.abc import Callable, Iterable

from watchfiles._rust_notify import RustNotify

# The notifier polls its own buffer: often while someone works in the folder, and less often afterwards.
ACTIVE_STEP_MS, QUIET_STEP_MS, ACTIVE_SECONDS = 6, 40, 2
DEBOUNCE_MS = 100
WATCHES_TREES = sys.platform == "darwin"  # FSEvents takes a whole tree for the price of one folder


class Subscription(threading.Thread):
    """Calls `hear` with each batch of paths, relative to `root`, until it is stopped or calls `fail`."""

    def __init__(
        self, root: str, folders: Iterable[str], hear: Callable[[set[str]], None], fail: Callable[[Exception], None]
    ) -> None:
        super().__init__(daemon=True)
        self.stopped = threading.Event()
        self._root, self._hear, self._fail = root, hear, fail
        self._notifier = RustNotify(
            [f"{root}/{each}".rstrip("/") for each in ([""] if WATCHES_TREES else folders)],
            debug=False,
            force_polling=False,
            poll_delay_ms=0,
            recursive=WATCHES_TREES,
            ignore_permission_denied=True,
        )
        self.start()

    def run(self) -> None:
        step, timeout_ms = ACTIVE_STEP_MS, ACTIVE_SECONDS * 1000
        try:
            while (events := self._notifier.watch(DEBOUNCE_MS, step, timeout_ms, self.stopped)) != "stop":
                if isinstance(events, str):
                    step, timeout_ms = QUIET_STEP_MS, 0
                else:
                    step, timeout_ms = ACTIVE_STEP_MS, ACTIVE_SECONDS * 1000
                    self._hear({path[len(self._root) + 1 :] for _, path in events})
        except Exception as error:  # the notifier gives up on a name that is not UTF-8, for one
            self._fail(error)
        finally:
            self._notifier.close()

    def close(self) -> None:
        """Events that were not yet heard are lost."""
        self.stopped.set()
        self.join()
