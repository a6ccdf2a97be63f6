import re
from collections.abc import Iterator
from functools import partial

from symhive.languages.conditionals import blank
from symhive.languages.groovy.statements import marks_in
from symhive.languages.groovy.tokens import tokens_of
from symhive.model.facts import piece
from symhive.model.language import Captures, Keywords, Language, Notation, Parsing, Recognition, words

_KINDS = words("""
    package class interface enum constant constructor method function field decorator static base generic anonymous
    wildcard import construction call command reference closure scope parameter variadic local element assignment
    branch loop applied cast return comment string
""")


def only_brackets(source: bytes) -> bytes:
    """Leaves what a Lisp's grammar can check: that the brackets balance, and that the strings end."""
    text, tokens = bytearray(blank(source)), tokens_of(source)
    for at in tokens.brackets:
        text[at] = source[at]
    for at in tokens.quotes:
        text[at] = ord('"')
    return bytes(text)


def _marked(kind: str, captures: Captures, source: bytes) -> Iterator[Captures]:
    [form] = captures
    for mark in sorted(marks_in(source)[kind], key=lambda each: each[""] or ()):
        yield {role or form: piece(*span) for role, span in mark.items() if span}


GROOVY = Language(
    name="groovy",
    family="jvm",
    global_names=True,
    recognition=Recognition(
        extensions=(".groovy", ".gvy", ".gradle", ".jenkinsfile"), filenames=("Jenkinsfile",), interpreters=("groovy",)
    ),
    parsing=Parsing(
        queries=("groovy/query.scm",),
        grammar="scheme",
        prepare=only_brackets,
        readers={kind: partial(_marked, kind) for kind in _KINDS},
    ),
    notation=Notation(
        separators=(b"?.", b".&", b".@", b"::", b"."), type_noise=re.compile(r"\?\s*(?:extends|super)\b")
    ),
    keywords=Keywords(null_names=words("null"), implicit_parameters=("it",)),
)
