"""The index files of one host: its packs, and for each repository the list of those that cover it."""

import hashlib
import os
from functools import cache
from importlib import metadata
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from symhive.base.settings import Settings
from symhive.indexes.packs import DamagedPackError, Pack


@cache
def index_version() -> str:
    """Changes whenever an index file could, so that an upgrade builds them anew by itself."""
    digest = hashlib.sha256(metadata.version("tantivy").encode())
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]


class IndexFolder:
    def __init__(self, settings: Settings) -> None:
        self.path = settings.data_folder / "indexes" / index_version()
        self.packs = self.path / "packs"
        self.lists = self.path / "repos"
        self._open: WeakValueDictionary[str, Pack] = WeakValueDictionary()
        self._lock = Lock()

    def stamp(self, repo_id: str) -> tuple[int, int]:
        """Changes when the repository's list does."""
        try:
            status = os.stat(f"{self.lists}/{repo_id}")  # noqa: PTH116 (a `Path` costs more than the call)
        except OSError:
            return 0, 0
        return status.st_ino, status.st_mtime_ns

    def names_for(self, repo_id: str) -> list[str]:
        """Only a hint of where to look. A pack says itself which files it has."""
        try:
            return [name for name in (self.lists / repo_id).read_text("ascii", "replace").split() if name.isalnum()]
        except OSError:
            return []

    def packs_for(self, repo_id: str) -> list[Pack]:
        return list(filter(None, map(self.pack, self.names_for(repo_id))))

    def pack(self, name: str) -> Pack | None:
        """The same object for as long as any view uses it. `None`: it is missing or damaged."""
        with self._lock:
            pack = self._open.get(name)
            if pack is None or pack.is_damaged:
                try:
                    pack = self._open[name] = Pack(self.packs / name)
                except DamagedPackError:
                    return None
            return pack

    def set_names(self, repo_id: str, names: list[str]) -> None:
        scratch = self.lists / f"{repo_id}.new"
        scratch.write_text("\n".join(names))
        scratch.replace(self.lists / repo_id)
