import re

from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

JAVA = Language(
    name="java",
    family="jvm",
    global_names=True,
    recognition=Recognition(extensions=(".java",)),
    parsing=Parsing(queries=("java/query.scm",), preload="at_launch"),
    notation=Notation(
        separators=(b".",), type_noise=re.compile(r"@[\w.]+(?:\([^)]*\))?|\bfinal\b|\?\s*(?:extends|super)\b")
    ),
    keywords=Keywords(null_names=words("null")),
)
