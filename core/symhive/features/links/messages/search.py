"""Which files hold a framework's telling words.

The text index answers that by reading its whole vocabulary. Dozens of such words are asked about after every save, so
the answers are handed from view to view, and only the changed files are looked at again.
"""

from collections.abc import Iterable

from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.snapshot.view import Change, View


class Hints:
    def __init__(self, view: View) -> None:
        self.paths: dict[str, frozenset[str]] = {}

    def after(self, view: View, changes: list[Change]) -> "Hints":
        following = Hints(view)
        changed = {file.path for change in changes for file in change if file}
        texts = {path: view.files[path].content.source.lower() for path in changed if path in view.files}
        for hint, paths in self.paths.copy().items():
            holding = {path for path, text in texts.items() if hint.encode() in text}
            following.paths[hint] = paths if paths & changed == holding else (paths - changed) | holding
        return following


def holding_any(view: View, hints: Iterable[str]) -> frozenset[str]:
    """The paths of the files that may hold one of these lower-case words, in any case and also inside another word."""
    known = view.derived(Hints).paths
    for hint in hints:
        if hint not in known:
            known[hint] = frozenset(file.path for file in cover_of(view).holding(Needs((hint,)), ignore_case=True))
    return frozenset().union(*(known[hint] for hint in hints))
