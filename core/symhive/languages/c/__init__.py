"""C and C++, which call each other and share their headers."""

import re
from dataclasses import replace

from symhive.languages.access import access_in
from symhive.languages.c.headers import is_cpp_header, is_header, locate
from symhive.languages.c.library import LIBRARY
from symhive.languages.c.preprocessor import prepare_c, prepare_cpp
from symhive.languages.c.readers import READERS
from symhive.languages.c.rules import FAMILY, by_arguments, left_to_includer, of_named_base, of_system
from symhive.model.language import Language, Visibility, words
from symhive.snapshot.symbol import Symbol


def visibility(symbol: Symbol) -> Visibility:
    parent = symbol.parent
    if "file_private" in symbol.definition.tags and not is_header(symbol.path):
        return "private"
    if parent is None or parent.kind != "class":
        return "public"
    if above := [word for word, label in access_in(parent) if label.span[0] < symbol.definition.start]:
        return above[-1]
    keywords = [word for word in parent.modifiers if word in ("class", "struct", "union")]
    return "private" if keywords[-1:] == ["class"] else "public"


C = Language(
    name="c",
    queries=("c/common.scm", "c/c.scm"),
    extensions=(".c", ".h"),
    family=FAMILY,
    prepare=prepare_c,
    readers=READERS,
    visibility=visibility,
    separators=(b"->", b"."),
    type_noise=re.compile(
        r"\b(?:const|volatile|struct|union|enum|class|typename|template|(?:un)?signed(?= \w))\b"
        r"|(?<=[>*\s])\w+(?=\s*\[)|(?<=\[)[^\]]*"
    ),
    null_names=words("NULL nullptr"),
    self_names=frozenset(),
    super_names=frozenset(),
    global_names=True,
    includes_files=True,
    library=LIBRARY,
    locate=locate,
    special_name=left_to_includer,
    special_callee=of_system,
)

CPP = replace(
    C,
    name="cpp",
    queries=("c/common.scm", "c/cpp.scm"),
    extensions=tuple(words(".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .tpp .cppm .ixx .ino")),
    aliases=("c++",),
    claims=is_cpp_header,
    prepare=prepare_cpp,
    separators=(b"->", b"::", b"."),
    self_names=words("this"),
    class_scope="methods",
    overloads=True,
    sees_outer_namespaces=True,
    special_name=by_arguments,
    special_callee=of_named_base,
)
