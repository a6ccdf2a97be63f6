"""A request as data, and the notation for a text of which parts are unknown.

An unknown part is a *hole*, written `${name}` as in a route's pattern. While a URL is worked out, two sorts of hole say
more: `${@name}` is a parameter that no caller has filled yet, and `${=name}` is the URL of the route with that name.
"""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

from symhive.snapshot.symbol import File

PARAMETER, ROUTE_NAME = "@", "="
SEVERAL = "*"  # the name of a hole that may hold any number of segments
UNNAMED = "…"  # the name of a hole that has none
HOLE = re.compile(r"\$\{([^{}]*)\}")
_UNSAFE_IN_HOLE = re.compile(r"[{}/?#$\s]+")
# Placeholders that the client library fills in: `{id}`, `%s`, and `:id` as a whole segment.
_PLACEHOLDER = re.compile(r"(?<!\$)\{+([\w.]*)[^{}/]*\}+|%[sdv]|(?<=/):([A-Za-z_]\w*)(?=/|$)")
_ORIGIN = re.compile(r"(?:(?:\w|\$\{[^{}]*\})+:)?//(?:[^/@]*(?<!\{)@)?([^/]*)")
_QUERY_AT_THE_END = re.compile(r"(?i)\$\{@?(?:[^{}]*[._])?(?:qs|query_?(?:string|params)|(?:search_?)?params)\}$")
_LEADING_HOLES = re.compile(r"(?:\$\{[^{}]*\})+")
_NAMED = re.compile(r"\$\{=([^{}@]*)\}/?$")

# call   a client or a test sends it
# link   a page's link or form, which may well lead to a file or to a page of a front end
# name   a route's name is turned into its URL
Kind = Literal["call", "link", "name"]


class Address(NamedTuple):
    """Where a request goes. With neither a path nor a route's name, that is unknown."""

    path: str = ""  # starts with a slash, and has no query
    host: str = ""  # as the URL spells it, with the port; it may hold holes
    base: str = ""  # the name of the unknown part before the path, such as `ORDERS_URL`
    route_name: str = ""

    @property
    def is_known(self) -> bool:
        return bool(self.path or self.route_name)


class Request(Struct, frozen=True, gc=False):
    """One place may send several, as where a condition chooses the URL."""

    file: File
    start: int  # of the called name, or of the attribute
    name: str  # what is written there
    method: str  # `ANY` where it is unknown
    address: Address
    kind: Kind = "call"
    is_sure: bool = True  # if False, only its looks say that it is a request
    stays_inside: bool = False  # it goes to its own application, as a test client's does
    is_handed: bool = False  # it is in a wrapper whose callers give the URL, so they are the links
    through: "Request | None" = None  # the request inside the wrapper that is called here

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)


def hole(name: str = "") -> str:
    return f"${{{_UNSAFE_IN_HOLE.sub('.', name)[-80:].strip('.') or UNNAMED}}}"


def spelled_part(text: str) -> str:
    """What is left without the holes."""
    return HOLE.sub("", text)


def without_query(url: str) -> str:
    return re.split(r"[?#]", url, maxsplit=1)[0].strip()


def address_of(url: str) -> Address:
    url = _PLACEHOLDER.sub(lambda found: hole(found[1] or found[2] or ""), without_query(url))
    url = _QUERY_AT_THE_END.sub("", url)
    if named := _NAMED.search(url):
        return Address(route_name=named[1])
    host = base = ""
    if origin := _ORIGIN.match(url):
        host, url = origin[1], url[origin.end() :]
        if not url and re.search(r"(?<!:)\$\{[^{}]*\}$", host):  # the hole may hold the path as well
            return Address(host=host)
    elif leading := _LEADING_HOLES.match(url):
        base, url = HOLE.findall(leading[0])[-1].lstrip(PARAMETER), url[leading.end() :]
    elif not url.startswith("/"):
        base = UNNAMED
    path = re.sub(r"/{2,}", "/", f"/{url}").replace("${" + PARAMETER, "${")
    is_unknown = base and set(url) != {"/"} and not spelled_part(url).strip("/")
    if is_unknown or hole(SEVERAL) in path or re.search(r"\s|\$\{=|^/\.{1,2}/|^/\w+:", path):
        return Address(host=host, base=base)
    return Address(path, host, base)
