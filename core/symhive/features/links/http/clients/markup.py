"""The kinds of file from which a browser makes requests, by their links and forms."""

# The extensions of the files that are markup throughout, and of those that are code with markup in it.
MARKUP = (
    ".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".njk", ".twig", ".liquid", ".erb", ".haml", ".slim", ".ejs",
    ".hbs", ".handlebars", ".mustache", ".php", ".cshtml", ".razor", ".tmpl", ".gohtml", ".tpl", ".templ", ".jsp",
    ".ftl", ".ftlh", ".heex", ".eex", ".vue", ".svelte", ".astro",
)  # fmt: skip
WITH_MARKUP = (".jsx", ".tsx", ".js")
