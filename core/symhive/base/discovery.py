"""Finds what the modules of a package define, so that adding a framework takes only a new file."""

import pkgutil
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


def defined_in(package: str, kind: type[T]) -> list[T]:
    """The values of a type, in the order of the modules' names. One that a module only imports is not listed again."""
    modules = (
        import_module(each.name) for each in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    )
    found = {id(value): value for module in modules for value in vars(module).values() if isinstance(value, kind)}
    return list(found.values())
