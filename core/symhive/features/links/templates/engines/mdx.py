"""MDX: Markdown with the imports, components and expressions of JSX."""

from dataclasses import replace

from symhive.features.links.templates.engines.astro import ASTRO
from symhive.features.links.templates.patterns import BRACES

MDX = replace(
    ASTRO,
    endings=(".mdx",),
    # Code that is only shown, and the front matter.
    ignored=r"^[\x20\t]*(```+|~~~+)(?s:.)*?(?:^[\x20\t]*\1|\Z)|(?<!\{)`[^`\n]*`|\A---(?s:.)*?^---",
    code=(r"^export\s((?:.+\n?)+)", rf"({BRACES})"),
)
