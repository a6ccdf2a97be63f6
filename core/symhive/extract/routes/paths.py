"""Paths as routes write them."""

import re
from collections.abc import Iterable

from symhive.extract.routes.framework import METHODS

_METHOD = re.compile(rf"(?i)(?:\b|(?<=Method))({'|'.join(METHODS)})\b")
_SINGULARS = {"people": "person", "children": "child", **{each: each for each in ("news", "series", "status")}}
_IRREGULAR = re.compile(rf"(?<![a-z])(?:{'|'.join(_SINGULARS)})$")
_FROM_REGEX = (
    (r"\(\?P<(\w+)>(?:[^()]|\([^()]*\))*+\)", r"<\1>"),
    (r"\((?!\?:/)[^()]*\)\??", "<arg>"),
    (r"\(\?:([^()]*)\)\??", r"(\1)"),
    (r"(?<!\\)\.[*+]", "*"),
    (r"^\^|\$$|\\Z$|\\(?=\W)|(?<=/)\?", ""),
)


def joined(parts: Iterable[str], keeps_last_slash: bool = True) -> str:
    written = [part for part in parts if part]
    path = "/" + "/".join(filter(None, (part.strip("/") for part in written)))
    return path.rstrip("/") + "/" if keeps_last_slash and written and written[-1].endswith("/") else path


def methods_in(written: str) -> list[str]:
    """As in `["get", "post"]`, `RequestMethod.GET` and `http.MethodGet`."""
    return list(dict.fromkeys(method.upper() for method in _METHOD.findall(written)))


def from_regex(pattern: str) -> str:
    r"""`^users/(?P<id>\d+)/$` is `users/<id>/`."""
    for syntax, plain in _FROM_REGEX:
        pattern = re.sub(syntax, plain, pattern)
    return pattern


def singular(plural: str) -> str:
    """What a resource calls one of its records."""
    if irregular := _IRREGULAR.search(plural):
        return plural[: irregular.start()] + _SINGULARS[irregular[0]]
    return re.sub(r"(?:(?<=ss|ch|sh|us)e|(?<=x)e|(?<!s))s$", "", re.sub(r"(?<=[^aeiou])ies$", "y", plural))


def plural(name: str) -> str:
    return name if name.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(ch|sh|x)$", r"\1e", name)) + "s"
