import re
from dataclasses import replace

from symhive.languages.javascript import rules
from symhive.languages.javascript.jsx import hide_ampersands
from symhive.languages.javascript.library import LIBRARY
from symhive.languages.javascript.mending import prepare_tsx, prepare_typescript
from symhive.languages.javascript.modules import locate
from symhive.model.language import Language, Visibility, visibility_by_keyword, words
from symhive.snapshot.symbol import Symbol

_member_visibility = visibility_by_keyword("public")


def visibility(symbol: Symbol) -> Visibility:
    if symbol.name.startswith("#"):
        return "private"
    if symbol.kind in ("method", "field"):
        return _member_visibility(symbol)
    return "public" if {"export", "exports"}.intersection(symbol.modifiers) else "package"


def store_names(symbol: Symbol, name: str) -> list[str]:
    """Any variable may hold a store, which a Svelte component reads with a `$` before its name."""
    return [f"${name}"] if symbol.kind in ("variable", "constant") else []


JAVASCRIPT = Language(
    name="javascript",
    queries=("javascript/javascript.scm", "javascript/common.scm", "javascript/jsx.scm"),
    extensions=(".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node", "nodejs", "bun"),
    aliases=("node",),
    family="javascript",
    prepare=hide_ampersands,
    visibility=visibility,
    name_marks=b"#",
    type_noise=re.compile(
        r"""\b(?:readonly|typeof|unique|abstract|new)\s|\bthis\s*:[^,)]*,?|"[^"]*"|'[^']*'|//.*|/\*[\s\S]*?\*/"""
    ),
    null_names=words("null undefined"),
    self_types=frozenset(),
    constructor_names=words("constructor"),
    functions_bind_this=True,
    object_literals=True,
    hoists=True,
    is_typed=False,
    library=LIBRARY,
    locate=locate,
    special_name=rules.special_name,
    special_call=rules.special_call,
    respell=store_names,
    special_parameter=rules.documented_parameter,
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    queries=("javascript/typescript.scm", "javascript/common.scm"),
    extensions=(".ts", ".mts", ".cts"),
    interpreters=("ts-node", "tsx", "deno"),
    aliases=("ts",),
    prepare=prepare_typescript,
    plain_type=rules.indexes_as_members,
    types_name_values=True,
    special_parameter=None,
    is_typed=True,
)
TSX = replace(
    TYPESCRIPT,
    name="tsx",
    queries=(*TYPESCRIPT.queries, "javascript/jsx.scm"),
    extensions=(".tsx",),
    interpreters=(),
    aliases=("typescript", "ts"),
    prepare=prepare_tsx,
)
