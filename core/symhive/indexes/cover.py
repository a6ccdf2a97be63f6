"""A view's index, put together from segments.

A segment indexes a fixed list of files, each a path with one content. A view *uses* a file of a segment if it has that
very content at that path, and the cover's invariant is that each file of the view is used from exactly one segment. So
nothing is ever updated. A save leaves the old entry unused and adds a small segment in memory, and a branch or a
worktree uses the same segments as its base for all that they have in common.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Self, cast

from symhive.base.lazy import lazy
from symhive.base.limits import KB
from symhive.indexes import text
from symhive.indexes.names import numbers_with
from symhive.indexes.packs import Pack
from symhive.indexes.scans import scan_for_all, scanned_for_name
from symhive.indexes.segment import Segment, Use, cut
from symhive.indexes.shelves import Names
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, Role, View

# Small segments are merged up to this size, which keeps them few and bounds what the next question has to build.
MAX_MERGED_BYTES = 128 * KB


class Cover:
    def __init__(self, uses: Sequence[Use], has_indexer: bool = False) -> None:
        self.uses = uses
        self._has_indexer = has_indexer

    @classmethod
    def of(cls, files: Mapping[str, File], packs: Iterable[Pack], spare: Iterable[Use] = ()) -> Self:
        """With an indexer. `spare` are segments in memory that may still serve for what the packs lack."""
        left, uses = dict(files), []
        for pack in packs:
            if any(taken := pack.take(left)):
                uses.append(Use(pack, taken))
        for use in spare:
            if not isinstance(use.segment, Pack) and 2 * sum(each.path in left for each in use.used) > len(use.files):
                uses.append(Use(use.segment, [each and left.pop(each.path, None) for each in use.files]))
        return cls([*uses, *_in_memory(list(left.values()), has_indexer=True)], has_indexer=True)

    def after(self, changes: Sequence[Change]) -> "Cover":
        gone = {change.before.path for change in changes if change.before}
        uses = [use for each in self.uses if any((use := _without(each, gone)).files)]
        added = [change.after for change in changes if change.after]
        size = sum(file.content.size for file in added)
        while added and uses and not isinstance(last := uses[-1].segment, Pack):
            if last.size > 2 * size or size + last.size > MAX_MERGED_BYTES:
                break
            added, size = added + uses.pop().used, size + last.size
        return Cover([*uses, *_in_memory(added, self._has_indexer)], self._has_indexer)

    @property
    def packs(self) -> list[Pack]:
        return [use.segment for use in self.uses if isinstance(use.segment, Pack)]

    @lazy
    def names(self) -> Names:
        return Names(self.uses)

    def paths(self, role: Role, name: str) -> Sequence[str]:
        written = name.encode(errors="replace")
        return [file.path for use in self.uses for file in use.at(numbers_with(use.segment, role, written))]

    def naming(self, name: str) -> list[File]:
        written = name.encode(errors="replace")
        found: list[File] = []
        for use in self.uses:
            if text.is_scanned_for(use.segment, name):
                found += use.at(scanned_for_name(use.segment, name))
                continue
            numbers = use.segment.part(text.TextTable).naming(name)
            found += text.scanned_for(use.used, written) if numbers is None else use.at(numbers)
        return found

    def expect(self, words: frozenset[str], names: Collection[str] = ()) -> None:
        """Announces lower-case words and names that are about to be asked for, so that one scan can find them all."""
        for use in self.uses:
            if not use.segment.has(text.TextTable):
                scan_for_all(use.segment, words, names)

    def having(self, texts: Sequence[str]) -> list[File]:
        """The files that may hold one of the texts, in any letter case. A space in a text marks the end of a word."""
        needs = text.Needs(choices=(tuple(text.Needs((each,)) for each in texts),))
        parts = [each.strip().lower().encode(errors="replace") for each in texts]
        found: list[File] = []
        for use in self.uses:
            numbers = text.numbers_holding(use.segment, needs, ignore_case=True)
            found += text.scanned_in_any_case(use.used, parts) if numbers is None else use.at(numbers)
        return found

    def holding(
        self, needs: text.Needs, ignore_case: bool = False, max_spellings: int = text.MAX_SPELLINGS
    ) -> Iterator[File]:
        """The files that may hold a matching line, in no order. With fewer spellings it is quicker, and gives more."""
        for use in self.uses:
            numbers = text.numbers_holding(use.segment, needs, ignore_case, max_spellings)
            yield from use.at(range(len(use.files)) if numbers is None else numbers)


def cover_of(view: View) -> Cover:
    return cast(Cover, view.index)


def view_in_memory(repo: str, contents: Mapping[str, Content], root: str = "") -> View:
    """A view of contents that are in no snapshot."""
    return View(repo, root, 0, {}, Cover([])).overlaid(contents, generation=1)


def _in_memory(files: Sequence[File], has_indexer: bool) -> Iterator[Use]:
    for listed in cut(files):
        segment = Segment(listed)
        segment.awaits_pack = has_indexer
        yield Use(segment, listed)


def _without(use: Use, paths: set[str]) -> Use:
    numbers = [number for path in paths if (number := use.segment.numbers.get(path)) is not None and use.files[number]]
    if not numbers:
        return use
    files = list(use.files)
    for number in numbers:
        files[number] = None
    return Use(use.segment, files)
