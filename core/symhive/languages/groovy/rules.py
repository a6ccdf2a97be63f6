import re
from collections.abc import Iterable
from dataclasses import replace

from symhive.languages.groovy.delegates import ITERATING, special_callee
from symhive.languages.groovy.syntax import GROOVY
from symhive.languages.java.accessors import accessor_names, accessor_result, property_name
from symhive.languages.java.library import JAVA_LIBRARY, SHARED_ROOTS
from symhive.model.language import words
from symhive.resolve.customs import Customs
from symhive.resolve.language import Calling, Hooks, LanguageRules, Scoping, Typing, Variants
from symhive.snapshot.symbol import Symbol


def property_uses(symbol: Symbol) -> Variants | None:
    """`cart.total` runs `getTotal()`, so such reads are left over."""
    name = property_name(symbol.name) if symbol.kind == "method" else None
    return Variants((f".{name}",), _reads, name) if name else None


def _reads(source: bytes, _name: bytes, kind: str) -> Iterable[int]:
    return (each.start() for each in re.finditer(rb"\.%b\b(?!\s*\()" % re.escape(kind.encode()), source))


GROOVY_RULES = LanguageRules(
    language=GROOVY,
    library=replace(
        JAVA_LIBRARY,
        callbacks={**JAVA_LIBRARY.callbacks, **dict.fromkeys(ITERATING, "E")},
        common_methods=JAVA_LIBRARY.common_methods | ITERATING | words("with tap call println"),
        # Numbers are coerced more freely than in Java, and `'a'` is a string.
        conversions={name: JAVA_LIBRARY.conversions[name] for name in ("String", "boolean")},
        character="",
    ),
    scoping=Scoping(class_scope="methods", fields_apart=True, path_is_type=False),
    typing=Typing(is_typed=False),
    calling=Calling(overloads=True, names_arguments=False),
    hooks=Hooks(
        special_callee=special_callee, special_call=accessor_result, respell=accessor_names, variants=property_uses
    ),
    customs=Customs(
        shared_roots=SHARED_ROOTS,
        runtime_names=words("methodMissing propertyMissing invokeMethod getProperty setProperty"),
    ),
)
