import re

from symhive.languages.rust.format_strings import captured_constants
from symhive.languages.rust.library import LIBRARY
from symhive.languages.rust.modules import expand_import, locate, special_name, submodule
from symhive.languages.rust.traits import special_callee
from symhive.model.language import Language, Visibility, words
from symhive.snapshot.symbol import Symbol

# Macros such as `cfg_net! { ... }` only pass their items on.
_ITEM_MACRO = re.compile(
    rb"^(?P<head>([ \t]*)(?!cfg_if)(?:cfg_\w+|feature|pin_project|thread_local)! \{)"
    rb"(?=\r?$(?s:.*?)^\2(?P<tail>\}))",
    re.MULTILINE,
)


def prepare(source: bytes) -> bytes:
    source = source.replace(b"str![", b"Str![")  # the grammar takes no type's name for a macro's
    if b"! {" not in source:
        return source
    blanked = bytearray(source)
    for macro in _ITEM_MACRO.finditer(source):
        for part in ("head", "tail"):
            blanked[slice(*macro.span(part))] = b" " * len(macro[part])
    return bytes(blanked)


def visibility(symbol: Symbol) -> Visibility:
    modifiers = symbol.modifiers
    if "pub" in modifiers:
        return "package" if {"crate", "super", "in"}.intersection(modifiers) else "public"
    return "public" if symbol.parent and symbol.parent.kind in ("interface", "enum") else "private"


RUST = Language(
    name="rust",
    queries=("rust/query.scm",),
    extensions=(".rs",),
    prepare=prepare,
    readers={"format_string": captured_constants},
    expand_import=expand_import,
    visibility=visibility,
    separators=(b"::", b"."),
    type_noise=re.compile(r"'\w+\s*[,+]?|\?Sized|\b(?:mut|dyn|impl|const|unsafe|pub(?:\([\w: ]+\))?)(?!\w)|//.*"),
    null_names=frozenset(),
    self_names=words("self"),
    self_types=words("Self"),
    path_keywords=words("self super crate $crate"),
    super_names=frozenset(),
    fields_apart=True,
    extends_renamed=True,
    imports_are_exported=True,
    library=LIBRARY,
    locate=locate,
    submodule=submodule,
    special_name=special_name,
    special_callee=special_callee,
)
