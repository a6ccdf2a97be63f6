import re
from dataclasses import replace

from symhive.languages.javascript.jsx import hide_ampersands
from symhive.languages.javascript.mending import prepare_tsx, prepare_typescript
from symhive.languages.javascript.specifiers import specifiers
from symhive.languages.javascript.wrapped import wrapped_function
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

_INDEX = re.compile(r"""(?<=[\w>\]])\[["'](\w+)["']\]""")


def indexes_as_members(written: str) -> str:
    """`A["b"]` as `A.b`."""
    return _INDEX.sub(r".\1", written)


JAVASCRIPT = Language(
    name="javascript",
    family="javascript",
    functions_construct=True,
    recognition=Recognition(
        extensions=(".js", ".jsx", ".mjs", ".cjs"), interpreters=("node", "nodejs", "bun"), aliases=("node",)
    ),
    parsing=Parsing(
        readers={"specifiers": specifiers, "wrapped_function": wrapped_function},
        queries=("javascript/wrapped.scm", "javascript/javascript.scm", "javascript/common.scm", "javascript/jsx.scm"),
        preload="at_launch",
        prepare=hide_ampersands,
    ),
    notation=Notation(
        name_marks=b"#",
        type_noise=re.compile(
            r"""\b(?:readonly|typeof|unique|abstract|new)\s|\bthis\s*:[^,)]*,?|"[^"]*"|'[^']*'|//.*|/\*[\s\S]*?\*/"""
        ),
    ),
    keywords=Keywords(
        null_names=words("null undefined"), self_types=frozenset(), constructor_names=words("constructor")
    ),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    functions_construct=False,
    recognition=replace(
        JAVASCRIPT.recognition,
        extensions=(".ts", ".mts", ".cts"),
        interpreters=("ts-node", "tsx", "deno"),
        aliases=("ts",),
    ),
    parsing=replace(
        JAVASCRIPT.parsing,
        queries=("javascript/wrapped.scm", "javascript/typescript.scm", "javascript/common.scm"),
        preload="when_idle",
        prepare=prepare_typescript,
    ),
    notation=replace(JAVASCRIPT.notation, plain_type=indexes_as_members),
)
TSX = replace(
    TYPESCRIPT,
    name="tsx",
    recognition=replace(TYPESCRIPT.recognition, extensions=(".tsx",), interpreters=(), aliases=("typescript", "ts")),
    parsing=replace(
        TYPESCRIPT.parsing, queries=(*TYPESCRIPT.parsing.queries, "javascript/jsx.scm"), prepare=prepare_tsx
    ),
)
