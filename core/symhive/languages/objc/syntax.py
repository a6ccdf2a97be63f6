import re
from dataclasses import replace
from functools import cache

from symhive.languages.c import syntax as c
from symhive.languages.c.preprocessor import prepare_c
from symhive.languages.conditionals import blank
from symhive.languages.objc.readers import READERS
from symhive.model.language import Keywords, Recognition, words

PROTOCOL = "$"

# MATLAB, Mercury and Wolfram use `.m` too, and have no such lines.
_SOURCE_LINE = rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*(?:#[ \t]*(?:import|include)[ \t]*["<]|@(?:implementation|import) \w)'
# Comments in C headers may hold `@interface` and `@class`, but no `@end` on a line of its own.
_HEADER_LINE = rb'(?m)^(?:\xef\xbb\xbf)?(?:@end\s*$|#import[ \t]*["<].*\.h[">])'

_ENUM = rb"typedef[ \t]+(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)\s*\([\w\s]+,\s*(\w+)\s*\)"
_ANNOTATION = rb"""\b(?:
    (?:NS|CF|API|UI|UIKIT|OBJC|FOUNDATION|__(?:IOS|OSX|TVOS|WATCHOS))_
    (?:ASSUME|AVAILABLE|UNAVAILABLE|DEPRECATED|SWIFT|REFINED|DESIGNATED|REQUIRES|RETURNS|NOESCAPE|FORMAT|ROOT|CLASS
      |ENUM_(?:AVAILABLE|DEPRECATED)|EXTENSION|APPEARANCE|PROHIBITED|HEADER|UNIT|WARN|VALID|EXPORT|EXTERN
      |(?:TYPED_|EXTENSIBLE_|STRING_)+ENUM)\w*
    |(?<!define[ ])[A-Z]+_API_(?:AVAILABLE|UNAVAILABLE|DEPRECATED)\w*(?=\()  # a project's own
    |DEPRECATED_(?:MSG_)?ATTRIBUTE|__deprecated\w*|IB_DESIGNABLE|IBInspectable|IBOutlet|__(?:nullable|nonnull|kindof)
    )\b(?:[ ]?\((?:"[^"\n]*"|[^()"]|\([^()]*\))*+\))?"""


@cache
def _compiled(expression: bytes) -> re.Pattern[bytes]:
    return re.compile(expression, re.VERBOSE if b"\n" in expression else 0)


def is_objective_c(path: str, data: bytes) -> bool:
    if path.endswith(".h"):
        return (b"@end" in data or b"#import" in data) and bool(_compiled(_HEADER_LINE).search(data))
    return path.endswith((".m", ".mm")) and bool(_compiled(_SOURCE_LINE).search(data))


def _as_enum(found: re.Match[bytes]) -> bytes:
    start, (first, last) = found.start(), found.span(1)
    return b"enum" + blank(found[0][4 : first - start]) + found[1] + blank(found[0][last - start :])


def prepare(source: bytes) -> bytes:
    """Rewrites the macros of Apple's frameworks, and then those of any C code."""
    source = _compiled(_ENUM).sub(_as_enum, source)
    return prepare_c(_compiled(_ANNOTATION).sub(lambda found: blank(found[0]), source))


def plain_type(written: str) -> str:
    """Marks the names of protocols, in `id<A, B>` and in a class's head, since a class may have the same name."""
    listed = re.search(r"(?:\bid\s*<|^[<,])([\w\s,]*)>?", written)
    if listed is None:
        return written
    marked = "|".join(PROTOCOL + each.strip() for each in listed[1].split(","))
    return written[: listed.start()] + marked + written[listed.end() :]


OBJC = replace(
    c.C,
    name="objc",
    recognition=Recognition(aliases=("objective-c", "objectivec", "m", "mm"), claims=is_objective_c),
    parsing=replace(
        c.C.parsing, queries=("objc/query.scm", *c.C.parsing.queries), prepare=prepare, readers=READERS, preload="never"
    ),
    notation=replace(
        c.C.notation,
        type_noise=re.compile(
            r"\b(?:const|struct|union|enum|nullable|nonnull|_Nullable|_Nonnull|__kindof|__weak|__strong|__block)\b"
            r"|(?<=\[)[^\]]*"
        ),
        plain_type=plain_type,
        colon_labels=False,
    ),
    keywords=Keywords(null_names=words("nil Nil NULL"), self_names=words("self"), self_types=words("instancetype")),
)
