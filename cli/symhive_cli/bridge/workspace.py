"""The folders that a client works in: its roots, or else the folder in which it started the bridge."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from symhive.base.platform import WINDOWS
from symhive_cli.defaults import Folders
from symhive_cli.windows import without_url_slash

ROOTS_SECONDS = 2  # how long to wait for roots, before using the working folder meanwhile


class Workspace:
    """The client's current folders, for the protocol revisions in which it announces changes to its roots."""

    def __init__(self) -> None:
        self._settled = threading.Event()
        self.move_to(None)

    def expect_roots(self) -> None:
        self._settled.clear()

    def move_to(self, listed: Any) -> None:
        self._folders = folders_in(listed)
        self._settled.set()

    @property
    def folders(self) -> Folders:
        if not self._settled.wait(ROOTS_SECONDS):
            self._settled.set()
        return self._folders


def folders_in(listed: Any) -> Folders:
    """The folders in `listed`, an answer to `roots/list`. The root that holds the working folder comes first."""
    here, roots = [], []
    with suppress(OSError):  # it may have been deleted
        here = [Path.cwd()]
    with suppress(LookupError, TypeError):
        roots = list(filter(None, map(_folder_of, listed["roots"])))
    roots.sort(key=lambda root: not any(each.is_relative_to(root) for each in here))
    return Folders(tuple(roots or here), are_roots=bool(roots))


def _folder_of(root: Any) -> Path | None:
    """The protocol wants a `file:` URL. Cursor sends a bare path, in which `%` and `#` stand for themselves."""
    with suppress(LookupError, TypeError, ValueError, AttributeError, OSError):
        path = root["uri"]
        if (url := urlsplit(path)).scheme == "file":
            share = f"//{unquote(url.netloc)}" if WINDOWS and url.netloc not in ("", "localhost") else ""
            path = share + unquote(url.path)
        if (folder := Path(without_url_slash(path) if WINDOWS else path)).is_absolute():
            return folder.resolve()
    return None
