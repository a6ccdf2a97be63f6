"""What a claim covers: a file, a symbol with all that it holds, or any other name."""

import re
from collections.abc import Iterator

from symhive.base.errors import InvalidError
from symhive.features.lookup import find_symbol, relative_path, symbols_meant
from symhive.features.rename.messages import Edit, Patch
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

EVERYTHING = "."


def target_named(view: View, typed: str) -> str:
    """The one spelling of what was typed, so that two agents who mean the same thing meet."""
    if not typed:
        raise InvalidError(f"Name a file, a folder, a symbol or anything else. {EVERYTHING!r} is the whole project.")
    if (path := relative_path(view, typed)) in view.files:
        return path
    if ("::" in typed or " " not in typed) and path and symbols_meant(view, typed):
        return target_of(find_symbol(view, typed))
    if "::" in path:  # a symbol that is yet to be written, or that only others have
        return re.sub(r"#\w+(~\d+)?$", "", path)
    return path or EVERYTHING


def target_of(symbol: Symbol) -> str:
    return f"{symbol.path}::{symbol.qualified_name}"


def targets_of_edit(view: View, path: str, change: list[Edit] | Patch) -> Iterator[str]:
    """What an edit of one file changes. The last stands for the file, but for none of its symbols."""
    if isinstance(change, Patch):
        symbols = [view.files[path].symbol_at(each.start) if path in view.files else None for each in change.splices]
    else:
        changing = [each for each in change if not each.operation.startswith("insert")]
        symbols = [symbol for each in changing if path in view.files for symbol in symbols_meant(view, each.symbol_id)]
    yield from map(target_of, filter(None, symbols))
    yield f"{path}::"


def overlap(one: str, other: str) -> bool:
    """Whether one is the other, or holds it, as a folder holds a file and a class its method."""
    outer, inner = sorted((one, other), key=len)
    marks = (".",) if "::" in outer else ("::", "/")
    return EVERYTHING in (one, other) or outer == inner or inner.startswith(tuple(outer + mark for mark in marks))
