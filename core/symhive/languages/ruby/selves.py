"""What `self` is at a place, which in Ruby depends on the method or the block around it."""

from itertools import takewhile

from symhive.model.facts import Fact
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Instance, Named, Value
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

_LEND_SELF = (b"instance_eval", b"instance_exec")


def is_made_by_macro(method: Symbol) -> bool:
    return "made" in method.definition.tags


def selves(ask: Questions, file: File, call: Fact) -> list[Value]:
    """What `self` may be at a call. Outside a method it is the class, but a macro may run its block on an instance."""
    if (lent := _lent_self(ask, file, call.span[0])) is not None:
        return [lent]
    own = ask.this(file, call.span[0])
    if isinstance(own, Instance) and not method_at(file, call.span[0]) and "on" not in call.settings:
        is_in_block = scopes_of(file).at(call.span[0]).index < 0
        return [Named((own.symbol,)), own] if is_in_block else [Named((own.symbol,))]
    return [] if own is UNKNOWN else [own]


def _lent_self(ask: Questions, file: File, at: int) -> Value | None:
    """In `app.instance_eval { run }`, `self` is `app`."""
    if not file.content.derived(_lends_self):
        return None
    for scope in takewhile(lambda each: each.index < 0, scopes_of(file).at(at).outwards()):
        call = ask.call_taking(file, scope.fact.span) if scope.fact else None
        if call and syntax_of(file).written(call.span) in _LEND_SELF:
            receiver = ask.receiver(file, call)
            return receiver if isinstance(receiver, Instance | Named) else None
    return None


def _lends_self(content: Content) -> bool:
    return any(name in content.source for name in _LEND_SELF)


def method_at(file: File, at: int) -> Symbol | None:
    symbol = file.symbol_at(at)
    if symbol is None or symbol.kind not in ("method", "function"):
        return None
    return None if is_made_by_macro(symbol) and at < symbol.definition.body_start else symbol
