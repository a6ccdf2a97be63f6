"""Vue and Svelte files, read as TypeScript. The markup is the function that the file exports by default."""

from dataclasses import replace

from symhive.languages import javascript
from symhive.languages.components import svelte, vue
from symhive.languages.components.markup import svelte_as_script, vue_as_script
from symhive.languages.javascript.mending import prepare_typescript

SVELTE = replace(
    javascript.TYPESCRIPT,
    name="svelte",
    grammar="typescript",
    queries=(*javascript.TYPESCRIPT.queries, "components/query.scm"),
    extensions=(".svelte",),
    interpreters=(),
    aliases=(),
    prepare=lambda source: prepare_typescript(svelte_as_script(source)),
    is_typed=False,
    special_name=svelte.special_name,
)
VUE = replace(
    SVELTE,
    name="vue",
    extensions=(".vue",),
    prepare=lambda source: prepare_typescript(vue_as_script(source)),
    special_name=vue.special_name,
    special_callee=vue.special_callee,
    respell=vue.respell,
)
