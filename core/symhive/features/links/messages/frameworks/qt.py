"""Qt's signals and slots. A signal is a method, and emitting it is a call."""

import re
from collections.abc import Iterable

from symhive.features.links.messages.framework import Framework, Key, Rule, Site
from symhive.features.links.messages.keys import Callee, NamedKey, key_of
from symhive.features.links.messages.origins import Named, functions_passed, is_inline
from symhive.features.links.messages.places import Call, Pattern
from symhive.features.links.messages.rules import sends
from symhive.model.language import words
from symhive.resolve.values import Want, symbols_of
from symhive.snapshot.symbol import Symbol

_BY_NAME = re.compile(r"(?:SIGNAL|SLOT)\s*\(\s*(\w+)")
_POINTER = re.compile(rb"&\s*([\w:]+)")


def _methods(site: Site) -> list[list[Symbol]]:
    """What each argument names, for those that name a method: the signal, and then the slot."""
    found, syntax, arguments = [], site.call.syntax, site.call.positional
    for position, span in enumerate(arguments):
        if by_name := _BY_NAME.match(syntax.text(span)):
            is_own = position == 0 or _BY_NAME.match(syntax.text(arguments[position - 1]))
            meanings = site.graph.meanings
            holder = meanings.this(site.file, span[0]) if is_own else meanings.held(site.file, arguments[position - 1])
            found.append(symbols_of(meanings.our_member(holder, by_name[1], Want.CALL)))
        elif position % 2 or found:
            pointer = None if is_inline(site.file, span) else _POINTER.search(syntax.code, *span)
            if pointer and (b"::" in pointer[1] or position == len(arguments) - 1):
                found.append(functions_passed(site.graph, site.file, pointer.span(1)))
    return found


class Signal(NamedKey):
    def read(self, site: Site) -> Iterable[Key]:
        return [key_of(Named(each.name, each)) for methods in _methods(site)[:1] for each in methods]


class Forwarded(NamedKey):
    """A signal in a slot's place is emitted in turn. It is known by having no body anywhere."""

    def read(self, site: Site) -> Iterable[Key]:
        slots = _slots(site)
        is_signal = all("declaration" in each.definition.tags for each in slots)
        return [key_of(Named(each.name, each)) for each in slots if is_signal]


def _slots(site: Site) -> set[Symbol]:
    """Both where a slot is declared and where it is defined."""
    named = (each for methods in _methods(site)[1:2] for each in methods)
    return {twin for each in named for twin in (each, *site.graph.meanings.same_as(each))}


SIGNALS = Framework(
    "qt",
    "event",
    words("cpp"),
    (
        Rule("handles", Call("connect"), Signal(), _slots, is_elsewhere=True),
        sends(Call("connect"), Forwarded()),
        sends(Pattern("emit Q_EMIT", rb"\b(?:emit|Q_EMIT)\s+(?:\w+(?:\(\))?(?:\.|->|::))*(\w+)(?=\s*\()"), Callee()),
    ),
)
