"""Structural search. The server picks the files, and parse workers match them, since that takes a grammar."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from symhive.base.errors import InvalidError, TooLargeError
from symhive.base.limits import MB
from symhive.features.search.filters import Filters
from symhive.features.search.text import MatchPlace, files_holding
from symhive.indexes.text import Needs
from symhive.model.registry import language_of
from symhive.runtime.call import Call
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

BATCH_BYTES = 500_000
MAX_BYTES = 200 * MB
AT_ONCE = 4
_WORD = re.compile(r"(?<![\w$])\w+")  # but not a metavariable


class Shapes(NamedTuple):
    shapes: list[tuple[MatchPlace, dict[str, str]]]  # each with its captures
    total: int
    notes: list[str]


def needs_of_shape(pattern: str) -> Needs:
    return Needs(tuple(_WORD.findall(pattern)))


async def find_shapes(call: Call, pattern: str, language: str, file_pattern: str, wanted: int) -> Shapes:
    def pick(view: View) -> Iterator[list[File]]:
        scope = Filters.of(view, "", language, file_pattern)
        files = files_holding(view, needs_of_shape(pattern), scope)
        code = [file for file in files if scope.languages or language_of(file.content.language).is_code]
        if sum(file.content.size for file in code) > MAX_BYTES:
            raise TooLargeError(f"Over {MAX_BYTES // MB} MB of code may match. Narrow it with file_pattern.")
        return _batches(code)  # lazy, so that only the files that match are checked against the disk

    async def match(batch: list[File]) -> Any:
        blobs = [(file.content.blob_id, file.content.language) for file in batch]
        async with turn:
            return await call.ask("match_pattern", {"pattern": pattern, "blobs": blobs, "limit": wanted}, "parse")

    turn = asyncio.Semaphore(AT_ONCE)
    batches = list(await call.read(pick))
    replies = await asyncio.gather(*map(match, batches))
    return _merged([pair for each in zip(batches, replies, strict=True) for pair in zip(*each, strict=True)])


def _batches(files: Sequence[File]) -> Iterator[list[File]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += file.content.size
        if size > BATCH_BYTES or file is files[-1]:
            yield batch
            batch, size = [], 0


def _merged(replies: list[tuple[File, dict[str, Any]]]) -> Shapes:
    unsearched = defaultdict(list)
    for file, reply in replies:
        if reply["problem"]:
            unsearched[reply["problem"]].append(file.path)
    if unsearched and all(reply["problem"] for _, reply in replies):
        raise InvalidError(f"Nothing could be searched: {min(unsearched)}.")
    return Shapes(
        [(MatchPlace(file, line, column), held) for file, reply in replies for line, column, held in reply["shapes"]],
        sum(reply["total"] for _, reply in replies),
        [f"{len(paths)} files not searched, such as {paths[0]}: {why}." for why, paths in unsearched.items()],
    )
