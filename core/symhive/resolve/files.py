"""Shortcuts from a file or a symbol to its facts."""

from collections.abc import Iterable, Sequence

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.scopes import Scopes
from symhive.model.parsed.syntax import Syntax
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.resolve.language import LanguageRules
from symhive.resolve.registry import rules_of
from symhive.resolve.values import Want
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


def syntax_of(file: File) -> Syntax:
    return file.content.derived(Syntax)


def scopes_of(file: File) -> Scopes:
    return file.content.derived(Scopes)


def language_in(file: File) -> LanguageRules:
    return rules_of(file.content.language)


def header_of(symbol: Symbol) -> Fact:
    return syntax_of(symbol.file).header_of(symbol.definition)


def parameters_of(symbol: Symbol) -> list[Fact]:
    return scopes_of(symbol.file).parameters_of(symbol.definition)


def label_of(function: Symbol, parameter: Fact) -> str:
    """The label that every call must write before this parameter's argument, or an empty string."""
    if not language_in(function.file).calling.labels_arguments:
        return ""
    label = words_in(syntax_of(function.file).text(parameter.span))[:1]
    return "" if label in ((), ("_",)) else f"{label[0]}:"


def files_of(view: View, paths: Iterable[str], kin: str) -> list[File]:
    """The files among `paths` that belong to the language family `kin`, in order."""
    return [file for path in sorted(paths) if language_in(file := view.files[path]).kin == kin]


def is_readable(symbol: Symbol) -> bool:
    """Whether naming it gives a value, as with a variable or a property."""
    definition = symbol.definition
    return definition.kind in VALUE_KINDS or "property" in definition.tags


def is_vague_result(syntax: Syntax, written: Span) -> bool:
    """Whether a function's result type leaves out what it holds, so that its `return` statements are read too."""
    vague = rules_of(syntax.language.name).vague_results
    return bool(vague) and not vague.isdisjoint(words_in(syntax.text(written))[-1:])


def fits(symbol: Symbol, want: Want) -> bool:
    """Whether a symbol is of a kind that can be used in this way."""
    if want is Want.TYPE:
        return symbol.kind in TYPE_KINDS or symbol.kind == "module"
    if "accessor" in symbol.definition.tags:
        return True
    if want is Want.CALL:
        return (symbol.kind in CALLABLE_KINDS or symbol.kind in TYPE_KINDS) and not is_readable(symbol)
    return symbol.kind not in CALLABLE_KINDS or is_readable(symbol)


def best(symbols: Sequence[Symbol], want: Want) -> tuple[Symbol, ...]:
    """Of several symbols with one name, those that suit the use. A definition is preferred to a declaration."""
    if len(symbols) > 1:
        symbols = [each for each in symbols if fits(each, want)] or symbols
        unwanted = "singleton" if want is Want.TYPE else "setter"
        symbols = [each for each in symbols if unwanted not in each.definition.tags] or symbols
        if want is Want.CALL and language_in(symbols[0].file).importing.includes_files:  # `struct stat`, `stat()`
            symbols = [each for each in symbols if each.kind in CALLABLE_KINDS] or symbols
        # A function keeps its prototypes, which show which files see it.
        if not all(each.kind in CALLABLE_KINDS for each in symbols):
            symbols = [each for each in symbols if "declaration" not in each.definition.tags] or symbols
    return tuple(symbols)
