"""What a claim covers: a file, a symbol with all that it holds, or any other name."""

from collections.abc import Iterator

from symhive.features.lookup import find_symbol, relative_path, symbols_meant
from symhive.features.rename.messages import Edit, Patch
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View


def target_named(view: View, typed: str) -> str:
    """The one spelling of what was typed, so that two agents who mean the same thing meet."""
    if (path := relative_path(view, typed)) in view.files:
        return path
    return target_of(find_symbol(view, typed)) if " " not in typed and symbols_meant(view, typed) else path or typed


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
    return outer == inner or inner.startswith(tuple(outer + mark for mark in marks))
