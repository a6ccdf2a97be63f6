"""Remix, and React Router where it reads routes from files in the same way."""

import re

from symhive.extract.routes.by_file import DEFAULT, FileRouting, RouteFiles
from symhive.extract.routes.framework import Framework
from symhive.model.language import words

_EXPORTS = (("loader", "GET"), (DEFAULT, "GET"), *(("action", each) for each in ("POST", "PUT", "PATCH", "DELETE")))


def _from_dots(name: str) -> str:
    """`_shop.users_.$id.edit` is `/users/:id/edit`. Brackets escape, as in `sitemap[.]xml`."""
    segments = []
    for written in re.findall(r"(?:\[[^\]]*\]|[^./])+", name):
        if not written.startswith("_") and written != "index":
            plain = re.sub(r"^\$(?=\w)", ":", re.sub(r"^\((.*)\)$", r"\1?", written.rstrip("_+")))
            segments.append("*" if plain == "$" else re.sub(r"[\[\]]", "", plain))
    return "/".join(segments)


REMIX = FileRouting(
    Framework(words("javascript typescript tsx"), hints=(), verbs={}),
    manifest="package.json",
    dependency=rb'"(?:@remix-run/(?:dev|react)|@react-router/fs-routes|remix-flat-routes)"\s*:',
    files=(RouteFiles(r"app/routes/(?P<path>.+?)(?:/route)?(?<!\.server)\.[jt]sx?", _EXPORTS, _from_dots),),
)
