"""One file for each client library. The `Client` values that they define are discovered automatically."""

import pkgutil
from functools import cache
from importlib import import_module

from symhive.features.links.http.client import Client

_FOUND = (
    value
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for value in vars(import_module(module.name)).values()
    if isinstance(value, Client)
)
CLIENTS = sorted(_FOUND, key=lambda client: client.is_guess)


@cache
def clients_for(language: str) -> list[Client]:
    """Guesses come last."""
    return [each for each in CLIENTS if language in each.languages]


@cache
def names_called(language: str) -> frozenset[str]:
    """Those of all the functions that send a request or make a client."""
    return frozenset(name for each in clients_for(language) for name in (*each.calls, *each.makers))
