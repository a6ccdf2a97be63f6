"""Which names a save redefines. It is finer than `keeps_interfaces`, which a new function is enough to deny."""

import re
from collections.abc import Iterator
from functools import lru_cache

from symhive.base.errors import UnavailableError
from symhive.base.text import blanked
from symhive.resolve.files import syntax_of
from symhive.resolve.interface import keeps_interfaces
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

ANY_NAME = "*"  # the alias of an import that binds every name of a module
MAX_NAMES = 20  # that are worth looking for in other files

_WORD = re.compile(rb"[\w$@]+")


@lru_cache(maxsize=16)  # several things that are carried over a save ask this
def redefined(change: Change) -> frozenset[str]:
    """The names of the definitions and imports that were added, removed or changed."""
    before, after = (set(_declared(each)) for each in change)
    return frozenset(name for name, _ in before ^ after)


@lru_cache(maxsize=16)
def reassigned(change: Change) -> frozenset[str]:
    """The words of the changed lines that may assign, since a variable is not only set where it is defined."""
    before, after = ({line for line in _code(each).splitlines() if b"=" in line} for each in change)
    return frozenset(_words(before ^ after))


def keeps_meanings(view: View, changes: list[Change]) -> bool:
    """Whether all names and types in other files are as they were."""
    return keeps_interfaces(changes) or _is_private(view, changes)


def _is_private(view: View, changes: list[Change]) -> bool:
    """Whether nothing else names anything that was redefined, or that a changed statement at the top level names."""
    if not all(map(all, changes)):
        return False
    try:
        names = {name for each in changes for name in (*redefined(each), *_words(_loose(each[0]) ^ _loose(each[1])))}
    except UnavailableError:  # the older version has been collected
        return False
    paths = {each.path for change in changes for each in change if each}
    is_searchable = len(names) <= MAX_NAMES and all(name.isidentifier() and name != "default" for name in names)
    if not is_searchable or any(file.path not in paths for name in names for file in view.naming(name)):
        return False
    # An unchanged function of the same file could pass a changed type on to other files.
    others = (text for _, after in changes for name, text in _declared(after) if name not in names)
    return not any(name.encode() in text for text in others if isinstance(text, bytes) for name in names)


def _declared(file: File | None) -> Iterator[tuple[str, object]]:
    if file and (code := _code(file)):
        for each in file.content.definitions:
            yield each.name, code[each.start : each.body_start if each.is_type else each.end]
        for imported in syntax_of(file).imports:
            yield imported.alias, (imported.module, imported.name)


@lru_cache(maxsize=4)
def _loose(file: File | None) -> set[bytes]:
    """The lines outside all definitions."""
    code = _code(file)
    spans = [(each.start, each.end) for each in file.content.definitions if each.parent < 0] if file and code else []
    return set(blanked(code, spans).splitlines())


def _code(file: File | None) -> bytes:
    return syntax_of(file).code if file and file.content.shard.syntax else b""


def _words(lines: set[bytes]) -> set[str]:
    return {word.decode() for line in lines for word in _WORD.findall(line)}
