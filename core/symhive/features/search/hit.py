"""A ranked symbol, and the signals that do not depend on the query."""

import re
from math import log1p
from typing import NamedTuple

from symhive.resolve.reference import Confidence
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_generated, is_test
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

# How far each kind stands below a function or a type.
_KIND_COST = {"constant": 0.2, "module": 0.3, "variable": 0.4, "field": 0.6, "heading": 0.9, "key": 1.0}
_ECHO_COST = 0.5  # of a prototype or a constructor, which repeat a better answer's name
MANY_CALLERS = 100
# `com/example` is only a package's name.
_EXAMPLE = re.compile(r"(?:^|(?<!/com)(?<!/org)/)_?(?:examples?|samples?|demos?|bench\w*|docs?|scripts?)/")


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


def is_secondary(symbol: Symbol) -> bool:
    """A test, or generated code."""
    known, key = symbol.file.content.derived(_no_verdicts), (symbol.path, symbol.index)
    if key not in known:
        known[key] = is_test(symbol) or is_generated(symbol.file)
    return known[key]


def _no_verdicts(content: Content) -> dict[tuple[str, int], bool]:
    return {}


def is_example(path: str) -> bool:
    return _EXAMPLE.search(path) is not None


def kind_cost(symbol: Symbol) -> float:
    """From 0 for what people mostly look for, to 1."""
    definition = symbol.definition
    is_echo = "declaration" in definition.tags or "constructor" in definition.tags
    return _KIND_COST.get(definition.kind, _ECHO_COST * is_echo)


def popularity(view: View, name: str) -> float:
    """From 0 to 1, by the files that call or extend the name, shared among those that define it."""
    users = (len(view.calling[name]) + len(view.extending[name])) / max(len(view.defining[name]), 1)
    return min(log1p(users) / log1p(MANY_CALLERS), 1)
