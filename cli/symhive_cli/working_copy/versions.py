"""Reads files, from the disk or from git, as the privacy rules let them leave this machine."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from symhive.base.git import blob_reader
from symhive.base.platform import is_same_path
from symhive.base.privacy import SkippedError, check_path, read_regular, real_path_inside, storable
from symhive.base.text import blob_id_of
from symhive_cli.working_copy.refs import SUBMODULE
from symhive_cli.working_copy.scan import GONE

LEFT_OUT = "!"  # comes before the reason, in place of an id


class Version(NamedTuple):
    path: str
    object_id: str = ""  # in git
    stamp: str = ""  # or else on disk


class Versions(ExitStack):
    """One sending's files. `known` has the ids that earlier ones worked out, so that few files are read twice."""

    def __init__(self, folder: Path, known: dict[str, str]) -> None:
        super().__init__()
        self._folder, self._known = folder, known
        self._read_blob: Callable[[str], bytes] | None = None
        self._by_id: dict[str, Version] = {}
        self.used: dict[str, str] = {}  # what the next sending should know
        self.new: list[str] = []  # ids that no earlier sending had

    def id_of(self, version: Version) -> str:
        """Its blob id, an empty string if there is no such file, or the reason why it is left out."""
        mark = version.object_id or version.stamp
        if (blob_id := self._known.get(key := f"{mark} {version.path}")) is None:
            try:
                self.new.append(blob_id := blob_id_of(self._read(version)))
            except SkippedError as reason:
                blob_id = f"{LEFT_OUT}{reason}"
            except (FileNotFoundError, NotADirectoryError):
                blob_id = ""
            except OSError as error:
                blob_id = f"{LEFT_OUT}unreadable ({error.strerror})"
        if mark:
            self.used[key] = blob_id
        self._by_id[blob_id] = version
        return blob_id

    def content(self, blob_id: str) -> tuple[str, bytes] | None:
        """A path that has it, and the bytes. `None` if the file has changed since, or the id was never named."""
        try:
            data = self._read(version := self._by_id[blob_id])
        except (KeyError, SkippedError, OSError):
            return None
        return (version.path, data) if blob_id_of(data) == blob_id else None

    def _read(self, version: Version) -> bytes:
        path, file = version.path, self._folder / version.path
        check_path(path)
        if version.object_id == SUBMODULE:
            raise SkippedError(SUBMODULE)
        if version.object_id:
            self._read_blob = self._read_blob or self.enter_context(blob_reader(self._folder))
            return storable(path, self._read_blob(version.object_id))
        if version.stamp == GONE:
            raise FileNotFoundError
        if file.is_symlink() or not is_same_path(real_path_inside(str(self._folder), path), path.rstrip("/")):
            raise SkippedError("symlink")
        if file.is_dir():
            raise SkippedError("a repository of its own") if (file / ".git").exists() else FileNotFoundError
        return storable(path, read_regular(str(file)))
