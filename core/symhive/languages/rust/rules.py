import re

from symhive.languages.rust.crates import crate_names
from symhive.languages.rust.library import LIBRARY
from symhive.languages.rust.modules import locate, special_name, submodule
from symhive.languages.rust.syntax import RUST
from symhive.languages.rust.traits import special_callee
from symhive.resolve.customs import Customs
from symhive.resolve.language import Hooks, Importing, LanguageRules, Scoping, Typing, Visibility
from symhive.snapshot.symbol import Symbol

# A module, or a word in an attribute.
_MERE_WORD = re.compile(rb"\0::(?!<)|^\s*#!?\[[^]]*\0")


def visibility(symbol: Symbol) -> Visibility:
    modifiers = symbol.modifiers
    if "pub" in modifiers:
        return "package" if {"crate", "super", "in"}.intersection(modifiers) else "public"
    return "public" if symbol.parent and symbol.parent.kind in ("interface", "enum") else "private"


RUST_RULES = LanguageRules(
    language=RUST,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(fields_apart=True),
    typing=Typing(extends_renamed=True),
    importing=Importing(imports_are_exported=True, locate=locate, submodule=submodule, package_names=crate_names),
    hooks=Hooks(mere_word=_MERE_WORD, special_name=special_name, special_callee=special_callee),
    customs=Customs(
        branches=r"if|for|while|loop|=>|(?<=\S )&&(?=\s)|(?<=[\w)] )\|\|(?=\s)|(?<=\s)(?:&&|\|\|)(?= [\w!(])"
    ),
)
