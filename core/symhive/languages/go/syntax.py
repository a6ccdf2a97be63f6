from __future__ import annotations

import re
from collections.abc import Iterable

from msgspec import structs

from symhive.languages.go.mending import prepare
from symhive.model.facts import Import
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

_NOT_THE_NAME = re.compile(r"^go-|[-.]go$|\.v\d+$")
_FIELD = re.compile(r"(?<=[\n;{])[ \t]*(\w+(?:, *\w+)*)[ \t]+(?=[\w*\[(<])([^\n;{}/]*)")


def structs_as_records(written: str) -> str:
    """Rewrites `struct { a, b T }`, the usual row of a table of tests, as the record type `{ a: T; b: T }`."""
    if "struct" not in written:
        return written
    written = re.sub(r"\bstruct\s*\{", "*{", written)
    return _FIELD.sub(lambda field: "".join(f";{name}: {field[2]}" for name in field[1].split(",")), written)


def expand_import(each: Import) -> Iterable[Import]:
    """Gives an import its usual name: the last part of its path, without a version."""
    if "by_package_name" not in each.tags:
        return (each,)
    *_, outer, last = ["", *each.module.split("/")]
    name = outer if outer and re.fullmatch(r"v[2-9]\d*", last) else last
    return (structs.replace(each, alias=_NOT_THE_NAME.sub("", name).replace("-", "")),)


GO = Language(
    name="go",
    recognition=Recognition(extensions=(".go",), aliases=("golang",)),
    parsing=Parsing(queries=("go/query.scm",), preload="at_launch", prepare=prepare, expand_import=expand_import),
    notation=Notation(
        separators=(b".",),
        call_context="func f() { %s }",
        type_noise=re.compile(r"<-|//.*|`.*`"),
        plain_type=structs_as_records,
    ),
    keywords=Keywords(null_names=words("nil"), self_names=frozenset(), super_names=frozenset()),
)
