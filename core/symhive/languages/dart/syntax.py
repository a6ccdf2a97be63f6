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


def prepare(source: bytes) -> bytes:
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
