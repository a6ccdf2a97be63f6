"""The blob ids of the server's snapshot, kept on this machine so that only their changes are fetched again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from symhive.base.local import write_private
from symhive_cli.project import Request, Source


def read_cache(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads(path.read_bytes()))
    return {}


def write_cache(path: Path, content: object) -> None:
    with suppress(OSError):  # it only saves time
        write_private(path, json.dumps(content))


class Listing:
    def __init__(self, cache: Path) -> None:
        self._cache, kept = cache, read_cache(cache)
        self.snapshot: str = kept.get("snapshot", "")
        self.files: dict[str, str] = kept.get("files", {})  # an id is empty for a file that is left out
        self.ignore: list[str] = kept.get("ignore", [])

    def follow(self, request: Request, source: Source) -> None:
        if self.snapshot == source.snapshot:
            return
        update = request("GET", f"/v1/repos/files?{urlencode({'name': source.repo, 'since': self.snapshot})}", None)
        files = update["files"] if update["whole"] else self.files | update["files"]
        self.files = {path: blob_id for path, blob_id in files.items() if blob_id is not None}
        self.snapshot, self.ignore = update["snapshot"], update["ignore"]
        write_cache(self._cache, {"snapshot": self.snapshot, "files": self.files, "ignore": self.ignore})
