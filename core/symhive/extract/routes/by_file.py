"""What is said of a framework whose routes are the paths of its files.

A shard holds no path, so extraction knows nothing of such a route and it is no symbol. A server works it out from
the path, and the function that the file exports stands for it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symhive.extract.routes.framework import METHODS, Framework

DEFAULT = "default"  # stands for what a file exports without a name
BY_METHOD = tuple((each, each) for each in METHODS)

_BRACKETS = (
    (r"\([^/()]*\)(?=/|$)", ""),  # a group only sorts files
    (r"\[\[?\.\.\.(\w*)(?:=\w+)?\]\]?", r"*\1"),
    (r"\[\[(\w+)(?:=\w+)?\]\]", r":\1?"),
    (r"\[(\w+)(?:=\w+)?\]", r":\1"),
)


def from_brackets(folders: str) -> str:
    """`(shop)/users/[id]/index` is `/users/:id`."""
    for syntax, plain in _BRACKETS:
        folders = re.sub(syntax, plain, folders)
    return re.sub(r"(?:^|/)index$", "", folders)


class RouteFiles(NamedTuple):
    # Matches their paths from the application's folder. The group `path` spells the route, and `method` may too.
    pattern: str
    exports: tuple[tuple[str, str], ...]  # each name that handles requests, with its method
    spell: Callable[[str], str] = from_brackets


@dataclass(frozen=True)
class FileRouting:
    framework: Framework
    manifest: str  # the name of the file that stands in an application's folder
    dependency: bytes  # matches such a file if the application uses the framework
    files: tuple[RouteFiles, ...]  # the first that matches counts
