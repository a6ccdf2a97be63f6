"""What `self` is at a place, which in Ruby depends on the method or the block around it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from symhive.model.facts import Fact, Span
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import MAX_REACH
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import UNKNOWN, Instance, Named, Value, doubted
from symhive.snapshot.symbol import File, Symbol

_LENDERS = ("instance_eval", "instance_exec")
_BLOCK_PARAMETER = re.compile(rb"&\w*")


def is_made_by_macro(method: Symbol) -> bool:
    return "made" in method.definition.tags


def selves(ask: Questions, file: File, call: Fact) -> list[Value]:
    """What `self` may be at a call. Outside a method it is the class, but a macro may run its block on an instance."""
    lent = _lent_self(ask, file, call.span[0])
    if isinstance(lent, Instance | Named) and lent.sure:
        return [lent]
    mixins = _mixed_into_blocks(ask, file, call.span[0])
    return [*(doubted(lent).options if lent else ()), *_written_selves(ask, file, call), *mixins]


def _mixed_into_blocks(ask: Questions, file: File, at: int) -> Iterator[Value]:
    """The modules that a block around a place includes or extends, as a spec's `describe` may."""
    scopes = scopes_of(file)
    for base in reversed(syntax_of(file).facts("base")):
        block = scopes.at(base.span[0])
        if block.fact and block.start <= at < block.end:
            mixin = ask.written_type(file, base.span)
            if isinstance(mixin, Instance) and mixin.symbol.kind == "module":
                yield from map(doubted, (mixin, Named((mixin.symbol,))))


def _written_selves(ask: Questions, file: File, call: Fact) -> list[Value]:
    own = ask.this(file, call.span[0])
    if isinstance(own, Instance) and not method_at(file, call.span[0]) and "on" not in call.settings:
        is_in_block = scopes_of(file).at(call.span[0]).index < 0
        return [Named((own.symbol,)), own] if is_in_block else [Named((own.symbol,))]
    return [] if own is UNKNOWN else [own]


def _lent_self(ask: Questions, file: File, at: int) -> Value | None:
    """In `app.instance_eval { run }`, `self` is `app`."""
    if not any(ask.view.calling[name] for name in _LENDERS):
        return None
    for scope in takewhile(lambda each: each.index < 0, scopes_of(file).at(at).outwards()):
        if scope.fact and (lent := _self_in_block(ask, file, scope.fact.span)):
            return lent
    return None


@remembered(None)
def _self_in_block(ask: Questions, file: File, block: Span) -> Value | None:
    call = ask.call_taking(file, block)
    return _lent_by(ask, file, call, MAX_REACH) if call else None


def _lent_by(ask: Questions, file: File, call: Fact, reach: int) -> Value | None:
    """The object on which a call runs its block. A DSL's method passes the block on until one evaluates it."""
    name = syntax_of(file).text(call.span)
    if name in _LENDERS:
        receiver = ask.receiver(file, call) or ask.this(file, call.span[0])
        return receiver if any(isinstance(each, Instance | Named) for each in receiver.options) else None
    if not reach or not (name == "new" or ask.view.defining[name]):
        return None
    for method in ask.run_by(file, call):
        syntax, definition = syntax_of(method.file), method.definition
        block = _BLOCK_PARAMETER.search(syntax.code, definition.name_start, definition.body_start)
        for inner in syntax.within("call", (definition.body_start, definition.end)) if block else ():
            is_passed = block and any(syntax.written(each) == block[0] for each in ask.arguments(method.file, inner))
            if is_passed and (lent := _lent_by(ask, method.file, inner, reach - 1)):
                return doubted(lent)
    return None


def method_at(file: File, at: int) -> Symbol | None:
    symbol = file.symbol_at(at)
    if symbol is None or symbol.kind not in ("method", "function"):
        return None
    return None if is_made_by_macro(symbol) and at < symbol.definition.body_start else symbol
