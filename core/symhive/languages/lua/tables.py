"""Lua's own rules: globals, functions held under other names, and tables that serve as classes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import follows
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Module, Named, Value, Want, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_RECEIVER = re.compile(rb"(?<![\w.:])(self\s*\.\s*)?(\w++)\s*[.:]\s*\Z")
_LIBRARIES = ("coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8")
_INDEX = re.compile(rb"\{[^{}]*?__index\s*=\s*([\w.]+)")


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value:
    """What is not declared `local` is seen from every file."""
    found = [each for each in resolver.view.named(name) if _is_global(resolver, each)]
    if not found:
        return Foreign(name)
    paths = resolver.linkage.nearest_paths(file, found)
    return Named(tuple(each for each in found if each.path in paths), sure=len(paths) == 1)


def _is_global(resolver: Resolver, symbol: Symbol) -> bool:
    if "escapes" not in symbol.definition.tags or symbol.definition.owner:
        return False
    declared = resolver.scopes_of(symbol.file).declared(symbol.name).values()
    is_local = any(binding.fact.form in ("local", "parameter") for each in declared for binding in each.bindings)
    return not is_local and all(
        "escapes" in each.definition.tags for each in symbol.file.named(symbol.name) if each.kind != "method"
    )


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """Follows `M.name = name` and `local name = other.name` to the function."""
    found = _by_receiver(resolver, file, call) or resolver.expressions.denoted(file, call.span, Want.CALL)
    if found is UNKNOWN and resolver.calls.receiver(file, call) is None:
        return _declared_ahead(resolver, file, call)
    name = resolver.syntax_of(file).text(call.span)
    if found is UNKNOWN and name.isalpha() and name.islower() and follows(resolver.syntax_of(file), call.span[0], b"."):
        return Foreign(name, sure=False)  # any table may hold a plain word, and most modules are named `M`
    if any(each.kind in VALUE_KINDS for each in symbols_of(found)):
        held = resolver.variables.settle(found)
        if any(each.kind in CALLABLE_KINDS for each in symbols_of(held)):
            return held
    return None if isinstance(found, Module) else found


def _declared_ahead(resolver: Resolver, file: File, call: Fact) -> Value:
    """`local name`, and later `function name()` in the same block."""
    scopes = resolver.scopes_of(file)
    declared = scopes.declared(resolver.syntax_of(file).text(call.span))
    nearest = next((declared[each] for each in scopes.at(call.span[0]).outwards() if each in declared), None)
    named = (Symbol(file, index) for index in (nearest.definitions if nearest else ()))
    functions = tuple(each for each in named if "escapes" in each.definition.tags and each.kind == "function")
    return Named(functions) if functions else UNKNOWN


def _by_receiver(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A call on a standard library, a field of `self`, or a table that the function around it fills."""
    syntax, at = resolver.syntax_of(file), call.span[0]
    receiver = _RECEIVER.search(syntax.code, max(at - NEARBY_BYTES, 0), at)
    if receiver is None or (
        follows(syntax, receiver.start(), b".", b":") and not follows(syntax, receiver.start(), b"..")
    ):
        return None
    name, table = syntax.text(call.span), syntax.text(receiver.span(2))
    if (
        table in _LIBRARIES
        and not receiver[1]
        and not isinstance(resolver.calls.receiver(file, call), Instance | Module)
    ):
        return Foreign(name)  # even where a program patches it, or keeps it in a local
    if receiver[1]:
        stored = [each.value for each in syntax.facts("stored") if syntax.text(each.span) == table]
        held = either(resolver.expressions.held(file, span) for span in stored if span)
        return None if held is UNKNOWN else resolver.members.find(held, name, Want.CALL)
    methods = tuple(
        each
        for each in file.named(name)
        if each.definition.owner == table
        and each.parent
        and each.parent.definition.start <= at < each.parent.definition.end
    )
    return Named(methods[-1:]) if methods else None


def special_spellings(resolver: Resolver, symbol: Symbol) -> dict[str, set[str] | None]:
    """The names that its own file gives it, as in `M.other = name`."""
    syntax = resolver.syntax_of(symbol.file)
    return {
        syntax.text(each.name): None
        for each in syntax.facts("definition")
        if each.name and each.value and syntax.source.endswith(symbol.name.encode(), *each.value)
    }


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    name = resolver.syntax_of(file).text(call.span)
    if name == "require":
        return _required(resolver, file, call)
    if name == "setmetatable" and len(arguments := resolver.calls.arguments(file, call)) == 2:
        return _with_metatable(resolver, file, *arguments)
    callee = resolver.calls.callee(file, call)
    table = _table(resolver, resolver.calls.receiver(file, call)) if name == "new" else None
    if isinstance(table, Instance):  # an inherited `new` makes the heir
        made = resolver.calls.invoke(callee, file, call)
        is_other = isinstance(made, Instance) and made not in resolver.hierarchy.ancestry(table)
        return made if is_other else table
    if name[0].isupper() and any(each.kind in VALUE_KINDS for each in symbols_of(callee)):
        return _table(resolver, resolver.variables.settle(callee))  # `Point(1, 2)`, through `__call`
    return None


def _with_metatable(resolver: Resolver, file: File, table: Span, metatable: Span) -> Value:
    if isinstance(own := resolver.expressions.held(file, table), Instance):
        return own
    index = _INDEX.match(resolver.syntax_of(file).code, *metatable)
    return _table(resolver, resolver.expressions.held(file, index.span(1) if index else metatable))


def _table(resolver: Resolver, value: Value | None) -> Value:
    """The table that a value is, or that a module returns."""
    if isinstance(value, Module):
        value = resolver.variables.settle(resolver.modules.in_module(value, "default", Want.VALUE) or UNKNOWN)
    return value if isinstance(value, Instance) else UNKNOWN


def _required(resolver: Resolver, file: File, call: Fact) -> Value:
    for each in resolver.modules.imports_in(file):
        if call.arguments and call.arguments[0] <= each.end and call.span[0] >= each.start:
            paths = resolver.modules.located(file, each)
            return resolver.modules.at(paths) if paths else Foreign(each.module, module=each.module)
    return UNKNOWN
