"""Which names a save redefines. It is finer than `keeps_interfaces`, which a new function is enough to deny."""

import re
from collections.abc import Iterator

from symhive.base.errors import UnavailableError
from symhive.base.text import blanked
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

ANY_NAME = "*"  # the alias of an import that binds every name of a module
MAX_NAMES = 20  # that are worth looking for in other files

_WORD = re.compile(rb"[\w$@]+")


def redefined(change: Change) -> set[str]:
    """The names of the definitions and imports that were added, removed or changed."""
    before, after = (set(_declared(each)) for each in change)
    return {name for name, _ in before ^ after}


def reassigned(change: Change) -> set[str]:
    """The words of the changed lines that may assign, since a variable is not only set where it is defined."""
    before, after = ({line for line in _code(each).splitlines() if b"=" in line} for each in change)
    return _words(before ^ after)


def is_private(view: View, changes: list[Change]) -> bool:
    """Whether no other file names anything that was redefined, or that a changed statement at the top level names."""
    if not all(map(all, changes)):
        return False
    try:
        names = {name for each in changes for name in (*redefined(each), *_words(_loose(each[0]) ^ _loose(each[1])))}
    except UnavailableError:  # the older version has been collected
        return False
    paths = {each.path for change in changes for each in change if each}
    is_searchable = len(names) <= MAX_NAMES and all(name.isidentifier() and name != "default" for name in names)
    return is_searchable and all(file.path in paths for name in names for file in view.naming(name))


def _declared(file: File | None) -> Iterator[tuple[str, object]]:
    if file and (code := _code(file)):
        for each in file.content.definitions:
            yield each.name, code[each.start : each.body_start if each.is_type else each.end]
        for imported in syntax_of(file).imports:
            yield imported.alias, (imported.module, imported.name)


def _loose(file: File | None) -> set[bytes]:
    """The lines outside all definitions."""
    code = _code(file)
    spans = [(each.start, each.end) for each in file.content.definitions if each.parent < 0] if file and code else []
    return set(blanked(code, spans).splitlines())


def _code(file: File | None) -> bytes:
    return syntax_of(file).code if file and file.content.shard.syntax else b""


def _words(lines: set[bytes]) -> set[str]:
    return {word.decode() for line in lines for word in _WORD.findall(line)}
