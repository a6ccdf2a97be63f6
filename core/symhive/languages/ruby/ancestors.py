"""Where Ruby looks for a method. A class and its instances have separate ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.languages.ruby.syntax import RUBY
from symhive.resolve.files import syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Instance, Named, Value
from symhive.snapshot.symbol import Symbol

_MIXING = re.compile(rb"\b(include|prepend|extend)\b[\s(]*(?:[\w:]+\s*,\s*)*\Z")
_SUPERCLASS = b"<"
_LOADABLE = (*RUBY.recognition.extensions, *RUBY.recognition.filenames)


class Side(NamedTuple):
    """The instance methods of a class or module, or its singleton methods."""

    holder: Symbol
    is_static: bool = False


def first_defined(ask: Questions, order: Iterable[Side], name: str) -> tuple[Symbol, ...]:
    """A name that ends in `=` is also what an `attr_accessor` defines."""
    for holder, is_static in order:
        named = ask.own_members(holder, name)
        if name.endswith("=") and not named:
            readers = ask.own_members(holder, name[:-1])
            named = tuple(each for each in readers if "accessor" in each.definition.tags)
        methods = (each for each in named if each.kind in ("method", "function") and _is_loaded_with(each, holder))
        if found := tuple(each for each in methods if ("static" in each.definition.tags) == is_static):
            return found
    return ()


def _is_loaded_with(method: Symbol, holder: Symbol) -> bool:
    """Nothing requires a script that only its shebang marks as Ruby, so what it adds to a class stays with it."""
    return method.file is holder.file or method.path.endswith(_LOADABLE)


def lookup_order(ask: Questions, holder: Symbol, is_static: bool = False) -> list[Side]:
    return _order_from(ask, Side(ask.principal(holder), is_static))


@remembered([])
def _order_from(ask: Questions, side: Side) -> list[Side]:
    order: dict[Side, None] = {}
    seen: set[Side] = set()
    pending = [side]
    while pending:
        if (each := pending.pop()) in seen:
            order[each] = None
        else:
            seen.add(each)
            pending += reversed(list(_around(ask, each)))
    return list(order)


def _around(ask: Questions, side: Side) -> Iterator[Side]:
    """The side itself among what it takes methods from directly, nearest first."""
    holder, bases = side.holder, defaultdict(list, _bases(ask, side.holder))
    if not side.is_static:
        yield from map(Side, (*bases[b"prepend"], holder, *bases[b"include"], *bases[_SUPERCLASS]))
        return
    yield side
    yield from map(Side, bases[b"extend"])
    for mixin in bases[b"include"]:  # by custom, a concern extends its host with these
        yield from map(Side, ask.own_members(mixin, "ClassMethods"))
    if holder.kind == "module" and (b"module_function" in holder.source or b"extend self" in holder.source):
        yield Side(holder)
    yield from (Side(each, True) for each in (*bases[b"include"], *bases[_SUPERCLASS]))


@remembered({})
def _bases(ask: Questions, holder: Symbol) -> dict[bytes, list[Symbol]]:
    """By the word that brings them in, the last one first."""
    found: dict[bytes, list[Symbol]] = defaultdict(list)
    for file, fact, at in ask.written_bases(holder):
        if isinstance(base := ask.written_type(file, fact.span, at), Instance):
            mixing = _MIXING.search(syntax_of(file).code, max(fact.span[0] - NEARBY_BYTES, 0), fact.span[0])
            word = mixing[1] if mixing and base.symbol.kind == "module" else _SUPERCLASS
            found[b"extend" if "singleton" in fact.settings else word].insert(0, base.symbol)
    return found


def method_of(ask: Questions, receiver: Value, name: str) -> Named | None:
    if isinstance(receiver, Instance):
        order = lookup_order(ask, receiver.symbol)
    elif isinstance(receiver, Named):
        order = lookup_order(ask, receiver.symbols[0], is_static=True)
    else:
        return None
    found = first_defined(ask, order, name)
    return Named(found, receiver, sure=receiver.sure) if found else None
