"""The repository as it was before a change.

While an agent works, each save makes a new view but the state before its change stays the same. So the last such view
is kept, with all that was resolved in it, for as long as it has the right contents.
"""

from collections.abc import Hashable, Mapping
from typing import Self

from symhive.features.changes.diff import Diff
from symhive.indexes.cover import cover_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View


class _Last:
    """One for a view and all that follow it."""

    def __init__(self, view: View) -> None:
        self.kept: tuple[Hashable, View] | None = None

    def after(self, view: View, changes: list[Change]) -> Self:
        return self


def view_before(view: View, diff: Diff) -> View:
    last = view.derived(_Last)
    # The packs count too, since a kept view would otherwise go on reading ones that have been replaced.
    setting = view.repo, view.root, view.folder, frozenset(view.unread.items()), tuple(cover_of(view).packs)
    kept = last.kept
    if kept and kept[0] == setting and _have_same_contents(kept[1].files, {**view.files, **diff.before}):
        return kept[1]
    before = view.overlaid({path: file.content if file else None for path, file in diff.before.items()})
    if before is not view:
        last.kept = setting, before
    return before


def _have_same_contents(files: Mapping[str, File], wanted: Mapping[str, File | None]) -> bool:
    present = [file for file in wanted.values() if file]
    return len(present) == len(files) and all(
        (other := files.get(file.path)) is file or (other and other.content.blob_id == file.content.blob_id)
        for file in present
    )
