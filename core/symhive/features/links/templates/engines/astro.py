"""Astro's pages and components, whose names are those that their scripts import."""

from symhive.features.links.templates.engine import Binder, Engine
from symhive.features.links.templates.expressions import Notation
from symhive.features.links.templates.patterns import BRACES, ITEM, NAME, STRING
from symhive.features.links.templates.scripts import imports_in
from symhive.model.language import words

ASTRO = Engine(
    words("javascript typescript tsx vue svelte"),
    endings=(".astro",),
    ignored=r"<!--(?s:.)*?(?:-->|\Z)|<style\b(?s:.)*?(?:</style>|\Z)",
    code=(r"\A\W*?---((?s:.)*?)^---", r"<script\b[^>]*>((?s:.)*?)(?:</script>|\Z)", rf"({BRACES})"),
    tags=(r"<([A-Z]\w*)(?![\w.])",),
    notation=Notation(
        literal=rf"{STRING}|`[^`]*`|//.*|/\*(?s:.)*?\*/|</\w+|(?<=[\w\"'])>[^<>{{}}]*(?=<)", holes=r"\$\{([^{}]*)\}"
    ),
    binders=(Binder(rf"\b(?:const|let|var)\s (?P<name>{NAME}) = (?:await\s|new\s)? (?P<value>{ITEM})"),),
    imports=imports_in,
    script="typescript",
    names_code=True,
    common=words("name title value data length body slug description props params href text type date"),
    has_plain_objects=True,
    builtins=words("Astro"),
)
