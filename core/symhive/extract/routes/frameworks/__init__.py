"""One file for each framework. The readers and the file routings that they define are discovered automatically."""

from collections.abc import Iterator
from functools import cache

from symhive.base.discovery import defined_in
from symhive.extract.routes.by_file import FileRouting
from symhive.extract.routes.declaration import Declaration
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.hints import is_hinted
from symhive.extract.routes.prefixes import Prefixes
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.source import SourceFile
from symhive.model.parsed.syntax import Parsed

_READERS: list[type[RouteReader]] = [
    each
    for each in defined_in(__name__, type)
    if issubclass(each, RouteReader) and each.__module__.startswith(__name__)
]
_READERS.sort(key=lambda each: (-each.framework.precedence, each.__module__))
FRAMEWORKS = [each.framework for each in _READERS]
FILE_ROUTINGS = defined_in(__name__, FileRouting)


def declarations_in(
    file: SourceFile, readers: list[type[RouteReader]], prefixes: Prefixes
) -> Iterator[tuple[Framework, Declaration]]:
    """A call that several of the readers take for a route belongs to the first."""
    claimed: dict[int, type[RouteReader]] = {}
    for reader in readers:
        for each in reader(prefixes).declarations(file):
            if claimed.setdefault(each.site.start, reader) is reader:
                yield reader.framework, each


def readers_for(content: Parsed, called: list[str]) -> list[type[RouteReader]]:
    """The readers of the frameworks that this file may use, given the names that it calls."""
    readers, names = _readers_of(content.language), set(called)
    return [each for each in readers if each.may_declare(names) and is_hinted(content, each.framework.hints)]


@cache
def _readers_of(language: str) -> list[type[RouteReader]]:
    return [each for each in _READERS if language in each.framework.languages]
