"""Lists that get more items after they were made.

Where nothing checks types, `xs = [A()]` proves what `xs` holds only if nothing is added to it. Variables are told
apart by name alone, within one file. That errs towards doubt.
"""

import re

from symhive.model.parsed.syntax import Syntax
from symhive.resolve.files import language_in
from symhive.resolve.registry import rules_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File

_NAME = re.compile(rb"[$@]*(\w+)")
# `xs.method(`, `xs += `, `xs << ` or `xs[key] = `
_CHANGED = re.compile(rb"\b(\w++) *+(?:\.(\w++)[( ]|\+=|<<|\[[^]\n]{0,80}+\] *+=(?!=))")


def may_grow(file: File, name_start: int) -> bool:
    """Whether the file adds to a variable of the name that is written here."""
    name = None if language_in(file).typing.is_typed else _NAME.match(file.content.source, name_start)
    return name is not None and name[1] in file.content.derived(grown_names)


def grown_names(content: Content) -> frozenset[bytes]:
    adders = {b"", *map(str.encode, rules_of(content.language).library.adders)}
    return frozenset(name for name, method in _CHANGED.findall(content.derived(Syntax).code) if method in adders)
