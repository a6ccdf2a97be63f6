"""Writes several files as one step.

Invariant: while a journal exists, its edit has not happened. It is on disk before any file is touched and
goes only after all are, so whoever finds one under the folder's lock puts the old bytes back.

A file is replaced by renaming a draft over it, so that no reader sees half of it. But a draft belongs to whoever made
it, and a worker may lack the right to give it away, as in a container. Then the file is overwritten where it is, which
keeps its owner, group and mode. So it is on Windows, where a draft would lose the file's access list, and cannot
replace a file that an editor has open.
"""

import errno
import hashlib
import logging
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct
from rapidfuzz.distance import Prefix

from symhive.base.errors import BusyError, ConflictError, ForbiddenError, SymhiveError
from symhive.base.local import write_private
from symhive.base.platform import PLAIN_FILE, WINDOWS, is_same_path
from symhive.base.privacy import SkippedError, read_regular
from symhive.base.settings import Settings

LOCK_SECONDS = 30
_NOT_ALLOWED = (errno.EPERM, errno.EACCES, errno.EINVAL)  # EINVAL: the owner has no id in this container

log = logging.getLogger(__name__)


class Write(Struct, frozen=True):
    file: str  # a real, absolute path
    before: bytes
    after: bytes

    @property
    def draft(self) -> Path:
        """The temporary file. It is beside the real one, since a rename cannot cross file systems."""
        file = Path(self.file)
        return file.with_name(f".symhive-{hashlib.sha256(os.fsencode(file.name)).hexdigest()[:16]}.tmp")


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, writes: list[Write]) -> None:
        """Writes all the files or none."""
        try:
            write_private(self._path, msgspec.msgpack.encode(writes))
            _flush([self._path, self._path.parent])
            for each in writes:
                _stage(each, each.after)
            for each in writes:  # checked at the last moment, since editors do not take the lock
                if _contents(each) != each.before:
                    raise ConflictError(f"{each.file} changed meanwhile, so nothing was written. Ask again.")
                _put_in_place(each, each.after)
            _flush({each.draft.parent for each in writes})
            self._close()
        except OSError as error:
            raise ForbiddenError(
                f"{error.filename or 'A file'} cannot be written ({error.strerror}), so nothing was changed."
            ) from None
        finally:
            self.roll_back()

    def roll_back(self) -> None:
        """Undoes an unfinished edit. A file that somebody has saved since is left as it is."""
        if not self._path.exists():
            return
        writes = []
        with suppress(msgspec.DecodeError):  # cut short by a power failure, before any file was touched
            writes = msgspec.msgpack.decode(self._path.read_bytes(), type=list[Write])
        for each in writes:
            with suppress(OSError):
                each.draft.unlink()
            if _is_ours(each):
                _stage(each, each.before)
                _put_in_place(each, each.before)
                _flush([each.draft.parent])
        self._close()

    def _close(self) -> None:
        self._path.unlink()
        _flush([self._path.parent])


@contextmanager
def locked(settings: Settings, root: str) -> Iterator[Journal]:
    """Holds the folder's lock, after undoing any edit that a crash left half done."""
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    with _opened(_folder(settings) / f"{name}.journal") as journal:
        yield journal


def recover(settings: Settings) -> None:
    """Undoes every edit that a crash cut short."""
    for path in _folder(settings).glob("*.journal"):
        try:
            with _opened(path):
                pass
        except (OSError, SymhiveError):
            log.exception("Could not undo the interrupted edit in %s", path)


def _folder(settings: Settings) -> Path:
    return settings.data_folder / "edits"


@contextmanager
def _opened(path: Path) -> Iterator[Journal]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(path.with_suffix(".lock")).acquire(LOCK_SECONDS, poll_interval=0.002):
            journal = Journal(path)
            journal.roll_back()
            yield journal
    except Timeout:
        raise BusyError(f"Another edit has held the folder for {LOCK_SECONDS} s. Ask again.") from None


def _contents(write: Write) -> bytes | None:
    with suppress(OSError, SkippedError):
        return read_regular(write.file) if is_same_path(os.path.realpath(write.file), write.file) else None
    return None


def _is_ours(write: Write) -> bool:
    """Whether the file holds our edit, or the start of it followed by old bytes, as an interrupted overwrite leaves."""
    data = _contents(write)
    if data is None or data == write.before:
        return False
    written = Prefix.similarity(data, write.after)
    return data == write.after or data[written:] == write.before[written:]


def _stage(write: Write, data: bytes) -> None:
    """Writes the draft. If it cannot be given the file's owner, group and mode, no draft is left."""
    if WINDOWS:
        return
    status = Path(write.file).stat()
    try:
        with os.fdopen(os.open(write.draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as draft:
            draft.write(data)
            draft.flush()
            own = os.fstat(draft.fileno())
            if (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
                os.fchown(draft.fileno(), status.st_uid, status.st_gid)
            os.fchmod(draft.fileno(), stat.S_IMODE(status.st_mode))
            os.fsync(draft.fileno())
    except OSError as error:
        if error.errno not in _NOT_ALLOWED:
            raise
        write.draft.unlink(missing_ok=True)


def _put_in_place(write: Write, data: bytes) -> None:
    if write.draft.exists():
        write.draft.replace(write.file)
        return
    with os.fdopen(os.open(write.file, os.O_WRONLY | PLAIN_FILE), "wb") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _flush(paths: Iterable[Path]) -> None:
    for path in paths:
        if WINDOWS and path.is_dir():  # it opens no folder, and flushes only what is open for writing
            continue
        descriptor = os.open(path, os.O_RDWR if WINDOWS else os.O_RDONLY)
        with suppress(OSError):  # some mounts cannot flush a folder
            os.fsync(descriptor)
        os.close(descriptor)
