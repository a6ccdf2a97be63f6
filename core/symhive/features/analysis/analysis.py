"""Long work on a view, which is kept with it."""

from collections.abc import Callable, Generator, Hashable
from typing import TypeVar

from symhive.base.lazy import Once
from symhive.features.search.filters import Filters
from symhive.resolve.files import language_in
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

T = TypeVar("T")
Steps = Generator[None, None, T]

MAX_KEPT = 24


class Analyses:
    """`view.derived(Analyses)`"""

    def __init__(self, view: View) -> None:
        self._view = view
        self._results = Once()

    def result(self, analysis: Callable[..., Steps[T]], arguments: tuple[Hashable, ...]) -> T:
        if len(self._results.made) > MAX_KEPT:
            self._results = Once()
        return self._results.get((analysis, arguments), lambda: _finished(analysis(self._view, *arguments)))


def _finished(steps: Steps[T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def code_files(view: View, language: str = "", file_pattern: str = "") -> list[File]:
    scope = Filters.of(view, language=language, file_pattern=file_pattern)
    return [file for _, file in sorted(view.files.items()) if language_in(file).is_code and scope.has_file(file)]
