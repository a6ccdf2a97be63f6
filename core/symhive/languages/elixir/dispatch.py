"""Which function an Elixir call means: it goes by module, name and number of arguments."""

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Fact, Import, Span
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_KEYWORD = re.compile(rb"""(?:[\w?!]+|"[^"]*"):\s""")
_DELEGATE = re.compile(rb"\bto:\s*([\w.]+)")
_FILTER = re.compile(r"\b(only|except):\s*\[([^\]]*)")
_BRACKET = re.compile(rb"[()]")
_QUOTE = re.compile(rb"\bquote\b.*\Z")
_MODULE_KINDS = ("module", "interface", "class")


def is_private(symbol: Symbol) -> bool:
    return symbol.modifiers[:1] in (["defp"], ["defmacrop"], ["defguardp"], ["defnp"], ["typep"])


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """`__MODULE__`, the alias that a nested `defmodule A.B` makes, and those that a `use` brings."""
    if name == "__MODULE__":
        return Named((module,), indirect=True) if (module := _module_at(file, at)) else None
    if name[0].isupper():
        if (module := _module_at(file, at)) and any(each.name.startswith(f"{name}.") for each in module.children):
            return ask.static_member(module, name, Want.TYPE)
        for holder, each in _directives(ask, file, at):
            if each.alias == name and holder is not file:
                return _module_of(ask, holder, each)
    return None


def special_callee(ask: Questions, file: File, call: Fact) -> Value:
    name = syntax_of(file).text(call.span)
    if not ask.view.defining[name]:
        return Foreign(name)
    arity, receiver = _arity(ask, file, call), _receiver(ask, file, call)
    if receiver is UNKNOWN:  # a module held in a variable, which may lead to a behaviour's callback
        return UNKNOWN
    own = _module_at(file, call.span[0])
    modules = symbols_of(receiver) if receiver else [own] if own else []
    for module in modules:
        if found := _functions(ask, module, name, arity):
            return Named(found, sure=len(modules) == 1)
    if receiver is None and (found := _imported(ask, file, call.span[0], name, arity)):
        return Named(found)
    return Foreign(name, sure=not modules and receiver is not None)  # a macro may define it


def _receiver(ask: Questions, file: File, call: Fact) -> Value | None:
    if "arity" in call.settings:  # a plug or a component, named without a call's syntax
        return None
    if "delegates" not in call.settings:
        return ask.receiver(file, call)
    delegate = file.symbol_at(call.span[0])
    target = delegate and _DELEGATE.search(
        syntax_of(file).code, delegate.definition.name_start, delegate.definition.end
    )
    if not target:
        return UNKNOWN
    return _named_module(ask, file, target[1].decode(), target.start())


def _module_at(file: File, at: int) -> Symbol | None:
    symbol = file.symbol_at(at)
    while symbol and symbol.kind not in _MODULE_KINDS:
        symbol = symbol.parent
    return symbol


def _arity(ask: Questions, file: File, call: Fact) -> int:
    if "arity" in call.settings:
        return int(call.settings["arity"])
    if "captured" in call.settings and call.arguments:
        return int(syntax_of(file).text(call.arguments), 0)
    if "template" in call.settings:  # only the name is captured
        call = structs.replace(call, arguments=_bracketed(syntax_of(file).code, call.span[1]))
    # All trailing keywords are one list. A `do` block is another.
    listed = _listed(ask, file, call)
    keywords = sum(bool(_KEYWORD.match(file.content.source, *span)) for span in listed)
    return len(listed) - keywords + bool(keywords) + ("piped" in call.settings)


def _bracketed(source: bytes, start: int) -> Span:
    depth = 0
    for bracket in _BRACKET.finditer(source, start):
        depth += 1 if bracket[0] == b"(" else -1
        if not depth:
            return start, bracket.end()
    return start, start


def _listed(ask: Questions, file: File, call: Fact) -> list[Span]:
    """The arguments, without the pieces that the commas inside an `fn` or a bitstring would make."""
    spans = ask.arguments(file, call)
    scopes = scopes_of(file)
    return [span for span in spans if scopes.at(span[0] - 1) is scopes.at(spans[0][0] - 1)]


def _functions(ask: Questions, module: Symbol, name: str, arity: int) -> tuple[Symbol, ...]:
    """The module's functions of this name and arity, or else those that a `use` puts into it."""
    own = [each for each in ask.own_members(module, name) if "callback" not in each.definition.tags]
    injected = (
        each
        for used in _used(ask, module)
        for each in used.file.named(name)
        if _is_quoted(ask, used, each.definition.start - 1)
    )
    for candidates in (own, injected):
        if found := tuple(each for each in candidates if _takes(ask, each, arity)):
            return found
    return ()


def _takes(ask: Questions, function: Symbol, arity: int) -> bool:
    if function.kind not in CALLABLE_KINDS:
        return False
    head = syntax_of(function.file).headers[function.definition.name_start]
    parameters = _listed(ask, function.file, structs.replace(head, body=None))
    defaults = sum(b"\\\\" in function.file.content.source[start:end] for start, end in parameters)
    return len(parameters) - defaults <= arity <= len(parameters)


def _used(ask: Questions, module: Symbol) -> list[Symbol]:
    return [each.symbol for each in ask.ancestry(Instance(module)) if isinstance(each, Instance)]


def _imported(ask: Questions, file: File, at: int, name: str, arity: int) -> tuple[Symbol, ...]:
    for holder, each in _directives(ask, file, at):
        statement = syntax_of(holder).text((each.start, each.end))
        if statement.startswith("import") and _admits(statement, name, arity):
            for module in symbols_of(_module_of(ask, holder, each)):
                functions = _functions(ask, module, name, arity)
                if public := tuple(each for each in functions if not is_private(each)):
                    return public
    return ()


def _directives(ask: Questions, file: File, at: int) -> Iterator[tuple[File, Import]]:
    """Each `alias`, `import` and `use` in force at a place, with those that the used modules quote."""
    scopes = scopes_of(file)
    written = [each for each in syntax_of(file).imports if each.end <= at < scopes.at(each.start).end]
    pending = [(file, each) for each in written]
    seen: set[Symbol] = set()
    for holder, each in pending:
        yield holder, each
        if holder.content.source.startswith(b"use", each.start):
            for module in {*symbols_of(_module_of(ask, holder, each))} - seen:
                seen.add(module)
                pending += [(module.file, quoted) for quoted in _quoted_directives(ask, module)]


@remembered(UNKNOWN)
def _named_module(ask: Questions, file: File, path: str, at: int) -> Value:
    return ask.lookup_path(file, path.split("."), at, Want.TYPE)


def _module_of(ask: Questions, file: File, each: Import) -> Value:
    return _named_module(ask, file, each.module, each.start)


@remembered([])
def _quoted_directives(ask: Questions, module: Symbol) -> list[Import]:
    return [each for each in syntax_of(module.file).imports if _is_quoted(ask, module, each.start)]


def _is_quoted(ask: Questions, module: Symbol, at: int) -> bool:
    """In a `quote` of one of the module's macros, or of the `using` block of a test case template."""
    file = module.file
    if _module_at(file, at) != module:
        return False
    if (around := file.symbol_at(at)) and around.parent == module and b"quote" in around.source:
        return True
    starts = (scope.start for scope in scopes_of(file).at(at).outwards())
    return any(_QUOTE.search(syntax_of(file).code, max(start - NEARBY_BYTES, 0), start) for start in starts)


def _admits(statement: str, name: str, arity: int) -> bool:
    """Whether an import's `only:` or `except:` lets this function in."""
    chosen = _FILTER.search(statement)
    if chosen is None:
        return True
    is_listed = (name, str(arity)) in re.findall(r"([\w?!]+):\s*(\d+)", chosen[2])
    return is_listed == (chosen[1] == "only")
