"""One file for each framework. The readers and the file routings that they define are discovered automatically."""

import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module

from symhive.extract.routes.by_file import FileRouting
from symhive.extract.routes.declaration import Declaration
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.hints import is_hinted
from symhive.extract.routes.prefixes import Prefixes
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.source import SourceFile
from symhive.model.parsed.syntax import Parsed
from symhive.model.shard import summary_of

_DEFINED = [
    (module.name, value)
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for value in vars(import_module(module.name)).values()
]
_READERS: list[type[RouteReader]] = [
    value
    for module, value in _DEFINED
    if isinstance(value, type) and issubclass(value, RouteReader) and value.__module__ == module
]
_READERS.sort(key=lambda each: -each.framework.precedence)
FILE_ROUTINGS = [value for _, value in _DEFINED if isinstance(value, FileRouting)]


def declarations_in(file: SourceFile, prefixes: Callable[[], Prefixes]) -> Iterator[tuple[Framework, Declaration]]:
    """The file's routes. `prefixes` is called only if it may have some."""
    claimed: dict[int, type[RouteReader]] = {}
    for reader in _readers_for(file.content):
        for each in reader(prefixes()).declarations(file):
            if claimed.setdefault(each.site.start, reader) is reader:
                yield reader.framework, each


def _readers_for(content: Parsed) -> list[type[RouteReader]]:
    """The readers of the frameworks that this file may use."""
    readers = [each for each in _READERS if content.language in each.framework.languages]
    called = summary_of(content.shard).called if readers else []
    return [each for each in readers if each.may_declare(called) and is_hinted(content, each.framework.hints)]
