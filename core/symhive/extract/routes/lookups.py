"""All that the readers of routes need to be told about names and about other files."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from symhive.extract.routes.source import Defined, SourceFile
from symhive.extract.routes.written import FrameworkCall
from symhive.model.facts import Span


class OurModule(NamedTuple):
    """A module of this repository."""

    defaults: Sequence[Defined]  # what it exports without a name
    file: SourceFile | None


class FromLibrary(NamedTuple):
    """Something that is not of this repository."""

    module: str  # the import that it came from


Meaning = Defined | OurModule | FromLibrary | None


class Lookups(Protocol):
    """`WithinFile` answers from one file, and `AcrossFiles` from a whole view."""

    def meaning(self, file: SourceFile, name: Span) -> Meaning:
        """What the name written here stands for, after its receiver. Of definitions, only variables matter."""

    def definition_named(self, file: SourceFile, name: Span) -> Defined | None: ...

    def callee(self, call: FrameworkCall) -> Defined | None: ...

    def calls_of(self, function: Defined) -> Iterable[FrameworkCall]: ...

    def ancestors(self, heir: Defined) -> Iterable[Defined]:
        """The classes that it inherits from, nearest first."""

    def module_named(self, file: SourceFile, name: str, written: Span) -> OurModule:
        """The module that a string names, as in `require("./users")`."""

    def files_calling(self, names: Collection[str]) -> Iterable[SourceFile]:
        """In the order of their paths. It may list too many."""

    def is_unique(self, name: str) -> bool:
        """Whether just one definition has the name."""

    def is_test(self, file: SourceFile) -> bool: ...
