"""What a name means to a resolver, whether it is written in a file or typed by an agent."""

import re
from collections.abc import Sequence

from symhive.libraries.names import OutsideName
from symhive.libraries.wide import WideResolver
from symhive.model.facts import Span
from symhive.model.parsed.reading import receiver_end
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.resolve.files import is_readable, language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import UNKNOWN, Module, Named, Value, Want, doubted, symbols_of
from symhive.snapshot.symbol import File


def meaning_at(resolver: Resolver, file: File, span: Span) -> Value:
    """Unlike the binder, this guesses nothing from a name alone."""
    try:
        return _meaning_at(resolver, file, span)
    except RecursionError:  # a library's types may nest deeper than the resolver's own limit allows for
        return UNKNOWN


def _meaning_at(resolver: Resolver, file: File, span: Span) -> Value:
    syntax = syntax_of(file)
    if (call := syntax.calls.get(span[0])) is not None and call.span == span:
        called = resolver.calls.callee(file, call)
        if "macro" not in call.settings or symbols_of(called):  # a library's macro comes through an import too
            return called
    for index, each in enumerate(syntax.imports):
        if span[0] in (each.name_start, each.alias_start):
            return resolver.modules.imported(file, index, Want.VALUE)
    return resolver.expressions.denoted(file, span, Want.TYPE if syntax.types.covering(span[0]) else Want.VALUE)


def guessed_callee(wide: WideResolver, file: File, span: Span) -> Value:
    """In untyped code, a library's object may arrive through a parameter."""
    is_guessed = span[0] in syntax_of(file).calls and not language_in(file).typing.is_typed
    return doubted(meaning_at(wide.guesser, file, span)) if is_guessed else UNKNOWN


def declaring_variable(wide: WideResolver, file: File, span: Span) -> Value | None:
    """A member of a type that is written in place is no symbol, so the variable of that type stands for it."""
    syntax = syntax_of(file)
    end = receiver_end(syntax, span[0])
    receiver = UNKNOWN if end is None else wide.expressions.ending_at(file, end)
    member = re.compile(rb"[{;,\n]\s*%b\??[:(<]" % re.escape(syntax.source[slice(*span)]))
    variables = (each for each in symbols_of(receiver) if is_readable(each) and wide.is_library(each.file))
    is_declared = language_in(file).objects.inline_types and any(member.search(each.source) for each in variables)
    return receiver if is_declared else None


def value_named(wide: WideResolver, name: OutsideName, importer: str) -> Value:
    module, rest = module_named(wide, name, importer)
    if module is None:
        return UNKNOWN
    found, installed = member_at(wide, module, rest), wide.installed
    if symbols_of(found) or not (installed.ecosystem.extending and isinstance(module, Module) and len(rest) == 1):
        return found
    # A package exports a macro from its top, whichever file defines it.
    files = installed.files(installed.extending(min(module.paths), rest[0]))
    macros = tuple(each for file in files for each in file.named(rest[0]) if each.kind == "macro")
    return Named(macros) if macros else found


def module_named(wide: WideResolver, name: OutsideName, importer: str) -> tuple[Value | None, Sequence[str]]:
    """The longest start of the name that is an installed module, and the rest."""
    words, separator = name.words, wide.installed.ecosystem.separator
    starts = [separator.join(words[:length]) for length in range(len(words), 0, -1)]
    wide.installed.locate(starts, importer)  # all in one request
    for shorter, start in enumerate(starts):
        if module := wide.module(start, importer):
            return module, words[len(words) - shorter :]
    return None, words


def member_at(resolver: Resolver, value: Value, path: Sequence[str]) -> Value:
    for position, name in enumerate(path, 1):
        value = resolver.members.find(value, name, Want.CALL if position == len(path) else Want.VALUE)
    return (isinstance(value, Module) and resolver.modules.in_module(value, DEFAULT, Want.CALL)) or value


def unaliased(wide: WideResolver, named: Named) -> Named:
    """After `decode = _shared.decode`, the method. For a module that is called, what it exports."""
    if named.symbols[0].kind == "module":
        whole = wide.members.ours(named, DEFAULT, Want.CALL)
        return whole if isinstance(whole, Named) else named
    if not is_readable(named.symbols[0]):
        return named
    held = wide.variables.settle(named)
    return held if isinstance(held, Named) and held.symbols[0].kind in CALLABLE_KINDS | TYPE_KINDS else named
