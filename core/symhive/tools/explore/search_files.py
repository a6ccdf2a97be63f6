"""Files, ranked by a weighted sum of signals. Another module adds one with `@file_signal`."""

import math
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from symhive.base.errors import AmbiguousError, InvalidError, NotFoundError
from symhive.base.wording import counted
from symhive.features.lookup import MAX_CANDIDATES, find_file
from symhive.features.search.paths import STEM, match_paths
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.store import reading_history
from symhive.tools.registry import tool

RankBy = Literal["path", "frecency"]


class FileQuery(NamedTuple):
    query: str
    changed_with: str  # a path of the view, or empty
    rank_by: RankBy


# A signal gives each path a value from 0 to 1. It gives nothing if the question did not ask for it.
Signal = Callable[[Call, FileQuery], Awaitable[Mapping[str, float]]]
_signals: dict[str, tuple[float, Signal]] = {}


def file_signal(weight: float) -> Callable[[Signal], Signal]:
    """Adds a signal under the function's name. A match of the whole path weighs 1."""

    def register(signal: Signal) -> Signal:
        _signals[signal.__name__] = weight, signal
        return signal

    return register


@file_signal(weight=0.6)
async def frecency(call: Call, asked: FileQuery) -> Mapping[str, float]:
    touches = await call.store.call(reading_history.frecency, call.repo) if asked.rank_by == "frecency" else {}
    return {path: count / (count + 1) for path, count in touches.items()}


class FileRow(Struct):
    path: str
    score: float
    signals: dict[str, float]


class Files(Listing, kw_only=True):
    ROWS = "files"
    files: list[FileRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "file")
        for row in self.files:
            signals = (f" {name}={value:.2f}" for name, value in row.signals.items() if name != "path")
            yield row.path + "".join(signals if detail is Detail.SOURCE else ())


@tool("explore", max_results=20)
async def search_files(
    call: Call,
    page: Page,
    query: Annotated[str, Meta(max_length=1000)] = "",
    changed_with: str = "",
    resolve: bool = False,
    rank_by: RankBy = "path",
) -> Files:
    """Find files by a part of their path or a glob, or those that change together with a file.

    `resolve` gives the one file that a partial path means, or fails with the candidates.
    `rank_by="frecency"` lifts the files that were read or edited often and lately.
    """
    if not query.strip() and (resolve or not (changed_with or rank_by == "frecency")):
        raise InvalidError("Pass a query, or else changed_with or rank_by=frecency.")
    anchor = await call.read(lambda view: find_file(view, changed_with).path) if changed_with else ""
    asked = FileQuery(query.strip(), anchor, rank_by)
    values = {name: (weight, await signal(call, asked)) for name, (weight, signal) in _signals.items()}

    def search(view: View) -> Files:
        matches = match_paths(view, asked.query) if asked.query else {}
        if resolve:
            matches = _only(matches, asked.query)
        paths = matches if asked.query else {path for _, each in values.values() for path in each}
        rows = [_row(path, {"path": (1, matches), **values}) for path in paths if path in view.files]
        rows.sort(key=lambda row: (-row.score, row.path))
        return Files(files=page.cut(rows), total=len(rows))

    return await call.read(search)


def _row(path: str, values: Mapping[str, tuple[float, Mapping[str, float]]]) -> FileRow:
    signals = {name: round(weight * each[path], 4) for name, (weight, each) in values.items() if path in each}
    return FileRow(path, round(sum(signals.values()), 4), signals)


def _only(matches: dict[str, float], query: str) -> dict[str, float]:
    """The one path that matches best. A path that is merely similar is suggested in the error, never chosen."""
    ranked = sorted(matches, key=lambda path: (-matches[path], path))
    tiers = [math.ceil(10 * matches[path]) for path in ranked]
    best = [path for path, tier in zip(ranked, tiers, strict=True) if tier == tiers[0] >= 10 * STEM]
    if len(best) == 1:
        return {best[0]: matches[best[0]]}
    if best:
        raise AmbiguousError(f"{query!r} names {len(best)} files, such as: {', '.join(best[:MAX_CANDIDATES])}.")
    advice = f"Near: {', '.join(ranked[:5])}." if ranked else "get_file_tree lists the files."
    raise NotFoundError(f"No file's path ends in {query!r}. {advice}")
