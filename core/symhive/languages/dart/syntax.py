import re

from symhive.languages.dart.imports import expand_import
from symhive.languages.interpolation import text_of_string
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

# Modifiers, and the names of a function type's parameters.
_TYPE_NOISE = re.compile(
    r"@[\w.]+|\b(?:final|const|var|late|static|covariant|required|external|abstract)\b"
    r"|(?<=[\w>?])\s+\w+(?=\s*[,)])"
)
# The grammar wants a name in `library;`, and a field in the pattern `Empty() =>`.
_NAMELESS_LIBRARY = re.compile(rb"^library;", re.MULTILINE)
_EMPTY_PATTERN = re.compile(rb"(\n[ \t]*+(?:case )?[A-Z]\w*+)\(\)(?= =>|:)")
# Nor does it know the shorthand `.warm`, whose dot stands where an expression starts.
_LEADING_DOT = re.compile(rb"\.(?<=[\s(\[{,=]\.)(?=[a-z_])(?:new\b)?")
_OPENS_EXPRESSION = (b"(", b"[", b"{", b",", b"=", b":", b"=>", b"?", b"||", b" return", b" case", b" const")
_LOOK_BACK = 200


def opens_expression(source: bytes, at: int) -> bool:
    before = source[max(at - _LOOK_BACK, 0) : at].rstrip()
    return before.endswith(_OPENS_EXPRESSION) and b"//" not in before.rpartition(b"\n")[2]


def _without_shorthand(dot: re.Match[bytes]) -> bytes:
    is_shorthand = opens_expression(dot.string, dot.start())
    return dot[0].replace(b".", b" ").replace(b"new", b"New") if is_shorthand else dot[0]


def prepare(source: bytes) -> bytes:
    source = _LEADING_DOT.sub(_without_shorthand, source)
    return _EMPTY_PATTERN.sub(rb"\1 _", _NAMELESS_LIBRARY.sub(b"        ", source))


DART = Language(
    name="dart",
    recognition=Recognition(extensions=(".dart",), interpreters=("dart",)),
    parsing=Parsing(
        queries=("dart/query.scm",), prepare=prepare, readers={"text": text_of_string}, expand_import=expand_import
    ),
    notation=Notation(
        sigils=b"$",  # in a string
        type_noise=_TYPE_NOISE,
    ),
    keywords=Keywords(null_names=words("null")),
)
