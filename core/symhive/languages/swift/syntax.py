import re

from symhive.languages.conditionals import blank
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

# What the grammar cannot read: directives among members, `@Option()`, some newer keywords, `()` as a value.
_UNREAD = [
    re.compile(each)
    for each in (
        rb"(\n[ \t]*+)(#(?:if|else|elseif|endif|error|warning)\b.*)",
        rb"(@\w++)(\(\))",
        rb"(throws|nonisolated)(\([\w.]+\))",
        rb"()(await(?<=\S await)(?= [\w(]))",  # it would take the block of an `if` for a trailing closure
        rb"(: |= )(sending(?= [@(A-Z])|consume(?= \w)|#(?=_))",
    )
]
_EMPTY_TUPLE = re.compile(rb"\(\)(?<=[( ]\(\))(?=[,)])")


def prepare(source: bytes) -> bytes:
    for pattern in _UNREAD:
        source = pattern.sub(lambda found: found[1] + blank(found[2]), source)
    return _EMPTY_TUPLE.sub(b"__", source)


SWIFT = Language(
    name="swift",
    global_names=True,
    recognition=Recognition(extensions=(".swift",), interpreters=("swift",)),
    parsing=Parsing(queries=("swift/query.scm",), prepare=prepare),
    notation=Notation(
        separators=(b"?.", b"."),
        type_noise=re.compile(r"@\w+|\b(?:some|any|inout|async|throws|sending)\b|\.Type\b|\b_ (?=\w+:)"),
    ),
    keywords=Keywords(
        null_names=words("nil"),
        self_names=words("self"),
        self_types=words("Self"),
        implicit_parameters=("$0", "$1", "$2"),
    ),
)
