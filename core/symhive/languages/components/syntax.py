from dataclasses import replace

from symhive.languages.components.markup import svelte_as_script, vue_as_script
from symhive.languages.javascript.mending import prepare_typescript
from symhive.languages.javascript.syntax import TYPESCRIPT

SVELTE = replace(
    TYPESCRIPT,
    name="svelte",
    is_component=True,
    recognition=replace(TYPESCRIPT.recognition, extensions=(".svelte",), interpreters=(), aliases=()),
    parsing=replace(
        TYPESCRIPT.parsing,
        grammar="typescript",
        preload="never",
        queries=(*TYPESCRIPT.parsing.queries, "components/query.scm"),
        prepare=lambda source: prepare_typescript(svelte_as_script(source)),
    ),
)
VUE = replace(
    SVELTE,
    name="vue",
    recognition=replace(SVELTE.recognition, extensions=(".vue",)),
    parsing=replace(SVELTE.parsing, prepare=lambda source: prepare_typescript(vue_as_script(source))),
)
