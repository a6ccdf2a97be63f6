"""What a file's requests rest on, and whether a save has touched any of it."""

from typing import NamedTuple

from symhive.features.links.redefined import ANY_NAME, reassigned, redefined
from symhive.resolve.interface import keeps_interfaces
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change

WHOLE_FILE = ""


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
            names = redefined(change)
            touched.places.update((path, name) for name in (WHOLE_FILE, *names, *reassigned(change)))
            if not are_names_kept:
                touched.names.update(names if all(change) else names - {ANY_NAME})
        return touched

    def note(self, file: File, offset: int) -> None:
        index = file.content.definition_at(offset)
        self.places.add((file.path, file.content.definitions[index].name if index >= 0 else WHOLE_FILE))

    def include(self, other: "Basis") -> None:
        self.places.update(other.places)
        self.names.update(other.names)

    def meets(self, other: "Basis") -> bool:
        return not (self.places.isdisjoint(other.places) and self.names.isdisjoint(other.names))
