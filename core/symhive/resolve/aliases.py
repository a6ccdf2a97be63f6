"""The other names under which a symbol can be written.

To find a symbol's uses, the resolver looks only at the places where one of these names is written. So a name too many
costs time, while a name too few loses callers.
"""

from collections.abc import Iterator

from symhive.resolve.files import files_of, language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Instance, Module, Want, symbols_of
from symhive.snapshot.components import name_of_file
from symhive.snapshot.symbol import File, Symbol


def spellings(resolver: Resolver, symbol: Symbol) -> dict[str, set[str] | None]:
    """Each name, with the files in which it can mean the symbol. `None`: in any file."""
    special = language_in(symbol.file).hooks.special_spellings
    found = (special(resolver.questions, symbol) if special else {}) | {symbol.name: None}
    if "constructor" in symbol.definition.tags and (container := resolver.members.container_of(symbol)):
        keywords = language_in(symbol.file).keywords
        classes = [container, *resolver.hierarchy.descendants(container)]
        for name in keywords.self_names | keywords.super_names | keywords.self_types | keywords.class_names:
            found[name] = {each.path for each in classes}
        for each in classes:
            if symbol in resolver.members.constructors(Instance(each)):
                found |= spellings(resolver, each)
        return found
    _add_aliases(resolver, symbol, found)
    # Whoever loads a default export names only its file.
    names = {name_of_file(symbol.path) if name == DEFAULT else name for name in found}
    known = [symbol]
    for wrapped in known:
        for variable in resolver.frameworks.wrappers_of(wrapped, names):
            if variable not in known:
                known.append(variable)
                is_private = variable.parent is not None or variable.name == DEFAULT
                own: dict[str, set[str] | None] = {variable.name: {variable.path} if is_private else None}
                _add_aliases(resolver, variable, own)
                names |= {name_of_file(variable.path) if name == DEFAULT else name for name in own}
                for name, paths in own.items():
                    _add(found, name, paths)
    return found


def _add_aliases(resolver: Resolver, symbol: Symbol, found: dict[str, set[str] | None]) -> None:
    pending = [symbol.name]
    for name in pending:
        for file, alias, is_passed_on in _renamings(resolver, symbol, name):
            if is_passed_on and found.get(alias, set()) is not None:
                pending.append(alias)
            _add(found, alias, None if is_passed_on else {file.path})
    language = language_in(symbol.file)
    hooks = [language.hooks.respell, *(each.respell for each in language.frameworks if each.respell)]
    for name, paths in list(found.items()):
        for other in (each for respell in hooks for each in respell(symbol, name)):
            _add(found, other, paths)


def _add(found: dict[str, set[str] | None], name: str, paths: set[str] | None) -> None:
    known = found.get(name, set())
    found[name] = None if paths is None or known is None else paths | known


def _renamings(resolver: Resolver, symbol: Symbol, name: str) -> Iterator[tuple[File, str, bool]]:
    """The imports that bind the symbol under another name: the file, the alias, and whether it is exported."""
    view, kin = resolver.view, language_in(symbol.file).kin
    for file in files_of(view, view.renaming[name], kin):
        syntax = syntax_of(file)
        for index, each in enumerate(syntax.imports):
            if each.name == name and each.alias != name and each.alias != "*":
                value = resolver.modules.imported(file, index, Want.CALL)
                if isinstance(value, Module):
                    value = resolver.modules.in_module(value, DEFAULT, Want.CALL) or value
                if symbol in symbols_of(value):
                    yield file, each.alias, "export" in each.tags or language_in(file).importing.imports_are_exported
