"""Alembic loads each revision by its path, wherever the project keeps them, and calls its functions by name."""

import re

from symhive.snapshot.symbol import Symbol

REVISION = re.compile(rb"^down_revision\b", re.MULTILINE)


def is_step(symbol: Symbol) -> bool:
    """With several databases there is one for each, such as `upgrade_orders`."""
    return symbol.name.startswith(("upgrade", "downgrade"))
