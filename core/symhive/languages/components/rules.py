from dataclasses import replace

from symhive.languages.components import svelte, vue
from symhive.languages.components.syntax import SVELTE, VUE
from symhive.languages.javascript.rules import JAVASCRIPT_RULES, TYPESCRIPT_RULES

SVELTE_RULES = replace(
    TYPESCRIPT_RULES,
    language=SVELTE,
    customs=JAVASCRIPT_RULES.customs,
    typing=replace(TYPESCRIPT_RULES.typing, is_typed=False),
    hooks=replace(TYPESCRIPT_RULES.hooks, special_name=svelte.special_name),
)
VUE_RULES = replace(
    SVELTE_RULES,
    language=VUE,
    hooks=replace(
        SVELTE_RULES.hooks,
        special_name=vue.special_name,
        special_callee=vue.special_callee,
        respell=vue.respell,
        search_bodies=True,
    ),
)
