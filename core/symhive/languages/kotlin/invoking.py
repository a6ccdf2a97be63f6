"""`loadFeed(1)` calls the `operator fun invoke` of what `loadFeed` holds."""

import re

from msgspec import structs

from symhive.base.text import decode
from symhive.model.facts import Fact
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

INVOKE = "invoke"


def invoked(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if call.settings or not ask.view.defining[INVOKE]:
        return None
    if isinstance(callee, Foreign) and ask.receiver(file, call) is None:
        callee = _constructor_parameter(ask, file, call)
    method = ask.our_member(_object_called(ask, callee), INVOKE, Want.CALL)
    if not isinstance(method, Named):
        return None
    taking = tuple(each for each in method.symbols if ask.may_take(each, method, file, call))
    found = structs.replace(method, symbols=taking, sure=method.sure and len(taking) == 1)
    return following(callee, found) if taking else None


def _constructor_parameter(ask: Questions, file: File, call: Fact) -> Value:
    """One that is no property still reaches the initialisers, and the lambdas in them."""
    scopes = scopes_of(file)
    declared = scopes.declared(syntax_of(file).text(call.span))
    for scope in scopes.at(call.span[0]).outwards():
        if scope in declared or scope.index >= 0:
            bindings = declared[scope].bindings if scope.is_type and scope in declared else []
            return ask.written_type(file, bindings[0].fact.type) if bindings else UNKNOWN
    return UNKNOWN


def _object_called(ask: Questions, callee: Value) -> Value:
    """An interface has no constructor, so it stands for its companion."""
    for each in symbols_of(callee)[:1]:
        if each.kind in VALUE_KINDS:
            return ask.settle(callee)
        if "singleton" in each.definition.tags:
            return Instance(each)
        if each.kind == "interface":
            return callee
    return callee if isinstance(callee, Instance) else UNKNOWN


def holders_of(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """The names under which an `invoke` may be called: its types', and those of what is declared with such a type."""
    if symbol.name != INVOKE or (holder := ask.container_of(symbol)) is None:
        return {}
    found: dict[str, set[str] | None] = {}
    for each in (holder, *ask.descendants(holder)):
        name = each.parent.name if each.parent and "companion" in each.definition.tags else each.name
        found[name] = None
        declared = re.compile(rf"(?<!\w)(\w++)\s*+(?:[:=]|by \w++\s*+[<{{])\s*+(?:\w++[.<])*{re.escape(name)}\b")
        for file in ask.view.naming(name):
            found |= dict.fromkeys(declared.findall(decode(file.content.source)))
    return {name: None for name in found if ask.view.calling[name]}
