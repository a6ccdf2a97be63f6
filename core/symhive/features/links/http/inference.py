"""The types that are inferred while requests are read: `view.derived(Inference)`.

A type may come through any number of files that no request names. So each file's expressions are asked about in a
watched view of their own, and a save casts doubt only on the files whose inference read what it changed.
"""

from functools import lru_cache

from symhive.model.facts import Span
from symhive.resolve.graph import Graph
from symhive.resolve.values import Value
from symhive.resolve.watching import Consulted, WatchedView
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

MAX_OPEN_VIEWS = 32  # each has a resolver, and files are read one after another


class Inference:
    def __init__(self, view: View) -> None:
        self._view = view
        self._consulted: dict[str, Consulted] = {}
        self._graph_for = lru_cache(MAX_OPEN_VIEWS)(self._watched_graph)

    def held(self, file: File, span: Span) -> Value:
        return self._graph_for(file.path).meanings.held(file, span)

    def _watched_graph(self, path: str) -> Graph:
        return WatchedView(self._view, self._consulted.setdefault(path, Consulted())).derived(Graph)

    def consulted(self, earlier: dict[str, Consulted]) -> dict[str, Consulted]:
        """For each file, what was consulted in this view or in earlier ones."""
        now = self._consulted.copy()
        return earlier | now | {path: now[path].union(earlier[path]) for path in now.keys() & earlier.keys()}
