"""Nuxt: its pages, and the handlers in its `server` folder."""

from symhive.extract.routes.by_file import DEFAULT, FileRouting, RouteFiles
from symhive.extract.routes.framework import ANY, METHODS, Framework
from symhive.model.language import words

_HANDLER = rf"(?:\.(?P<method>{'|'.join(METHODS).lower()}))?\.[jt]s"

NUXT = FileRouting(
    Framework(words("javascript typescript vue"), hints=(), verbs={}),
    manifest="package.json",
    dependency=rb'"(?:nuxt|nitropack)"\s*:',
    files=(
        RouteFiles(rf"(?:src/)?server(?P<path>/api/.+?){_HANDLER}", ((DEFAULT, ANY),)),
        RouteFiles(rf"(?:src/)?server/routes(?P<path>/.+?){_HANDLER}", ((DEFAULT, ANY),)),
        RouteFiles(r"(?:src/|app/)?pages(?P<path>/.+)\.vue", ((DEFAULT, "GET"),)),
    ),
)
