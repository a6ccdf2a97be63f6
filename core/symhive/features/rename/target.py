"""Finds the symbol to change. It is stricter about the id than the tools that only read."""

from symhive.base.errors import NotFoundError
from symhive.features.lookup import find_named_symbol
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View


def find_target(view: View, typed: str) -> Symbol:
    """The id of a function that is gone must not come to mean a method of the same name."""
    symbol = find_named_symbol(view, typed)
    name, _, kind = split_id(typed.strip(), view.files)[1].rpartition("#")
    if name and kind != symbol.kind and name != symbol.qualified_name and name.endswith(symbol.name):
        raise NotFoundError(f"No symbol {typed!r} in {view.repo}. Near: {symbol.id}.")
    return symbol
