import re

from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

PYTHON = Language(
    name="python",
    assignments_declare=True,
    receiver_is_parameter=True,
    recognition=Recognition(
        extensions=(".py", ".pyi", ".pyw"), interpreters=("python", "pypy", "uv"), aliases=("python3",)
    ),
    parsing=Parsing(queries=("python/query.scm",), is_preloaded=True, sample=b"def probe(): ...\n"),
    notation=Notation(
        separators=(b".",), type_noise=re.compile(r"""\bLiteral\[[^\]]*\]|["']|#.*"""), colon_labels=False
    ),
    keywords=Keywords(
        null_names=words("None"),
        self_names=frozenset(),
        class_names=words("cls"),
        self_types=words("Self"),
        constructor_names=words("__init__"),
    ),
)
