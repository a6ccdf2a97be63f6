"""An attribute is written without its suffix: `[Audit]` means the class `AuditAttribute`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.values import Named, Value, Want

if TYPE_CHECKING:
    from symhive.model.facts import Fact
    from symhive.resolve.resolver import Resolver
    from symhive.snapshot.symbol import File, Symbol

SUFFIX = "Attribute"
_QUALIFIER = re.compile(rb"(?:\w+\.)*\Z")


def short_names(symbol: Symbol, name: str) -> list[str]:
    is_attribute = symbol.kind == "class" and name.endswith(SUFFIX) and name != SUFFIX
    return [name.removesuffix(SUFFIX)] if is_attribute else []


def attribute_class(resolver: Resolver, file: File, call: Fact) -> Value | None:
    syntax, start = resolver.syntax_of(file), call.span[0]
    if "reference" not in call.settings or not resolver.view.defining[name := syntax.text(call.span) + SUFFIX]:
        return None
    qualifier = _QUALIFIER.search(syntax.source, max(start - NEARBY_BYTES, 0), start)
    path = (syntax.text(qualifier.span()) if qualifier else "") + name
    found = resolver.names.path(file, path.split("."), start, Want.TYPE)
    return found if isinstance(found, Named) else None
