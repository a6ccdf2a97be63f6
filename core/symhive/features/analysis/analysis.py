"""Long work on a view, done in slices and kept until the view moves."""

import time
from collections.abc import Callable, Generator, Hashable, Iterator
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from symhive.features.search.filters import Filters
from symhive.resolve.files import language_in
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

T = TypeVar("T")
Steps = Generator[None, None, T]

MAX_KEPT = 24


class _Progress(Generic[T]):
    def __init__(self, steps: Steps[T]) -> None:
        self.results: list[T] = []
        self.steps = self._run(steps)

    def _run(self, steps: Steps[T]) -> Iterator[None]:
        self.results.append((yield from steps))


class Analyses:
    def __init__(self, view: View) -> None:
        self._view = view
        self._started: LRUCache[Hashable, _Progress[Any]] = LRUCache(MAX_KEPT)

    def advance(self, changes: list[Change]) -> None:
        self._started.clear()

    def work(self, analysis: Callable[..., Steps[T]], arguments: tuple[Hashable, ...], seconds: float) -> list[T]:
        """The result in a list of one, or of none if it needs more time."""
        key, deadline = (analysis, arguments), time.monotonic() + seconds
        # Taken out meanwhile, so that one that fails starts anew.
        progress = self._started.pop(key, None) or _Progress(analysis(self._view, *arguments))
        for _ in progress.steps:
            if time.monotonic() > deadline:
                break
        self._started[key] = progress
        return progress.results


def code_files(view: View, language: str = "", file_pattern: str = "") -> list[File]:
    scope = Filters.of(view, language=language, file_pattern=file_pattern)
    return [file for _, file in sorted(view.files.items()) if language_in(file).is_code and scope.has_file(file)]
