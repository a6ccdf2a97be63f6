"""Vue and Svelte files, read as TypeScript. The markup is the function that the file exports by default."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from symhive.graph.values import Named, Value
from symhive.languages import javascript
from symhive.languages.components.markup import svelte_as_script, vue_as_script

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver
    from symhive.view.symbol import File


def _method_in_template(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    """A template names the methods of `export default { methods: {...} }` without `this`."""
    around = file.symbol_at(at)
    if around is None or (around.name, around.kind) != ("default", "function"):
        return None
    methods = tuple(each for each in file.named(name) if each.qualified_name == f"default.{name}")
    return Named(methods) if methods else None


SVELTE = replace(
    javascript.TYPESCRIPT,
    name="svelte",
    grammar="typescript",
    queries=(*javascript.TYPESCRIPT.queries, "components/query.scm"),
    extensions=(".svelte",),
    interpreters=(),
    aliases=(),
    prepare=svelte_as_script,
    is_typed=False,
)
VUE = replace(SVELTE, name="vue", extensions=(".vue",), prepare=vue_as_script, special_name=_method_in_template)
