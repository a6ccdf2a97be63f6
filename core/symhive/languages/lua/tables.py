"""Lua's own rules: globals, functions held under other names, and tables that serve as classes."""

import re

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import follows
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Module, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

_RECEIVER = re.compile(rb"(?<![\w.:])(self\s*\.\s*)?(\w++)\s*[.:]\s*\Z")
LIBRARIES = ("coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8")
_INDEX = re.compile(rb"\{[^{}]*?__index\s*=\s*([\w.]+)")


def special_name(ask: Questions, file: File, name: str, at: int) -> Value:
    """What is not declared `local` is seen from every file."""
    found = [each for each in ask.view.named(name) if _is_global(each)]
    if not found:
        return Foreign(name)
    paths = ask.nearest_paths(file, found)
    return Named(tuple(each for each in found if each.path in paths), sure=len(paths) == 1)


def _is_global(symbol: Symbol) -> bool:
    if "escapes" not in symbol.definition.tags or symbol.definition.owner:
        return False
    declared = scopes_of(symbol.file).declared(symbol.name).values()
    is_local = any(binding.fact.form in ("local", "parameter") for each in declared for binding in each.bindings)
    return not is_local and all(
        "escapes" in each.definition.tags for each in symbol.file.named(symbol.name) if each.kind != "method"
    )


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    """Follows `M.name = name` and `local name = other.name` to the function."""
    found = _by_receiver(ask, file, call) or ask.denoted(file, call.span, Want.CALL)
    if found is UNKNOWN and ask.receiver(file, call) is None:
        return _declared_ahead(file, call)
    name = syntax_of(file).text(call.span)
    if found is UNKNOWN and name.isalpha() and name.islower() and follows(syntax_of(file), call.span[0], b"."):
        return Foreign(name, sure=False)  # any table may hold a plain word, and most modules are named `M`
    if any(each.kind in VALUE_KINDS for each in symbols_of(found)):
        held = ask.settle(found)
        if any(each.kind in CALLABLE_KINDS for each in symbols_of(held)):
            return held
    return None if isinstance(found, Module) else found


def _declared_ahead(file: File, call: Fact) -> Value:
    """`local name`, and later `function name()` in the same block."""
    scopes = scopes_of(file)
    declared = scopes.declared(syntax_of(file).text(call.span))
    nearest = next((declared[each] for each in scopes.at(call.span[0]).outwards() if each in declared), None)
    named = (Symbol(file, index) for index in (nearest.definitions if nearest else ()))
    functions = tuple(each for each in named if "escapes" in each.definition.tags and each.kind == "function")
    return Named(functions) if functions else UNKNOWN


def _by_receiver(ask: Questions, file: File, call: Fact) -> Value | None:
    """A call on a standard library, a field of `self`, or a table that the function around it fills."""
    syntax, at = syntax_of(file), call.span[0]
    receiver = _RECEIVER.search(syntax.code, max(at - NEARBY_BYTES, 0), at)
    if receiver is None or (
        follows(syntax, receiver.start(), b".", b":") and not follows(syntax, receiver.start(), b"..")
    ):
        return None
    name, table = syntax.text(call.span), syntax.text(receiver.span(2))
    if table in LIBRARIES and not receiver[1] and not isinstance(ask.receiver(file, call), Instance | Module):
        return Foreign(name)  # even where a program patches it, or keeps it in a local
    if receiver[1]:
        stored = [each.value for each in syntax.facts("stored") if syntax.text(each.span) == table]
        held = either(ask.held(file, span) for span in stored if span)
        return None if held is UNKNOWN else ask.member(held, name, Want.CALL)
    methods = tuple(
        each
        for each in file.named(name)
        if each.definition.owner == table
        and each.parent
        and each.parent.definition.start <= at < each.parent.definition.end
    )
    return Named(methods[-1:]) if methods else None


def special_spellings(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """The names that its own file gives it, as in `M.other = name`."""
    syntax = syntax_of(symbol.file)
    return {
        syntax.text(each.name): None
        for each in syntax.facts("definition")
        if each.name and each.value and syntax.source.endswith(symbol.name.encode(), *each.value)
    }


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if name == "require":
        return _required(ask, file, call)
    if name == "setmetatable" and len(arguments := ask.arguments(file, call)) == 2:
        return _with_metatable(ask, file, *arguments)
    callee = ask.callee(file, call)
    table = _table(ask, ask.receiver(file, call)) if name == "new" else None
    if isinstance(table, Instance):  # an inherited `new` makes the heir
        made = ask.invoke(callee, file, call)
        is_other = isinstance(made, Instance) and made not in ask.ancestry(table)
        # Unless its metatable is this table's, what it makes may only look like the table.
        tie = re.compile(rb"setmetatable\s*\(.*(?:self|%b)" % re.escape(table.symbol.name.encode()))
        is_tied = made == table or any(tie.search(each.source) for each in symbols_of(callee))
        return made if is_other else table if is_tied else doubted(table)
    if name[0].isupper() and any(each.kind in VALUE_KINDS for each in symbols_of(callee)):
        return _table(ask, ask.settle(callee))  # `Point(1, 2)`, through `__call`
    return None


def _with_metatable(ask: Questions, file: File, table: Span, metatable: Span) -> Value:
    if isinstance(own := ask.held(file, table), Instance):
        return own
    index = _INDEX.match(syntax_of(file).code, *metatable)
    return _table(ask, ask.held(file, index.span(1) if index else metatable))


def _table(ask: Questions, value: Value | None) -> Value:
    """The table that a value is, or that a module returns."""
    if isinstance(value, Module):
        value = ask.settle(ask.in_module(value, "default", Want.VALUE) or UNKNOWN)
    return value if isinstance(value, Instance) else UNKNOWN


def _required(ask: Questions, file: File, call: Fact) -> Value:
    for each in syntax_of(file).imports:
        if call.arguments and call.arguments[0] <= each.end and call.span[0] >= each.start:
            paths = ask.located(file, each)
            return ask.module_at(paths) if paths else Foreign(each.module, module=each.module)
    return UNKNOWN
