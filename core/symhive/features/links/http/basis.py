"""What a file's requests rest on, and whether a save has touched any of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.resolve.files import syntax_of
from symhive.resolve.interface import keeps_interfaces
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change

WHOLE_FILE = ""
ANY_NAME = "*"  # the alias of an import that binds every name of a module

_WORD = re.compile(rb"[\w$@]+")


class Basis(NamedTuple):
    places: set[tuple[str, str]]  # the definitions that were read, each by its path and its name
    names: set[str]  # that were looked up

    @classmethod
    def empty(cls) -> "Basis":
        return cls(set(), set())

    @classmethod
    def touched_by(cls, changes: list[Change]) -> "Basis":
        """Names mean what they did as long as all interfaces stay. Otherwise those may not that were redefined."""
        touched, are_names_kept = cls.empty(), keeps_interfaces(changes)
        for change in changes:
            path = next(each.path for each in change if each)
            before, after = (each if each and each.content.shard.syntax else None for each in change)
            redefined = {name for name, _ in set(_declared(before)) ^ set(_declared(after))}
            # A field or a variable may be assigned anywhere, not only where it is defined.
            assigned = {word.decode() for line in _lines(before) ^ _lines(after) for word in _WORD.findall(line)}
            touched.places.update((path, name) for name in (WHOLE_FILE, *redefined, *assigned))
            if not are_names_kept:
                touched.names.update(redefined if all(change) else redefined - {ANY_NAME})
        return touched

    def note(self, file: File, offset: int) -> None:
        index = file.content.definition_at(offset)
        self.places.add((file.path, file.content.definitions[index].name if index >= 0 else WHOLE_FILE))

    def include(self, other: "Basis") -> None:
        self.places.update(other.places)
        self.names.update(other.names)

    def meets(self, other: "Basis") -> bool:
        return not (self.places.isdisjoint(other.places) and self.names.isdisjoint(other.names))


def _declared(file: File | None) -> Iterator[tuple[str, object]]:
    if file is None:
        return
    syntax = syntax_of(file)
    for each in syntax.definitions:
        yield each.name, syntax.code[each.start : each.body_start if each.is_type else each.end]
    for imported in syntax.imports:
        yield imported.alias, (imported.module, imported.name)


def _lines(file: File | None) -> set[bytes]:
    """Those that may assign."""
    return {each for each in syntax_of(file).code.splitlines() if b"=" in each} if file else set()
