"""What a file's requests rest on, and whether a save has touched any of it.

Most of it is definitions and names. But a type may be inferred through any number of files that no request names. So
each type that the resolver was asked for is kept too, and is asked for again after a save that may have changed it.
"""

from collections.abc import Hashable, Set
from typing import NamedTuple

from symhive.features.links.http.inference import Inference
from symhive.features.links.http.redefined import ANY_NAME, reassigned, redefined
from symhive.model.facts import Span
from symhive.resolve.interface import keeps_interfaces
from symhive.resolve.values import Foreign, Instance, Lambda, Literal, Module, Named, Value
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

WHOLE_FILE = ""


class Basis(NamedTuple):
    places: set[tuple[str, str]]  # the definitions that were read, each by its path and its name
    names: set[str]  # that were looked up
    types: dict[tuple[File, Span], Hashable]  # that were inferred, by expression

    @classmethod
    def empty(cls) -> "Basis":
        return cls(set(), set(), {})

    @classmethod
    def touched_by(cls, changes: list[Change]) -> "Basis":
        """Names mean what they did as long as all interfaces stay. Otherwise those may not that were redefined."""
        touched, are_names_kept = cls.empty(), keeps_interfaces(changes)
        for change in changes:
            path = next(each.path for each in change if each)
            rewritten = WHOLE_FILE, *redefined(change, with_bodies=True), *reassigned(change)
            touched.places.update((path, name) for name in rewritten)
            if not are_names_kept:
                names = redefined(change, with_bodies=False)
                touched.names.update(names if all(change) else names - {ANY_NAME})
        return touched

    def note(self, file: File, offset: int) -> None:
        index = file.content.definition_at(offset)
        holder = file.content.definitions[index] if index >= 0 else None
        self.places.add((file.path, holder.name if holder and not holder.is_type else WHOLE_FILE))

    def note_type(self, file: File, span: Span, value: Value) -> None:
        self.types[file, span] = _identity(value)

    def has_same_types(self, view: View, doubted: Set[str]) -> bool:
        """Asks again about the files with these paths. An expression of an older version counts as changed."""
        return all(
            view.files.get(file.path) is file and _identity(view.derived(Inference).held(file, span)) == identity
            for (file, span), identity in self.types.items()
            if file.path in doubted
        )

    def include(self, other: "Basis") -> None:
        self.places.update(other.places)
        self.names.update(other.names)
        self.types.update(other.types)

    def meets(self, other: "Basis") -> bool:
        return not (self.places.isdisjoint(other.places) and self.names.isdisjoint(other.names))


def _identity(value: Value) -> Hashable:
    """Equal for the same type in two views."""
    match value:
        case Instance(symbol):
            return "instance", symbol.id
        case Named(symbols):
            return "named", *(each.id for each in symbols)
        case Lambda(file, span) | Literal(file, span):
            return file.path, span
        case Foreign(name, _, subject, module):
            return name, module, subject and _identity(subject)
        case Module(paths):
            return paths
    return tuple(map(_identity, value.options)) if len(value.options) > 1 else type(value)
