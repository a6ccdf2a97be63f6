"""One file for each client library. The `Client` values that they define are discovered automatically."""

from functools import cache

from symhive.base.discovery import defined_in
from symhive.features.links.http.client import Client

CLIENTS = sorted(defined_in(__name__, Client), key=lambda client: client.is_guess)


@cache
def clients_for(language: str) -> list[Client]:
    """Guesses come last."""
    return [each for each in CLIENTS if language in each.languages]


@cache
def names_called(language: str) -> frozenset[str]:
    """Those of all the functions that send a request or make a client."""
    return frozenset(name for each in clients_for(language) for name in (*each.calls, *each.makers))
