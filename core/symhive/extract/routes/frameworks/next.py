"""Next.js: its `app` and `pages` folders."""

import re

from symhive.extract.routes.by_file import BY_METHOD, DEFAULT, FileRouting, RouteFiles, from_brackets
from symhive.extract.routes.framework import ANY, Framework
from symhive.model.language import words

_SCRIPT = r"\.[jt]sx?"
# A folder that starts with `_` is private, and one that starts with `(.` shows another route's page.
_APP = r"(?:src/)?app(?P<path>(?:/(?!_|\(\.)[^/]+)*)"


def _without_slots(folders: str) -> str:
    return from_brackets(re.sub(r"/@[^/]+", "", folders) + "/")


NEXT = FileRouting(
    Framework(words("javascript typescript tsx"), hints=(), verbs={}),
    manifest="package.json",
    dependency=rb'"next"\s*:',
    files=(
        RouteFiles(rf"{_APP}/route{_SCRIPT}", BY_METHOD, _without_slots),
        RouteFiles(rf"{_APP}/page{_SCRIPT}", ((DEFAULT, "GET"),), _without_slots),
        RouteFiles(rf"(?:src/)?pages(?P<path>/api/.+){_SCRIPT}", ((DEFAULT, ANY),)),
        RouteFiles(rf"(?:src/)?pages(?P<path>/(?!_).+){_SCRIPT}", ((DEFAULT, "GET"), ("getServerSideProps", "GET"))),
    ),
)
