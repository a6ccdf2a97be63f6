import re

from symhive.languages.rust.format_strings import captured_constants
from symhive.languages.rust.imports import expand_import, module_files
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

# Macros such as `cfg_net! { ... }` only pass their items on.
_ITEM_MACRO = re.compile(
    rb"^(?P<head>([ \t]*)(?!cfg_if)(?:cfg_\w+|feature|pin_project|thread_local)! \{)"
    rb"(?=\r?$(?s:.*?)^\2(?P<tail>\}))",
    re.MULTILINE,
)


def prepare(source: bytes) -> bytes:
    source = source.replace(b"str![", b"Str![")  # the grammar rejects a macro named like a type
    if b"! {" not in source:
        return source
    blanked = bytearray(source)
    for macro in _ITEM_MACRO.finditer(source):
        for part in ("head", "tail"):
            blanked[slice(*macro.span(part))] = b" " * len(macro[part])
    return bytes(blanked)


RUST = Language(
    name="rust",
    recognition=Recognition(extensions=(".rs",)),
    parsing=Parsing(
        queries=("rust/query.scm",),
        preload="at_launch",
        prepare=prepare,
        readers={"format_string": captured_constants, "module_files": module_files},
        expand_import=expand_import,
    ),
    notation=Notation(
        separators=(b"::", b"."),
        type_noise=re.compile(r"'\w+\s*[,+]?|\?Sized|\b(?:mut|dyn|impl|const|unsafe|pub(?:\([\w: ]+\))?)(?!\w)|//.*"),
    ),
    keywords=Keywords(
        null_names=frozenset(),
        self_names=words("self"),
        self_types=words("Self"),
        path_keywords=words("self super crate $crate"),
        super_names=frozenset(),
    ),
)
