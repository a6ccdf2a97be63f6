from __future__ import annotations

import re

from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition

# The grammar loses its way in the patterns and offsets of `${a//b/c}` and `${a:$b:1}`.
_HARD_EXPANSION = re.compile(rb"(\$\{\w+)((?:/|:[$\s])(?:\\.|\$\w|[^\\{}\n`$])+)(?=\})")
# It also stops at `10#$a`, at `[ a \> b ]`, and at a name such as `a::b` after `export -f` or an assignment.
_BASE = re.compile(rb"#(?<=\d#)(?=\$)")
_COMPARISON = re.compile(rb" \\[<>] ")
_COLONS = re.compile(rb"::(?<=\w::)(?=[A-Za-z_])")
_BATS_TEST = re.compile(rb"^([ \t]*@test .*) (?=\{\r?$)", re.MULTILINE)


def prepare(source: bytes) -> bytes:
    source = _HARD_EXPANSION.sub(lambda found: found[1] + b"_" * len(found[2]), source)
    source = _COLONS.sub(b"__", _BASE.sub(b"+", _COMPARISON.sub(b" == ", source)))
    return _BATS_TEST.sub(rb"\1;", source) if b"@test " in source else source


BASH = Language(
    name="bash",
    assignments_declare=True,
    recognition=Recognition(
        extensions=(".sh", ".bash", ".bats", ".ksh", ".zsh"),
        filenames=(".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", "PKGBUILD"),
        interpreters=("bash", "sh", "dash", "ash", "ksh", "zsh", "bats"),
        aliases=("shell",),
    ),
    parsing=Parsing(queries=("bash/query.scm",), prepare=prepare),
    notation=Notation(separators=(), sigils=b"$"),
    keywords=Keywords(null_names=frozenset(), self_names=frozenset(), super_names=frozenset()),
)
