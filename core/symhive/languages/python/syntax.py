import re

from symhive.languages.python.notebooks import is_python_notebook, without_magics
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

PYTHON = Language(
    name="python",
    assignments_declare=True,
    receiver_is_parameter=True,
    recognition=Recognition(
        extensions=(".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy", "uv"),
        aliases=("python3",),
        claims=is_python_notebook,
    ),
    parsing=Parsing(
        queries=("python/query.scm",), prepare=without_magics, preload="at_launch", sample=b"def probe(): ...\n"
    ),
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
