"""Names that have parts."""

import re

from symhive.model.shard import NO_PARENT, TYPE_KINDS, Definition

Path = tuple[str, ...]

_WORD = re.compile(r"[\w$]+")
_SPACED_MARK = re.compile(r"(?<!\w) | (?!\w)")
_SPACED_SEPARATOR = re.compile(r"\s*(\.|::)\s*")


def unspaced(path: str) -> str:
    """Removes the spaces around separators: `a . b` becomes `a.b`."""
    return _SPACED_SEPARATOR.sub(r"\1", path) if " " in path or "\n" in path else path


def compact(name: str) -> str:
    """Removes all spaces except one between two words, as in `operator==` and `operator new`."""
    return _SPACED_MARK.sub("", " ".join(name.split()))


def words_in(written: str) -> Path:
    """The parts of a qualified name, whatever separates them."""
    return tuple(_WORD.findall(written))


def container_paths(package: str, definitions: list[Definition]) -> dict[int, Path]:
    """The full path of each type and module that is not local to a function, and of the file itself."""
    paths = {NO_PARENT: words_in(package)}
    for index, each in enumerate(definitions):
        if each.parent in paths and (each.kind in TYPE_KINDS or each.kind == "module"):
            paths[index] = paths[each.parent] + words_in(each.owner) + words_in(each.name)
    return paths
