"""Brings the server's copy of one checkout up to date before a question.

When nothing has changed this costs one `git status` and one request, which run side by side. The request tells which
revision the server holds, and a revision is a hash of the scan. Only if the two differ is any file read.
"""

import hashlib
import os
import socket
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from symhive.base.checkout import CopyName
from symhive.base.errors import SymhiveError
from symhive.base.stamps import stamp_of
from symhive_cli.project import Request, Source, published_names
from symhive_cli.working_copy.scan import scan

if TYPE_CHECKING:
    from symhive_cli.working_copy.sender import Sender

CACHE_FOLDER = "copies"
REF_ARGUMENTS = ("base", "since", "target")


class UnsentError(SymhiveError):
    """The server has the repository, but not this checkout's state."""

    def __init__(self, source: Source, reason: object) -> None:
        super().__init__(str(reason))
        self.source = source


def find(request: Request, names: Sequence[str], **more: str) -> Source | None:
    """The first of these repositories that the server holds."""
    query = urlencode({"name": names, **more}, doseq=True, errors="replace")
    try:
        found = request("GET", f"/v1/repos/find?{query}", None)
    except SymhiveError as error:
        if error.status in (400, 404, 413):
            return None
        raise
    return Source.of(found)


class Keeper:
    def __init__(self, folder: Path, data_folder: Path, copy_id: str = "") -> None:
        self.folder = folder
        self.id = copy_id or hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{folder}")).hexdigest()[:16]
        self.exact: set[str] = set()  # files that git finds unchanged, but whose bytes differ, as line ends may
        self._cache = data_folder / CACHE_FOLDER / self.id
        self._sender: Sender | None = None
        self._sending = threading.Lock()

    def update(self, request: Request, arguments: Mapping[str, Any], repo: str = "") -> CopyName | None:
        """Updates the copy of `repo`, or else of the checkout's origin. `None` if the server does not hold that.

        `arguments` are the question's, which may name refs.
        """
        with ThreadPoolExecutor(1) as beside:
            scanning = beside.submit(scan, self.folder, tuple(self.exact))
            names = [repo] if repo else published_names(self.folder)
            if not names or (source := find(request, names, copy_id=self.id)) is None:
                return None
        refs = {name: value.strip() for name in REF_ARGUMENTS if isinstance(value := arguments.get(name), str)}
        try:
            if not source.snapshot:
                raise SymhiveError("The server is still indexing the repository, or is too old for working copies.")
            revision = (found := scanning.result()).revision(source.snapshot)
            if revision != source.revision or any(refs.values()):
                with self._sending:
                    revision = self._loaded().send(request, source, found, refs)
        except (SymhiveError, OSError) as error:
            raise UnsentError(source, error) from None
        copy = CopyName(self.id, revision, source.repo)
        if copy != self._last()[0]:
            from symhive.base.local import write_private  # slow to load, and a hook seldom needs it

            with suppress(OSError):
                write_private(self._cache.with_suffix(".last"), f"{found.at} {copy.header}")
        return copy

    def last_sent_with(self, file: Path) -> CopyName | None:
        """The copy as any process last brought it up to date, if it has the file as that is now."""
        copy, scanned_at = self._last()
        with suppress(OSError):
            return copy if stamp_of(file.stat(), int(scanned_at * 1e9)) else None
        return None

    def _last(self) -> tuple[CopyName | None, float]:
        with suppress(OSError, ValueError, SymhiveError):
            scanned_at, _, header = self._cache.with_suffix(".last").read_text("utf-8").partition(" ")
            return CopyName.from_header(header), float(scanned_at)
        return None, 0

    def _loaded(self) -> "Sender":
        from symhive_cli.working_copy.sender import Sender  # the privacy rules are slow to load

        self._sender = self._sender or Sender(self.id, self.folder, self._cache)
        return self._sender
