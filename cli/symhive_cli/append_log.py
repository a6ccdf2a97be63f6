"""Reading the embedded server's append-only files, and cutting off an end that a crash tore.

A store is one base file and the logs after it, which are plain Redis commands. Damage with no whole command
after it is a torn end: those writes never completed, so cutting them loses nothing that came later. `log_gaps` mends
what a full disk leaves. Any other damage is left for `repair`, since cutting there would throw away all later writes.
"""

import logging
import mmap
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from symhive.base.errors import ConflictError
from symhive.base.settings import Settings
from symhive.store.records import is_record

FOLDER, MANIFEST = "appendonlydir", "appendonly.aof.manifest"
REPORT = "torn.txt"  # `doctor` shows it, since nobody reads the log of a service that an agent started
REPORT_SECONDS = 7 * 24 * 3600
COPIES_KEPT, COPY_SHARE_OF_ROOM = 3, 0.1
MAX_NAMED_KEYS = 5

_COMMAND = re.compile(rb"\*([1-9]\d{0,8})\r\n(?=\$\d\d?\r\n[A-Za-z]+\r\n)")
_ARGUMENT = re.compile(rb"\$(\d{1,10})\r\n")
_KEY = re.compile(rb"\r\n(symhive:[\w:.-]+)\r\n")

log = logging.getLogger(__name__)

Data = mmap.mmap | bytes


class Command(NamedTuple):
    start: int
    end: int
    words: list[bytes]


def folder_of(settings: Settings) -> Path:
    return settings.data_folder / "redis" / FOLDER


def parts(folder: Path, kind: str) -> list[Path]:
    """The `base` or the `incr` files in use, oldest first. Without a readable manifest, all there are."""
    manifest = folder / MANIFEST
    listed = re.findall(rb"^file (\S+) .*type [bi]", manifest.read_bytes(), re.MULTILINE) if manifest.exists() else []
    found = [path for path in folder.glob(f"appendonly.aof.*.{kind}.*") if not listed or path.name.encode() in listed]
    return sorted(found, key=lambda path: int(path.name.split(".")[2]))


@contextmanager
def mapped(path: Path) -> Iterator[Data]:
    if not path.stat().st_size:
        yield b""
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data


def commands(data: Data, position: int = 0) -> Iterator[Command]:
    """Every whole command from `position` on. Damage shows as a gap between one and the next."""
    while found := _COMMAND.search(data, position):
        command = _read_command(data, found)
        position = command.end if command else found.end()
        if command:
            yield command


def _read_command(data: Data, header: re.Match[bytes]) -> Command | None:
    position, words = header.end(), []
    for _ in range(int(header[1])):
        if not (argument := _ARGUMENT.match(data, position)):
            return None
        end = argument.end() + int(argument[1])
        if data[end : end + 2] != b"\r\n":
            return None
        words.append(data[argument.end() : end])
        position = end + 2
    return Command(header.start(), position, words)


def looks_torn(folder: Path) -> bool:
    """A quick check of the log's last bytes. Redis itself would load a value that ends in zeros without complaint."""
    for path in parts(folder, "incr")[-1:]:
        with mapped(path) as data:
            return data[-2:] not in (b"", b"\r\n")
    return False


def cut_torn_end(folder: Path) -> bool:
    """Cuts off a torn end and returns whether there was one. Raises for damage anywhere else."""
    logs = parts(folder, "incr")
    for index, path in enumerate(logs):
        with mapped(path) as data:
            whole, goes_on = _whole_length(data)
            if whole == len(data):
                continue
            if goes_on or any(each.stat().st_size for each in logs[index + 1 :]):
                raise ConflictError(
                    f"{path} is damaged after byte {whole:,}, and holds later writes too. "
                    "Run `symhive repair`, which keeps a copy and saves every record that can still be read."
                )
            cut = data[whole:]
        loss, kept = _describe(cut, path.stat().st_mtime), _keep_copy(path, cut)
        os.truncate(path, whole)
        report = f"The store's log had a torn end, as a crash or a power cut leaves. {loss} {kept}"
        log.warning("%s", report)
        with suppress(OSError):
            (folder.parent / REPORT).write_text(report)
        return True
    return False


def recent_report(folder: Path) -> str:
    """What the last cut lost, if there was one lately."""
    with suppress(OSError):
        if time.time() - (report := folder.parent / REPORT).stat().st_mtime < REPORT_SECONDS:
            return report.read_text()
    return ""


def _whole_length(data: Data) -> tuple[int, bool]:
    """Where the last whole command or transaction before any damage ends, and whether commands follow the damage."""
    whole = position = 0
    in_transaction = False
    for command in commands(data):
        if command.start != position:
            return whole, True
        position, name = command.end, command.words[0].upper()
        in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
        if not in_transaction:
            whole = position
    return whole, False


def _describe(cut: bytes, written_at: float) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(written_at))
    records = sorted({key.decode() for key in _KEY.findall(cut) if is_record(key)})
    among = f", among them changes to {', '.join(records[:MAX_NAMED_KEYS])}" if records else ""
    return (
        f"Its last {len(cut):,} bytes were cut off, so the writes just before {when} are lost{among}. "
        "The index catches up by itself; repeat any change to keys, memories or working state from that moment."
    )


def _keep_copy(path: Path, cut: bytes) -> str:
    """Saves a copy and returns a sentence that says where. If disk space is short, only the cut bytes are saved."""
    beside = path.parent.parent
    for old in sorted(beside.glob("torn-*.aof"))[: 1 - COPIES_KEPT]:
        old.unlink()
    copy = beside / f"torn-{time.time_ns() // 10**6}.aof"
    try:
        if path.stat().st_size <= shutil.disk_usage(beside).free * COPY_SHARE_OF_ROOM:
            shutil.copyfile(path, copy)
            return f"A copy of the file is at {copy}."
        copy.write_bytes(cut)
        return f"A copy of those bytes is at {copy}."
    except OSError as error:
        copy.unlink(missing_ok=True)
        # A full disk tears the end too. Those bytes hold no whole write, so they must not keep readers waiting.
        return f"No copy could be kept ({error.strerror})."
