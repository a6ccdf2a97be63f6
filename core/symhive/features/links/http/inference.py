"""The types that are inferred while requests are read: `view.derived(Inference)`.

A type may come through any number of files that no request names. So each file's expressions are asked about in a
watched view of their own, and a save casts doubt only on the files whose inference read what it changed.
"""

from symhive.model.facts import Span
from symhive.resolve.graph import Graph
from symhive.resolve.values import Value
from symhive.resolve.watching import Consulted, WatchedView
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View


class Inference:
    def __init__(self, view: View) -> None:
        self._view = view
        self._watched: dict[str, WatchedView] = {}

    def held(self, file: File, span: Span) -> Value:
        watched = self._watched.get(file.path) or self._watched.setdefault(file.path, WatchedView(self._view))
        return watched.derived(Graph).meanings.held(file, span)

    def consulted(self, earlier: dict[str, Consulted]) -> dict[str, Consulted]:
        """For each file, what was consulted in this view or in earlier ones."""
        now = self._watched.copy().items()
        return earlier | {path: each.consulted.union(earlier.get(path, Consulted())) for path, each in now}
