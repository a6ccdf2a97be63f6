"""Which names a save redefines. It is finer than `keeps_interfaces`, which a new function is enough to deny."""

import re
from collections.abc import Iterator
from functools import lru_cache

from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change

ANY_NAME = "*"  # the alias of an import that binds every name of a module

_WORD = re.compile(rb"[\w$@]+")


@lru_cache(maxsize=16)  # the product's requests and the tests' both ask
def redefined(change: Change, with_bodies: bool) -> frozenset[str]:
    """The names of the definitions and imports that were added, removed or changed.

    Without bodies, these are the names that may now mean something else.
    """
    before, after = (set(_declared(each, with_bodies)) for each in change)
    return frozenset(name for name, _ in before ^ after)


@lru_cache(maxsize=16)
def reassigned(change: Change) -> frozenset[str]:
    """The words of the changed lines that may assign, since a variable is not only set where it is defined."""
    before, after = ({line for line in _code(each).splitlines() if b"=" in line} for each in change)
    return frozenset(word.decode() for line in before ^ after for word in _WORD.findall(line))


def _declared(file: File | None, with_bodies: bool) -> Iterator[tuple[str, object]]:
    if file and (code := _code(file)):
        for each in file.content.definitions:
            is_head = each.is_type or (each.kind in CALLABLE_KINDS and not with_bodies)
            owner = file.content.definitions[each.parent].name if each.parent >= 0 else ""
            yield each.name, (owner, code[each.start : each.body_start if is_head else each.end])
        for imported in syntax_of(file).imports:
            yield imported.alias, (imported.module, imported.name)


def _code(file: File | None) -> bytes:
    return syntax_of(file).code if file and file.content.shard.syntax else b""
