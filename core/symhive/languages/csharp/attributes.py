"""An attribute is written without its suffix: `[Audit]` means the class `AuditAttribute`."""

import re

from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import Named, Value, Want
from symhive.snapshot.symbol import File, Symbol

SUFFIX = "Attribute"
_QUALIFIER = re.compile(rb"(?:\w+\.)*\Z")


def short_names(symbol: Symbol, name: str) -> list[str]:
    is_attribute = symbol.kind == "class" and name.endswith(SUFFIX) and name != SUFFIX
    return [name.removesuffix(SUFFIX)] if is_attribute else []


def attribute_class(ask: Questions, file: File, call: Fact) -> Value | None:
    syntax, start = syntax_of(file), call.span[0]
    if "reference" not in call.settings or not ask.view.defining[name := syntax.text(call.span) + SUFFIX]:
        return None
    qualifier = _QUALIFIER.search(syntax.source, max(start - NEARBY_BYTES, 0), start)
    path = (syntax.text(qualifier.span()) if qualifier else "") + name
    found = ask.lookup_path(file, path.split("."), start, Want.TYPE)
    return found if isinstance(found, Named) else None
