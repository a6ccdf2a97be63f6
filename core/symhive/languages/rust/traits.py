"""Traits that are implemented for any type, as by `impl<T: Read> ReadExt for T`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.graph.limits import MAX_TRAIT_NAMESAKES
from symhive.graph.values import Named, Value, Want, symbols_of

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver
    from symhive.parsing.facts import Fact
    from symhive.view.symbol import File, Symbol


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A method that the receiver lacks is that of such a trait in scope. Its bounds are not checked."""
    name, start = resolver.syntax_of(file).text(call.span), call.span[0]
    is_method = file.content.source.endswith(b".", 0, start)
    if not is_method or len(resolver.view.defining[name]) > MAX_TRAIT_NAMESAKES:
        return None
    methods = tuple(
        each
        for each in resolver.view.named(name)
        if (trait := each.parent) and _is_blanket(trait)
        if trait in symbols_of(resolver.names.lookup(file, trait.name, start, Want.TYPE))
    )
    if not methods or name in resolver.syntax_of(file).language.library.common_methods:
        return None
    return None if symbols_of(resolver.expressions.denoted(file, call.span, Want.CALL)) else Named(methods, sure=False)


def _is_blanket(trait: Symbol) -> bool:
    if trait.kind != "interface":
        return False
    blanket = rb"\bimpl<[^{]*?\b([A-Z]\w*)\b[^{]*?> %b(?:<[^{]*?>)? for \1\s" % re.escape(trait.name.encode())
    return re.search(blanket, trait.file.content.source) is not None
