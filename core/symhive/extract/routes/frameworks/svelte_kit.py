"""SvelteKit."""

from symhive.extract.routes.by_file import BY_METHOD, DEFAULT, FileRouting, RouteFiles
from symhive.extract.routes.framework import ANY, Framework
from symhive.model.language import words

_ROUTES = r"src/routes(?P<path>(?:/[^/]+)*)"

SVELTE_KIT = FileRouting(
    Framework(words("javascript typescript svelte"), hints=(), verbs={}),
    manifest="package.json",
    dependency=rb'"@sveltejs/kit"\s*:',
    files=(
        RouteFiles(rf"{_ROUTES}/\+server\.[jt]s", (*BY_METHOD, ("fallback", ANY))),
        RouteFiles(rf"{_ROUTES}/\+page(?:\.server)?\.[jt]s", (("load", "GET"), ("actions", "POST"))),
        RouteFiles(rf"{_ROUTES}/\+page(?:@[^/]*)?\.svelte", ((DEFAULT, "GET"),)),
    ),
)
