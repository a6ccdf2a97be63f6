"""Which function an Elixir call means: it goes by module, name and number of arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import structs

from symhive.graph.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.parsing.facts import Fact, Import, Span
from symhive.parsing.shard import CALLABLE_KINDS
from symhive.view.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_KEYWORD = re.compile(rb"""(?:[\w?!]+|"[^"]*"):\s""")
_DELEGATE = re.compile(rb"\bto:\s*([\w.]+)")
_FILTER = re.compile(r"\b(only|except):\s*\[([^\]]*)")
_MODULE_KINDS = ("module", "interface", "class")


def is_private(symbol: Symbol) -> bool:
    return symbol.modifiers[:1] in (["defp"], ["defmacrop"], ["defguardp"], ["defnp"], ["typep"])


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    module = _module_at(file, at) if name == "__MODULE__" else None
    return Named((module,), indirect=True) if module else None


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value:
    name = resolver.syntax_of(file).text(call.span)
    if not resolver.view.defining[name]:
        return Foreign(name)
    arity, receiver = _arity(resolver, file, call), _receiver(resolver, file, call)
    if receiver is UNKNOWN:  # a module held in a variable
        return Foreign(name, sure=False)
    own = _module_at(file, call.span[0])
    modules = symbols_of(receiver) if receiver else [own] if own else []
    for module in modules:
        if found := _functions(resolver, module, name, arity):
            return Named(found, sure=len(modules) == 1)
    if receiver is None:
        for module, statement in _imported(resolver, file, call.span[0]):
            found = tuple(each for each in _functions(resolver, module, name, arity) if not is_private(each))
            if found and _admits(statement, name, arity):
                return Named(found)
    return Foreign(name, sure=receiver is not None)


def _receiver(resolver: Resolver, file: File, call: Fact) -> Value | None:
    if "delegates" not in call.settings:
        return resolver.calls.receiver(file, call)
    delegate = file.symbol_at(call.span[0])
    target = delegate and _DELEGATE.search(file.content.source, delegate.definition.name_start)
    if not target:
        return UNKNOWN
    return resolver.names.path(file, target[1].decode().split("."), target.start(), Want.TYPE)


def _module_at(file: File, at: int) -> Symbol | None:
    symbol = file.symbol_at(at)
    while symbol and symbol.kind not in _MODULE_KINDS:
        symbol = symbol.parent
    return symbol


def _arity(resolver: Resolver, file: File, call: Fact) -> int:
    if "captured" in call.settings and call.arguments:
        return int(resolver.syntax_of(file).text(call.arguments), 0)
    # All trailing keywords are one list. A `do` block is another.
    listed = _listed(resolver, file, call)
    keywords = sum(bool(_KEYWORD.match(file.content.source, *span)) for span in listed)
    return len(listed) - keywords + bool(keywords) + ("piped" in call.settings)


def _listed(resolver: Resolver, file: File, call: Fact) -> list[Span]:
    """The arguments, without the pieces that the commas inside an `fn` or a bitstring would make."""
    spans = resolver.calls.arguments(file, call)
    scopes = resolver.scopes_of(file)
    return [span for span in spans if scopes.at(span[0] - 1) is scopes.at(spans[0][0] - 1)]


def _functions(resolver: Resolver, module: Symbol, name: str, arity: int) -> tuple[Symbol, ...]:
    """Those that the module defines, or else that the modules it uses put into it."""
    own = [each for each in resolver.members.own(module, name) if "callback" not in each.definition.tags]
    injected = (
        each
        for used in _used(resolver, module)
        for each in used.file.named(name)
        if each.parent and each.parent.parent == used
    )
    for candidates in (own, injected):
        if found := tuple(each for each in candidates if _takes(resolver, each, arity)):
            return found
    return ()


def _takes(resolver: Resolver, function: Symbol, arity: int) -> bool:
    if function.kind not in CALLABLE_KINDS:
        return False
    head = resolver.syntax_of(function.file).headers[function.definition.name_start]
    parameters = _listed(resolver, function.file, structs.replace(head, body=None))
    defaults = sum(b"\\\\" in function.file.content.source[start:end] for start, end in parameters)
    return len(parameters) - defaults <= arity <= len(parameters)


def _used(resolver: Resolver, module: Symbol) -> list[Symbol]:
    return [
        each.symbol for each in resolver.hierarchy.ancestry(Instance(module)) if isinstance(each, Instance)
    ]


def _imported(resolver: Resolver, file: File, at: int) -> Iterator[tuple[Symbol, str]]:
    """Each imported module, with the statement. `use` brings the imports that it quotes."""
    pending = [
        (file, each) for each in resolver.modules.imports_in(file) if _reaches(resolver, file, each, at)
    ]
    seen: set[Symbol] = set()
    for holder, each in pending:
        statement = resolver.syntax_of(holder).text((each.start, each.end))
        for module in symbols_of(resolver.names.path(holder, each.module.split("."), each.start, Want.TYPE)):
            if statement.startswith("import"):
                yield module, statement
            elif statement.startswith("use") and module not in seen:
                seen.add(module)
                pending += [(module.file, each) for each in _quoted_imports(resolver, module)]


def _reaches(resolver: Resolver, file: File, each: Import, at: int) -> bool:
    return each.end <= at and at < resolver.scopes_of(file).at(each.start).end


def _quoted_imports(resolver: Resolver, module: Symbol) -> Iterator[Import]:
    for each in resolver.modules.imports_in(module.file):
        function = module.file.symbol_at(each.start)
        if function and function.parent == module and b"quote" in function.source:
            yield each


def _admits(statement: str, name: str, arity: int) -> bool:
    """By `only:` and `except:`."""
    chosen = _FILTER.search(statement)
    if chosen is None:
        return True
    is_listed = (name, str(arity)) in re.findall(r"([\w?!]+):\s*(\d+)", chosen[2])
    return is_listed == (chosen[1] == "only")
