import re

from symhive.languages.conditionals import blank
from symhive.languages.swift.inference import special_callee
from symhive.languages.swift.library import LIBRARY
from symhive.languages.swift.targets import locate, sees
from symhive.model.language import Language, visibility_by_keyword, words

# What the grammar cannot read: directives among members, `@Option()`, some newer keywords, `()` as a value.
_UNREAD = [
    re.compile(each)
    for each in (
        rb"(\n[ \t]*+)(#(?:if|else|elseif|endif|error|warning)\b.*)",
        rb"(@\w++)(\(\))",
        rb"(throws|nonisolated)(\([\w.]+\))",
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
    queries=("swift/query.scm",),
    extensions=(".swift",),
    interpreters=("swift",),
    prepare=prepare,
    visibility=visibility_by_keyword("package"),
    separators=(b"?.", b"."),
    type_noise=re.compile(r"@\w+|\b(?:some|any|inout|async|throws|sending)\b|\.Type\b|\b_ (?=\w+:)"),
    null_names=words("nil"),
    self_names=words("self"),
    self_types=words("Self"),
    implicit_parameters=("$0", "$1", "$2"),
    class_scope="methods",
    fields_apart=True,
    overloads=True,
    exact_arguments=True,
    labels_arguments=True,
    global_names=True,
    extends_any_type=True,
    library=LIBRARY,
    locate=locate,
    sees=sees,
    special_callee=special_callee,
)
