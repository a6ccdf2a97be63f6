"""Groups a file's definitions by their type, so that finding one type's members need not scan the whole file."""

from collections.abc import Iterable

from symhive.base.lazy import lazy
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol


class _Placement:
    def __init__(self, content: Content) -> None:
        self._definitions, self._indexes_by_name = content.definitions, content.indexes_by_name
        self._named: dict[str, dict[str | int, list[int]]] = {}

    def named(self, name: str) -> dict[str | int, list[int]]:
        """The definitions of a name, by their owner's name or else by their parent's index."""
        if name not in self._named:
            self._named[name] = self._grouped(self._indexes_by_name[name])
        return self._named[name]

    @lazy
    def owned(self) -> dict[str | int, list[int]]:
        return self._grouped(index for index, each in enumerate(self._definitions) if each.owner)

    @lazy
    def companions(self) -> dict[str | int, list[int]]:
        return self._grouped(index for index, each in enumerate(self._definitions) if "companion" in each.tags)

    @lazy
    def by_name_start(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for index, each in enumerate(self._definitions):
            found.setdefault(each.name_start, []).append(index)
        return found

    def _grouped(self, indexes: Iterable[int]) -> dict[str | int, list[int]]:
        found: dict[str | int, list[int]] = {}
        for index in indexes:
            definition = self._definitions[index]
            found.setdefault(definition.owner or definition.parent, []).append(index)
        return found


def named_at(file: File, start: int) -> list[Symbol]:
    """The definitions whose name is written there."""
    return [Symbol(file, index) for index in file.content.derived(_Placement).by_name_start.get(start, ())]


def written_inside(holder: Symbol, name: str) -> list[Symbol]:
    """Its children of this name, without those that are added to another type."""
    content = holder.file.content
    if name not in content.indexes_by_name:
        return []
    return [Symbol(holder.file, index) for index in content.derived(_Placement).named(name).get(holder.index, ())]


def added_to(file: File, owners: Iterable[str], name: str | None = None) -> list[Symbol]:
    """The members that a file adds to the types with these names, from outside them. With `name`, only those."""
    if name is not None and name not in file.content.indexes_by_name:
        return []
    placement = file.content.derived(_Placement)
    by_owner = placement.owned if name is None else placement.named(name)
    return [Symbol(file, index) for index in sorted(index for owner in owners for index in by_owner.get(owner, ()))]


def namesakes_beside(symbol: Symbol) -> list[Symbol]:
    """The definitions of its name in its file that have its parent and its owner, itself included."""
    definition = symbol.definition
    found = symbol.file.content.derived(_Placement).named(definition.name)[definition.owner or definition.parent]
    return [each for index in found if (each := Symbol(symbol.file, index)).definition.parent == definition.parent]


def companions_of(holder: Symbol) -> list[Symbol]:
    """Nested objects whose members are read from the class."""
    return [
        Symbol(holder.file, index) for index in holder.file.content.derived(_Placement).companions.get(holder.index, ())
    ]
