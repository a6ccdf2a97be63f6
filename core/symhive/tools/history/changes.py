"""Which files and symbols differ between two versions."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from types import MappingProxyType
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field, structs
from rapidfuzz.distance import LCSseq

from symhive.base.wording import counted
from symhive.features.changes.diff import Diff
from symhive.features.changes.symbol_diff import Fate
from symhive.features.lookup import find_file, is_folder, relative_path
from symhive.runtime import history
from symhive.runtime.answer import Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.tools.change_rows import MARKS, NAMES_SHOWN, ChangeRow, listed
from symhive.tools.registry import tool


class SymbolDiff(Listing, kw_only=True):
    """A renamed or moved symbol is in `added`, with `was`, and under its old id in `removed`."""

    base: str
    target: str
    counts: dict[Fate, int]
    other_files: list[str]  # changed, but in no symbol
    added: list[ChangeRow] = field(default_factory=list)
    removed: list[ChangeRow] = field(default_factory=list)
    modified: list[ChangeRow] = field(default_factory=list)

    @classmethod
    def of(cls, diff: Diff, page: Page) -> "SymbolDiff":
        counts = Counter(each.fate for each in diff.changes if not each.is_carried)
        answer = cls(
            base=diff.base,
            target=diff.target,
            counts=counts,
            other_files=diff.paths_without_changes(),
            total=len(diff.changes),
            notes=diff.doubts(),
        )
        return answer.with_rows([ChangeRow.of_change(each) for each in page.cut(diff.changes)])

    @property
    def rows(self) -> list[ChangeRow]:
        gone = [row for row in self.removed if row.change == "removed"]
        return sorted([*self.modified, *gone, *self.added], key=lambda row: (row.path, row.line))

    def with_rows(self, rows: list[ChangeRow]) -> Self:
        arrived = [row for row in rows if row.change not in ("removed", "modified")]
        left = [ChangeRow(*structs.astuple(row.was), change=row.change) for row in arrived if row.was]
        return structs.replace(
            self,
            added=arrived,
            removed=[row for row in rows if row.change == "removed"] + left,
            modified=[row for row in rows if row.change == "modified"],
        )

    def render(self, detail: Detail) -> Iterator[str]:
        counts = ", ".join(f"{self.counts[fate]} {fate}" for fate in MARKS if fate in self.counts)
        yield f"{self.base} to {self.target}: {counts or 'no symbol changed'}"
        for path, rows in groupby((row for row in self.rows if not row.carried), lambda row: row.path):
            yield from (path, *(f" {row.words(detail)}" for row in rows))
        yield from listed("changed outside any symbol", self.other_files, NAMES_SHOWN[detail])


class ChangedFile(Struct):
    path: str
    status: Literal["added", "removed", "modified"]
    lines_added: int
    lines_removed: int
    symbols: list[str]  # each after a mark: `+` added, `-` removed, `~` modified, `>` renamed or moved

    def words(self, detail: Detail) -> str:
        shown = self.symbols[: NAMES_SHOWN[detail]]
        more = [f"and {len(self.symbols) - len(shown)} more"] if shown and shown != self.symbols else []
        return " ".join([f"{MARKS[self.status]} {self.path} +{self.lines_added} -{self.lines_removed}", *shown, *more])


def changed_files_of(diff: Diff, paths: list[str]) -> list[ChangedFile]:
    names = defaultdict(list)
    for each in diff.changes:
        if not each.is_carried:
            names[each.symbol.path].append(MARKS[each.fate] + each.symbol.qualified_name)

    def row(path: str) -> ChangedFile:
        before, after = diff.before.get(path), diff.after.get(path)
        old, new = (file.content.source.splitlines() if file else [] for file in (before, after))
        kept = LCSseq.similarity(old, new)
        return ChangedFile(
            path,
            "modified" if before and after else "added" if after else "removed",
            len(new) - kept,
            len(old) - kept,
            names[path],
        )

    return [row(path) for path in paths]


class ChangedFiles(Listing, kw_only=True):
    ROWS = "files"
    base: str
    target: str
    files: list[ChangedFile]

    @classmethod
    def of(cls, diff: Diff, page: Page) -> Self:
        files = changed_files_of(diff, page.cut(diff.paths))
        return cls(base=diff.base, target=diff.target, files=files, total=len(diff.paths), notes=diff.doubts())

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.base} to {self.target}: {counted(self.total, 'file')} changed"
        yield from (row.words(detail) for row in self.files)


async def _diff_of(call: Call, versions: history.Versions, file_path: str = "") -> Diff:
    """The diff of two versions. Its symbols are compared later, when they are first asked for."""

    def diff(view: View) -> Diff:
        found, path = versions.diff(view), relative_path(view, file_path)
        if path and not found.paths and not is_folder(view, path):
            find_file(view, file_path)  # a mistyped path is not an unchanged one
        return found

    return await call.read(diff)


@tool("history", max_results=200)
async def diff_symbols(call: Call, page: Page, base: str = "", target: str = "", file_path: str = "") -> SymbolDiff:
    """List the symbols that were added, removed, modified, renamed or moved between two refs.

    Without `target` it compares with the files as they are now, and without `base` with the commit before.
    Either may be a date, and `base` may be a range. `file_path` narrows it to a file or a folder.
    """
    versions = await history.in_git(call, base, target, await history.paths_in(call, [file_path]))
    return await asyncio.to_thread(SymbolDiff.of, await _diff_of(call, versions, file_path), page)


@tool("history", max_results=100)
async def what_changed(call: Call, page: Page, since: str = "", file_path: str = "") -> ChangedFiles:
    """List the files that changed since a ref or a date, or else the uncommitted ones, with their symbols."""
    versions = await history.in_git_or_index(call, since, await history.paths_in(call, [file_path]))
    return await asyncio.to_thread(ChangedFiles.of, await _diff_of(call, versions, file_path), page)


@tool("history", max_results=200)
async def diff_since_index(
    call: Call, page: Page, generation: Annotated[int, Meta(ge=1, le=2**53)] | None = None
) -> SymbolDiff:
    """List the symbols that changed since the last index job, or since a generation. It needs no git.

    `list_repos` gives the present generation. The last 500 are kept.
    """
    diff = await _diff_of(call, await history.in_index(call, generation))
    return await asyncio.to_thread(SymbolDiff.of, diff, page)


@tool("history", max_results=200)
async def compare_repos(call: Call, page: Page, other: str) -> SymbolDiff:
    """List the symbols that `other` adds, lacks or has changed: a fork, a branch or another version."""
    target = await call.find(other)
    # Wrapping the files in a proxy keeps them from being checked against the disk. Few of them will be quoted.
    sides = (call, call.repo), (call.published if target.id == call.repo.id else call, target)  # a copy and its origin
    old, new = [await asker.read(lambda view: MappingProxyType(dict(view.files)), repo) for asker, repo in sides]
    return await asyncio.to_thread(SymbolDiff.of, Diff(call.repo.name, target.name, old, new), page)
