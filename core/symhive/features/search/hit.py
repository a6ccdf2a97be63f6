"""A ranked symbol, and the signals that do not depend on the query."""

from math import log1p
from typing import NamedTuple

from symhive.resolve.reference import Confidence
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

MANY_CALLERS = 100


class Hit(NamedTuple):
    symbol: Symbol
    signals: dict[str, float]
    confidence: Confidence = "low"
    full_name: str = ""  # of a component, or of a route with the prefixes that other files give it

    @property
    def score(self) -> float:
        return sum(self.signals.values())


class Ranking(NamedTuple):
    hits: list[Hit]
    total: int
    notes: tuple[str, ...] = ()


def popularity(view: View, name: str) -> float:
    """From 0 to 1: how many files call or extend the name, for each file that defines it."""
    users = (len(view.calling[name]) + len(view.extending[name])) / max(len(view.defining[name]), 1)
    return min(log1p(users) / log1p(MANY_CALLERS), 1)
