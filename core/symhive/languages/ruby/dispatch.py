"""Ruby's method lookup: a class and its instances have separate methods, and mixins precede superclasses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from symhive.graph.memory import remembered
from symhive.graph.values import UNKNOWN, Foreign, Instance, Named, Value, Want, either, symbols_of
from symhive.languages.ruby.library import FINDERS, LIBRARY
from symhive.parsing.facts import Fact
from symhive.view.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_MIXING = re.compile(rb"\b(include|prepend|extend)\b[\w:,\s(]*\Z")
_GIVE_RECEIVER = ("dup", "clone", "freeze", "tap", "itself", "reload")


class Side(NamedTuple):
    """The instance methods of a class or module, or its singleton methods."""

    holder: Symbol
    is_static: bool


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name, at = resolver.syntax_of(file).text(call.span), call.span[0]
    if "construct" in call.settings:
        return None
    if name == "super":
        return _overridden(resolver, file, at)
    if _is_local(resolver, file, call, name):
        return Foreign(name)
    receiver = resolver.calls.receiver(file, call)
    if call.settings.get("on") == "elements":
        receiver = resolver.libraries.fill("E", receiver or UNKNOWN, file)
    if receiver is None or file.content.source.endswith(b"self.", 0, at):
        return _sent_to_self(resolver, file, call, name)
    return either(_sent_to(resolver, each, file, call, name) for each in receiver.options)


def _is_local(resolver: Resolver, file: File, call: Fact, name: str) -> bool:
    if "alone" not in call.settings:
        return False
    scopes, at = resolver.scopes_of(file), call.span[0]
    declared = scopes.declared(name)
    for scope in scopes.at(at).outwards():
        bindings = declared[scope].bindings if scope in declared else []
        if any(each.at < at and each.fact.form != "definition" for each in bindings):
            return True
        if scope.index >= 0:  # only blocks see the locals around them
            break
    return False


def _sent_to(resolver: Resolver, receiver: Value, file: File, call: Fact, name: str) -> Value:
    if isinstance(receiver, Instance):
        side = Side(receiver.symbol, False)
    elif isinstance(receiver, Named):
        side = Side(receiver.symbols[0], True)
    else:
        return resolver.members.find(receiver, name, Want.CALL)
    if found := _first(resolver, _lookup_order(resolver, side), name, "assigns" in call.settings):
        return Named(found, receiver, sure=not isinstance(receiver, Named) or receiver.sure)
    if name == "new" and side.is_static:
        # In `Ticket.new` the constant is the call.
        is_counted = file.content.source.endswith(f"{side.holder.name}.".encode(), 0, call.span[0])
        return Foreign(name) if is_counted else Named((side.holder,), indirect=True)
    return Foreign(name, sure=False)


def _sent_to_self(resolver: Resolver, file: File, call: Fact, name: str) -> Value:
    selves = _selves(resolver, file, call)
    for own in selves:
        if isinstance(found := _sent_to(resolver, own, file, call, name), Named):
            return found
    functions = [each for each in resolver.view.named(name) if _is_global(resolver, file, each)]
    if functions:
        paths = resolver.linkage.nearest_paths(file, functions)
        nearest = tuple(each for each in functions if each.path in paths)
        return Named(nearest, sure=len(nearest) == 1 and paths[0] in resolver.linkage.included(file.path))
    if name not in LIBRARY.common_methods and selves and isinstance(own := selves[0], Instance):
        # A template method, or one that a mixin expects of its host.
        heirs = resolver.hierarchy.descendants(own.symbol) if resolver.view.defining[name] else []
        if below := _all(resolver, heirs, name):
            return Named(below, sure=False)
    return Foreign(name, sure=False)


def _selves(resolver: Resolver, file: File, call: Fact) -> list[Value]:
    """Outside a method `self` is the class, but a macro may run its block on an instance."""
    own = resolver.names.own(file, call.span[0])
    if isinstance(own, Instance) and not _method_at(file, call.span[0]) and "on" not in call.settings:
        return [Named((own.symbol,)), own]
    return [] if own is UNKNOWN else [own]


def _is_global(resolver: Resolver, file: File, function: Symbol) -> bool:
    """A `def` outside any class. One in a block, such as a spec's helper, stays in its file."""
    if function.kind != "function" or function.parent or function.file.content.language != "ruby":
        return False
    if function.file is file:
        return True
    start = function.definition.start
    is_outermost = function.file.content.source[start - 1 : start] not in (b" ", b"\t")
    return is_outermost and ("_" in function.name or function.path in resolver.linkage.included(file.path))


def _method_at(file: File, at: int) -> Symbol | None:
    symbol = file.symbol_at(at)
    is_in_method = (
        symbol and symbol.kind in ("method", "function") and "accessor" not in symbol.definition.tags
    )
    return symbol if is_in_method else None


def _overridden(resolver: Resolver, file: File, at: int) -> Value:
    method = _method_at(file, at)
    if method is None or method.parent is None:
        return Foreign("super")
    side = Side(method.parent, "static" in method.definition.tags)
    order = _lookup_order(resolver, side)
    found = _first(resolver, order[order.index(side) + 1 :] if order else [], method.name, False)
    return Named(found, indirect=True) if found else Foreign("super")


def _first(resolver: Resolver, order: Iterable[Side], name: str, assigns: bool) -> tuple[Symbol, ...]:
    for holder, is_static in order:
        named = resolver.members.own(holder, name)
        if assigns:
            accessors = (each for each in named if "accessor" in each.definition.tags)
            named = resolver.members.own(holder, f"{name}=") or tuple(accessors)
        methods = (each for each in named if each.kind in ("method", "function"))
        if found := tuple(each for each in methods if ("static" in each.definition.tags) == is_static):
            return found
    return ()


def _all(resolver: Resolver, classes: list[Symbol], name: str) -> tuple[Symbol, ...]:
    orders = (_lookup_order(resolver, Side(each, False)) for each in classes)
    return tuple(dict.fromkeys(each for order in orders for each in _first(resolver, order, name, False)))


@remembered([])
def _lookup_order(resolver: Resolver, side: Side) -> list[Side]:
    order: list[Side] = []
    seen: set[Side] = set()
    pending = [side]
    while pending:
        if (each := pending.pop()) not in seen:
            seen.add(each)
            pending += reversed(list(_around(resolver, each)))
        elif each not in order:
            order.append(each)
    return order


def _around(resolver: Resolver, side: Side) -> Iterator[Side]:
    """The side itself among what it takes methods from directly, nearest first."""
    bases: dict[bytes, list[Symbol]] = {b"prepend": [], b"include": [], b"extend": [], b"<": []}
    for file, fact, at in resolver.hierarchy.base_facts(side.holder):
        if isinstance(base := resolver.types.written(file, fact.span, (), at), Instance):
            mixing = _MIXING.search(file.content.source, max(fact.span[0] - 200, 0), fact.span[0])
            bases[mixing[1] if mixing and base.symbol.kind == "module" else b"<"].insert(0, base.symbol)
    if not side.is_static:
        above = (*bases[b"prepend"], side.holder, *bases[b"include"], *bases[b"<"])
        yield from (Side(each, False) for each in above)
        return
    yield side
    # A concern gives its host `ClassMethods`, and a module can call its own through `module_function`.
    concerns = [each for mixin in bases[b"include"] for each in resolver.members.own(mixin, "ClassMethods")]
    itself = [side.holder] if side.holder.kind == "module" and _serves_itself(side.holder) else []
    yield from (Side(each, False) for each in (*bases[b"extend"], *concerns, *itself))
    yield from (Side(each, True) for each in (*bases[b"include"], *bases[b"<"]))


def _serves_itself(module: Symbol) -> bool:
    return b"module_function" in module.source or b"extend self" in module.source


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name = resolver.syntax_of(file).text(call.span)
    if _is_local(resolver, file, call, name):
        return resolver.names.lookup(file, name, call.span[0], Want.VALUE)
    callee = resolver.calls.callee(file, call)
    if "construct" in call.settings:
        return callee
    if name != "new" and (methods := symbols_of(callee)):
        if "accessor" in methods[0].definition.tags and methods[0].parent:
            return resolver.members.ours(Instance(methods[0].parent), f"@{name}", Want.VALUE) or UNKNOWN
        return resolver.calls.invoke(callee, file, call)
    receiver = resolver.calls.receiver(file, call) or either(_selves(resolver, file, call)[:1])
    return _builtin_result(receiver, name)


def _builtin_result(receiver: Value, name: str) -> Value | None:
    """What a method that we do not define gives."""
    if isinstance(receiver, Named):
        return Instance(receiver.symbols[0]) if name == "new" or name in FINDERS else UNKNOWN
    if isinstance(receiver, Instance):
        return (
            Named((receiver.symbol,)) if name == "class" else receiver if name in _GIVE_RECEIVER else UNKNOWN
        )
    if isinstance(receiver, Foreign):
        return receiver if name == "new" else None
    return UNKNOWN


def special_spellings(resolver: Resolver, symbol: Symbol) -> dict[str, set[str] | None]:
    """`super` calls the method of the same name, and `a.b = 1` calls `b=`."""
    if symbol.kind != "method":
        return {}
    return {symbol.name.removesuffix("="): None, "super": set(resolver.view.defining[symbol.name])}
