"""A file as the readers of routes see it."""

from itertools import takewhile
from typing import NamedTuple, Protocol

from symhive.model.parsed.scopes import Scopes
from symhive.model.parsed.syntax import Parsed, Syntax
from symhive.model.shard import Definition


class Outlined(Parsed, Protocol):
    def definition_at(self, offset: int) -> int: ...


class SourceFile(Protocol):
    """A view's `File`, or the one file that is being extracted."""

    @property
    def path(self) -> str: ...
    @property
    def content(self) -> Outlined: ...


class Defined(NamedTuple):
    """A definition, with its file."""

    file: SourceFile
    number: int  # among the file's definitions

    @property
    def definition(self) -> Definition:
        return self.file.content.definitions[self.number]


def defined_at(file: SourceFile, offset: int) -> Defined | None:
    """The innermost definition around a place."""
    number = file.content.definition_at(offset)
    return Defined(file, number) if number >= 0 else None


def members_of(holder: Defined) -> list[Defined]:
    definitions = holder.file.content.definitions
    inside = takewhile(lambda at: definitions[at].start < holder.definition.end, range(holder.number, len(definitions)))
    return [Defined(holder.file, number) for number in inside if definitions[number].parent == holder.number]


def syntax_in(file: SourceFile) -> Syntax:
    return file.content.derived(Syntax)


def scopes_in(file: SourceFile) -> Scopes:
    return file.content.derived(Scopes)
