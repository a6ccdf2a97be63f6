"""Which of a type's own methods and its traits' methods a call means."""

import re

from msgspec import structs

from symhive.model.facts import Fact
from symhive.model.parsed.reading import follows
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.limits import MAX_TRAIT_NAMESAKES
from symhive.resolve.questions import Questions
from symhive.resolve.values import Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    return _inherent(ask, file, call) or _of_blanket_trait(ask, file, call)


def _inherent(ask: Questions, file: File, call: Fact) -> Value | None:
    """A method of `impl A` comes before its namesake in `impl Trait for A`."""
    found = None if call.settings else ask.denoted(file, call.span, Want.CALL)
    if not isinstance(found, Named) or len(found.symbols) < 2:
        return None
    own = tuple(each for each in found.symbols if not _implements_trait(each))
    return structs.replace(found, symbols=own) if own else None


def _implements_trait(method: Symbol) -> bool:
    block = scopes_of(method.file).around(method.index).fact
    head = (block.span[0], block.owner[0]) if block and block.owner else (0, 0)
    return bool(syntax_of(method.file).within("base", head))


def _of_blanket_trait(ask: Questions, file: File, call: Fact) -> Value | None:
    """A method that the receiver lacks may come from `impl<T: Read> ReadExt for T`. Its bounds are not checked."""
    name, start = syntax_of(file).text(call.span), call.span[0]
    is_method = follows(syntax_of(file), start, b".")
    if not is_method or len(ask.view.defining[name]) > MAX_TRAIT_NAMESAKES:
        return None
    methods = tuple(
        each
        for each in ask.view.named(name)
        if (trait := each.parent) and _is_blanket(trait)
        if trait in symbols_of(ask.lookup(file, trait.name, start, Want.TYPE))
    )
    if not methods or name in language_in(file).library.common_methods:
        return None
    return None if symbols_of(ask.denoted(file, call.span, Want.CALL)) else Named(methods, sure=False)


def _is_blanket(trait: Symbol) -> bool:
    if trait.kind != "interface":
        return False
    blanket = rb"\bimpl\s*<[^{]*?\b([A-Z]\w*)\b[^{]*?>\s*%b\s*(?:<[^{]*?>\s*)?for\s+\1[\s{]" % re.escape(
        trait.name.encode()
    )
    return re.search(blanket, syntax_of(trait.file).code) is not None
