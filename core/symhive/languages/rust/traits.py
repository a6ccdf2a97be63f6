"""Which of a type's own methods and its traits' methods a call means."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import structs

from symhive.model.parsed.reading import follows
from symhive.resolve.files import language_in
from symhive.resolve.limits import MAX_TRAIT_NAMESAKES
from symhive.resolve.values import Named, Value, Want, symbols_of

if TYPE_CHECKING:
    from symhive.model.facts import Fact
    from symhive.resolve.resolver import Resolver
    from symhive.snapshot.symbol import File, Symbol


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    return _inherent(resolver, file, call) or _of_blanket_trait(resolver, file, call)


def _inherent(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A method of `impl A` comes before its namesake in `impl Trait for A`."""
    found = None if call.settings else resolver.expressions.denoted(file, call.span, Want.CALL)
    if not isinstance(found, Named) or len(found.symbols) < 2:
        return None
    own = tuple(each for each in found.symbols if not _implements_trait(resolver, each))
    return structs.replace(found, symbols=own) if own else None


def _implements_trait(resolver: Resolver, method: Symbol) -> bool:
    block = resolver.scopes_of(method.file).around(method.index).fact
    head = (block.span[0], block.owner[0]) if block and block.owner else (0, 0)
    return bool(resolver.syntax_of(method.file).within("base", head))


def _of_blanket_trait(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A method that the receiver lacks may come from `impl<T: Read> ReadExt for T`. Its bounds are not checked."""
    name, start = resolver.syntax_of(file).text(call.span), call.span[0]
    is_method = follows(resolver.syntax_of(file), start, b".")
    if not is_method or len(resolver.view.defining[name]) > MAX_TRAIT_NAMESAKES:
        return None
    methods = tuple(
        each
        for each in resolver.view.named(name)
        if (trait := each.parent) and _is_blanket(resolver, trait)
        if trait in symbols_of(resolver.names.lookup(file, trait.name, start, Want.TYPE))
    )
    if not methods or name in language_in(file).library.common_methods:
        return None
    return None if symbols_of(resolver.expressions.denoted(file, call.span, Want.CALL)) else Named(methods, sure=False)


def _is_blanket(resolver: Resolver, trait: Symbol) -> bool:
    if trait.kind != "interface":
        return False
    blanket = rb"\bimpl\s*<[^{]*?\b([A-Z]\w*)\b[^{]*?>\s*%b\s*(?:<[^{]*?>\s*)?for\s+\1[\s{]" % re.escape(
        trait.name.encode()
    )
    return re.search(blanket, resolver.syntax_of(trait.file).code) is not None
