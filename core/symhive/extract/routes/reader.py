"""What each file in `frameworks/` provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from symhive.extract.routes.declaration import Declaration
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.prefixes import Prefixes
from symhive.extract.routes.source import SourceFile


class RouteReader(ABC):
    """Reads one framework's routes. Most frameworks extend `CalledRoutes` or `AnnotatedRoutes`, and add only data."""

    framework: ClassVar[Framework]

    def __init__(self, prefixes: Prefixes) -> None:
        self._prefixes = prefixes

    @classmethod
    def may_declare(cls, called: set[str]) -> bool:
        """Whether a file that calls these names could declare a route. It spares most files the search for hints."""
        return not (called.isdisjoint(cls.framework.verbs) and called.isdisjoint(cls.framework.resources))

    @abstractmethod
    def declarations(self, file: SourceFile) -> Iterator[Declaration]: ...
