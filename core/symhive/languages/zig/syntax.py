from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.model.facts import piece
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

if TYPE_CHECKING:
    from symhive.model.language import Captures

THIS = "$This"  # stands for `@This()` in a type

_IMPORT = re.compile(rb'@import\(\s*("[^"]*")\s*\)(?:\s*\.(\w+))?')
_PATH = re.compile(rb"([A-Za-z_][\w.]*)\.(\w+)")
_ERROR_SET = re.compile(r"^(?:[\w.]*|error\s*\{[^}]*\})\s*!")
# The grammar still has these keywords, which are plain names since Zig 0.15, and lacks that version's clobbers.
_FREED_WORD = re.compile(rb"\ba(?=(?:sync|wait)\b(?! \w))")
_CLOBBERS = re.compile(rb"(?<=: )\.\{(?:\s*\.\w+ = true,?)+\s*\}(?=\s*\))")
_EMPTY_BODY = re.compile(rb"(struct|union|enum|opaque) \{\}")  # the grammar wants a field


def prepare(source: bytes) -> bytes:
    source = _EMPTY_BODY.sub(rb"\1{_}", source)
    if b"asm" in source:
        source = _CLOBBERS.sub(lambda found: re.sub(rb"\S", b" ", found[0]), source)
    return _FREED_WORD.sub(b"_", source) if b"async" in source or b"await" in source else source


def imported(captures: Captures, source: bytes) -> Iterator[Captures]:
    """`const a = @import("a.zig")`, and `const B = @import("a.zig").B`."""
    return _split(_IMPORT, captures, source)


def named(captures: Captures, source: bytes) -> Iterator[Captures]:
    """`const C = a.b.C`."""
    return _split(_PATH, captures, source)


def _split(shape: re.Pattern[bytes], captures: Captures, source: bytes) -> Iterator[Captures]:
    if found := shape.fullmatch(source, *captures["module"][0].byte_range):
        yield captures | {"module": piece(*found.span(1))} | ({"name": piece(*found.span(2))} if found[2] else {})


ZIG = Language(
    name="zig",
    recognition=Recognition(extensions=(".zig",)),
    parsing=Parsing(
        queries=("zig/query.scm",),
        package="tree_sitter_zig",
        prepare=prepare,
        readers={"imported": imported, "named": named},
    ),
    notation=Notation(
        separators=(b".",),
        type_noise=re.compile(r"\b(?:const|volatile|allowzero|align\([^)]*\))|(?<=\[)[^\]]*"),
        plain_type=lambda written: _ERROR_SET.sub("", written).replace("@This()", THIS),
        colon_labels=False,
    ),
    keywords=Keywords(null_names=words("null undefined"), self_names=frozenset(), super_names=frozenset()),
)
