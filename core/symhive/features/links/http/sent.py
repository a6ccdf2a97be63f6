"""A request whose URL is still a text, in which parameters may be waiting for a caller."""

import re
from typing import NamedTuple

from symhive.features.links.http.request import Kind, Request, address_of, spelled_part, without_query
from symhive.snapshot.symbol import File

_PARAMETER = re.compile(r"\$\{=?@([^{}]*)\}")
_GLUED_TO_THE_END = re.compile(r"(?<!/)\$\{@([^{}]*)\}(?:\$\{[^{}]*\}|/)*$")
_IDENTIFIES = re.compile(r"(?i:(?:^|[._])(?:id|pk|uuid|slug|code|key|token)s?$)|[a-z](?:I[dD]|Key)s?$")
_LOCATES = re.compile(r"(?i)(?:ur[li]|path|endpoint|route|resource|href)$")


class Sent(NamedTuple):
    """Its fields are those of `Request`."""

    method: str
    url: str
    kind: Kind = "call"
    is_sure: bool = True
    stays_inside: bool = False
    through: Request | None = None

    @property
    def parameters(self) -> set[str]:
        return {each.partition(".")[0] for each in _PARAMETER.findall(without_query(self.url))}

    @property
    def is_open(self) -> bool:
        """Whether a caller may decide the route. A parameter that holds a record's id decides none."""
        url = without_query(self.url)
        names = _PARAMETER.findall(url)
        return bool(names) and (not spelled_part(url).strip("/") or not all(map(_IDENTIFIES.search, names)))

    @property
    def is_handed(self) -> bool:
        """`/users/${name}` holds its URL, and `/api${path}` does not."""
        glued = _GLUED_TO_THE_END.search(without_query(self.url))
        return self.is_open and (bool(glued and names_a_url(glued[1])) or not address_of(self.url).is_known)

    def at(self, file: File, start: int, name: str) -> Request:
        address, is_handed = address_of(self.url), self.is_handed
        address = address._replace(path="") if is_handed else address
        return Request(
            file, start, name, self.method, address, self.kind, self.is_sure, self.stays_inside, is_handed, self.through
        )


def names_a_url(variable: str) -> bool:
    return _LOCATES.search(variable) is not None
