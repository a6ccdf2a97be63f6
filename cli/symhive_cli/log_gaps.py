"""Takes out the gaps of zeros that a full disk left in the embedded server's log.

Nothing is missing from such a file, but Redis refuses to load it. `no_truncating` explains how a gap comes about.
"""

import os
from pathlib import Path

from symhive.base.errors import ConflictError
from symhive_cli.append_log import Data, commands, mapped, parts


def close_gaps(folder: Path) -> bool:
    """Returns whether there were any. Zeros are a gap only if they lie exactly between two whole commands."""
    closed = False
    for path in parts(folder, "incr"):
        with mapped(path) as data:
            if gaps := _gaps_in(data):
                _replace(path, data, gaps)
                closed = True
    return closed


def _gaps_in(data: Data) -> list[range]:
    gaps, end = [], 0
    for command in commands(data):
        if command.start > end and not data[end : command.start].strip(b"\0"):
            gaps.append(range(end, command.start))
        end = command.end
    return gaps


def _replace(path: Path, data: Data, gaps: list[range]) -> None:
    whole = path.with_name("without-gaps.tmp")
    starts, ends = [0, *(gap.stop for gap in gaps)], [*(gap.start for gap in gaps), len(data)]
    try:
        with whole.open("wb") as file:
            file.writelines(data[start:end] for start, end in zip(starts, ends, strict=True))
            file.flush()
            os.fsync(file.fileno())
        whole.replace(path)
    except OSError as error:
        whole.unlink(missing_ok=True)
        raise ConflictError(
            f"{path} has a gap that a full disk left, and cannot be mended ({error.strerror}). "
            "Make room there, and start again."
        ) from None
