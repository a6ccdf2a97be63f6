import re
from collections.abc import Iterator

from symhive.languages.conditionals import join_branches
from symhive.model.facts import piece
from symhive.model.language import Captures, Keywords, Language, Notation, Parsing, Recognition, words


def operator(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Names an operator by its text from the keyword `operator` up to its parameters."""
    yield captures | {"name": piece(captures["name"][0].start_byte, captures["arguments"][0].start_byte)}


CSHARP = Language(
    name="csharp",
    global_names=True,
    recognition=Recognition(extensions=(".cs", ".csx"), aliases=("c#",)),
    parsing=Parsing(queries=("csharp/query.scm",), prepare=join_branches, readers={"operator": operator}),
    notation=Notation(
        separators=(b"?.", b".", b"::"),
        name_marks=b"@",
        type_noise=re.compile(r"\b(?:ref|readonly|scoped|global(?=::))\b|(?<=\[)[^\]]*|(?<=[\w>\]?])\s+\w+(?=\s*[,)])"),
    ),
    keywords=Keywords(null_names=words("null default"), super_names=words("base")),
)
