"""Follows one symbol back through time, across renames and moves.

Git follows files, not symbols. So this walks the versions of the symbol's file, newest first, and compares the outlines
of each pair. Where the symbol first appears in its file, the whole commit is searched for the place that it came from,
and the walk goes on there. Most commits do not touch the symbol, and those are skipped without parsing when its text
and the lines around it are in both versions.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import structs
from rapidfuzz.distance import LCSseq

from symhive.base.errors import TooLargeError
from symhive.base.privacy import SkippedError, storable
from symhive.features.changes.commits import Commit, FileEdit
from symhive.features.changes.symbol_diff import SymbolChange, diff_files
from symhive.features.changes.symbol_text import extent_of, lines_of
from symhive.snapshot.symbol import File, Symbol
from symhive.store import history, snapshots
from symhive.store.contents import Entry
from symhive.store.history import Comparison
from symhive_workers.history import compare, log, versions
from symhive_workers.history.records import Difference
from symhive_workers.history.repository import Repository
from symhive_workers.registry import Context


def files_of(context: Context, entries: Mapping[str, Entry | None]) -> list[File]:
    stored = {path: entry for path, entry in entries.items() if entry and entry.blob_id}
    loaded = snapshots.load_contents(context.redis, stored)
    return [File(path, content) for path, content in loaded.items() if content]


class Lineage:
    """Each method yields what happened to the symbol, newest first, and moves `symbol` back with it."""

    def __init__(self, context: Context, symbol: Symbol) -> None:
        self.symbol: Symbol | None = symbol  # `None` once its beginning is reached
        self._context, self._path = context, symbol.path
        self._passages: set[bytes] = set()
        self._names: set[str] = set()
        self._become(symbol)

    def through_generations(self, repo_id: str) -> Iterator[Commit]:
        for generation, entry in history.replacements_of(self._context.redis, repo_id, self._path):
            if self.symbol:
                change = self._change_in(files_of(self._context, {self._path: entry}), [self.symbol.file])
                yield from self._step(Commit("", "", "", 0, f"index generation {generation}"), change)

    def through_uncommitted(self, repository: Repository) -> Iterator[Commit]:
        change = self._change_between(compare.with_folder(repository, repository.head, [self._path]))
        if change and not change.before:
            change = self._change_between(compare.with_folder(repository, repository.head))
        yield from self._step(Commit("", "", "", 0, "not committed"), change)

    def through_commits(self, repository: Repository, since: int) -> Iterator[Commit]:
        start = repository.head
        while self.symbol and start:
            steps, start = log.file_versions(repository, self.symbol.path, start, since), ""
            remedy = ["git", "log", "--follow", "--stat", "--", self.symbol.path.removeprefix(repository.prefix)]
            with versions.reading(repository, [each for _, sides in steps for each in sides], remedy) as read:
                for commit, sides in steps:
                    change = self._change_of_file(sides, read)
                    if is_new_here := change and not change.before:
                        start = repository.parent_of(commit.id)
                        change = (start and self._arrival(repository, start, commit.id)) or change
                    yield from self._step(commit, change)
                    if is_new_here:
                        break

    def _arrival(self, repository: Repository, parent: str, commit: str) -> SymbolChange | None:
        """The symbol is new in its file, so this searches the whole commit for a file that it came from."""
        with suppress(TooLargeError):
            return self._change_between(compare.between_commits(repository, parent, commit))
        return None

    def _change_of_file(self, sides: Difference, read: versions.Reader) -> SymbolChange | None:
        try:  # the privacy rules for the file's current name also apply to its earlier names
            sources = {each: storable(self._path, data) for each in sides if (data := read(each)) is not None}
        except SkippedError:
            return None
        is_in_place = len(sources) == 2 and sides.before.path == sides.after.path
        if is_in_place and any(all(data.count(each) == 1 for data in sources.values()) for each in self._passages):
            return None  # the symbol is unchanged; this avoids parsing most versions
        entries = versions.store(self._context, sources)
        return self._change_in(*(files_of(self._context, {each.path: entries.get(each)}) for each in sides))

    def _change_between(self, sides: Comparison) -> SymbolChange | None:
        return self._change_in(files_of(self._context, sides.before), files_of(self._context, sides.after))

    def _change_in(self, before: list[File], after: list[File]) -> SymbolChange | None:
        known = self.symbol
        if known is None:
            return None
        files = [each for each in after if each.path == known.path] or after[: len(after) == 1]
        namesakes = [each for file in files for each in file.symbols() if each.qualified_name in self._names]
        if not namesakes:
            return None
        found = max(namesakes, key=lambda each: _likeness(each, known))
        self._passages.add(_passage(found))
        return next((each for each in diff_files(before, after) if each.after == found), None)

    def _step(self, commit: Commit, change: SymbolChange | None) -> Iterator[Commit]:
        if change:
            self._become(change.before)
            yield _described(commit, change)

    def _become(self, symbol: Symbol | None) -> None:
        self.symbol = symbol
        if symbol:
            # Later names and texts are kept, since commits of other branches come in between and still have them.
            self._names.add(symbol.qualified_name)
            self._passages.add(_passage(symbol))


def _likeness(symbol: Symbol, known: Symbol) -> tuple[bool, bool, int]:
    is_same_kind = symbol.qualified_name == known.qualified_name and symbol.kind == known.kind
    return (is_same_kind, symbol.signature == known.signature, LCSseq.similarity(lines_of(symbol), lines_of(known)))


def _passage(symbol: Symbol) -> bytes:
    """The symbol's text with the lines around it. If two versions both contain this, the symbol is unchanged."""
    found, content = symbol.definition, symbol.file.content
    first = content.line_at(extent_of(symbol)[0])
    after = content.lines(found.end_line + 1, len(content.line_starts))
    next_word = len(after) - len(after.lstrip())
    # A file's last symbol could be longer in another version, so a NUL makes its passage match nothing.
    return content.lines(first - 1, found.end_line) + (after[: next_word + 1] if after.strip() else b"\0")


def _described(commit: Commit, change: SymbolChange) -> Commit:
    before, after = change.before, change.symbol
    old, new = lines_of(before) if before else [], lines_of(after)
    kept = LCSseq.similarity(old, new)
    was = before.id if before and change.fate != "modified" else ""
    return structs.replace(
        commit,
        edits=[FileEdit(after.path, len(new) - kept, len(old) - kept, was)],
        change=change.label,
        signature=after.signature if not before or before.signature != after.signature else "",
    )
