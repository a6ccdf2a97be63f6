"""One file for each framework. The readers and the file routings that they define are discovered automatically."""

import pkgutil
import re
from importlib import import_module

from symhive.extract.routes.by_file import FileRouting
from symhive.extract.routes.reader import RouteReader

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
FILE_ROUTINGS = [value for _, value in _DEFINED if isinstance(value, FileRouting)]


def readers_for(source: bytes, language: str) -> list[type[RouteReader]]:
    """The readers of the frameworks that this file may use."""
    return [
        each
        for each in _READERS
        if language in each.framework.languages and any(re.search(hint, source) for hint in each.framework.hints)
    ]
