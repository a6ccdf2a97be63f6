"""How likely a symbol is to be what somebody is looking for, whatever they asked."""

import re

from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_generated, is_test
from symhive.snapshot.symbol import Symbol

# How far each kind stands below a function or a type.
_KIND_COST = {"constant": 0.2, "module": 0.3, "variable": 0.4, "field": 0.6, "heading": 0.9, "key": 1.0}
_ECHO_COST = 0.5  # of a prototype or a constructor, which only repeat the name of a function or a class
_PACKAGE = re.compile(r"/(?:com|org)/")  # below it, `example` or `samples` is only a part of a package's name
_EXAMPLE = re.compile(r"(?:^|/)_?(?:examples?|samples?|demos?|bench\w*|docs?|scripts?)/")


def is_secondary(symbol: Symbol) -> bool:
    """Whether it is a test, or generated code."""
    known, key = symbol.file.content.derived(_no_verdicts), (symbol.path, symbol.index)
    if key not in known:
        known[key] = is_test(symbol) or is_generated(symbol.file)
    return known[key]


def _no_verdicts(content: Content) -> dict[tuple[str, int], bool]:
    return {}


def is_example(path: str) -> bool:
    return _EXAMPLE.search(_PACKAGE.split(path, maxsplit=1)[0] + "/") is not None


def kind_cost(symbol: Symbol) -> float:
    """From 0 for what people mostly look for, to 1."""
    definition = symbol.definition
    is_echo = "declaration" in definition.tags or "constructor" in definition.tags
    return _KIND_COST.get(definition.kind, _ECHO_COST * is_echo)
