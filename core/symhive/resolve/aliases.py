"""The other names under which a symbol can be written.

To find a symbol's uses, the resolver looks only at the places where one of these names is written. So a name too many
costs time, while a name too few loses callers.
"""

from collections.abc import Iterator

from symhive.resolve.files import files_of, language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Instance, Module, Want, symbols_of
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
    pending = [symbol.name]
    for name in pending:
        for file, alias, is_passed_on in _renamings(resolver, symbol, name):
            if is_passed_on and found.get(alias, set()) is not None:
                found[alias] = None
                pending.append(alias)
            elif (paths := found.setdefault(alias, set())) is not None:
                paths.add(file.path)
    for name, paths in list(found.items()):
        for other in language_in(symbol.file).hooks.respell(symbol, name):
            known = found.get(other, set())
            found[other] = None if paths is None or known is None else paths | known
    return found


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
