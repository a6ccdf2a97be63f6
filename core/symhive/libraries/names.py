"""Names what the project's resolver could not follow, by the import that it came through."""

import re
from collections.abc import Callable

from msgspec import Struct

from symhive.model.identifiers import words_in
from symhive.resolve.modules import DEFAULT
from symhive.resolve.values import Foreign, Value

_SEPARATOR = re.compile(r"::|\.")


class OutsideName(Struct, frozen=True):
    """`decode` in `jwt`. It needs no installed package."""

    module: str  # as an import writes it
    path: tuple[str, ...]  # empty for the module itself, which some languages can call
    is_member: bool = False  # of an object: the path is its type and the member, without what qualified the type

    @property
    def words(self) -> tuple[str, ...]:
        """The same however it was imported: `from a import b` and `import a.b` reach one `a.b.c`."""
        return (*split_name(self.module), *self.path)

    @property
    def last(self) -> str:
        """A word that a file holds if it uses this."""
        return self.path[-1] if self.path else next(reversed(words_in(self.module)), "")

    def written(self, separator: str) -> str:
        """In a form that `symbol_id` takes."""
        if self.is_member or not self.path:
            return f"{self.module}::{separator.join(self.path) or DEFAULT}"
        after_module = separator if all(map(str.isidentifier, split_name(self.module))) else "::"
        return self.module + after_module + separator.join(self.path)

    def is_like(self, other: "OutsideName") -> bool:
        """Whether it may be the same member. A type loses part of its path on the way to its objects."""
        is_of_object = self.is_member or other.is_member
        return is_of_object and self.words[0] == other.words[0] and self.words[-2:] == other.words[-2:]


def split_name(name: str) -> tuple[str, ...]:
    """A module that is written like a file's path or a URL stays whole."""
    return (name,) if "/" in name else tuple(filter(None, _SEPARATOR.split(name)))


def name_of(value: Value, is_package: Callable[[str], bool]) -> OutsideName | None:
    """`is_package` tells the names that may start a path though nothing imports them."""
    if not isinstance(value, Foreign):
        return None
    path: list[str] = []
    while value.subject:
        path.insert(0, value.name)
        value = value.subject
    if value.module.startswith(".") or not all((value.name, *path)):
        return None
    if not value.module:
        return OutsideName(value.name, tuple(path)) if path and is_package(value.name) else None
    if words_in(value.module)[-1:] == (value.name,):
        return OutsideName(value.module, tuple(path))
    return OutsideName(value.module, (value.name, *path), is_member=True) if len(path) == 1 else None
