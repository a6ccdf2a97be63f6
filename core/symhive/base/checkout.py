"""How a client's checkout compares with the commit that a team's server answers from.

Either the client has sent its working copy and names it, or it only counts the files that differ. Hooks load this too,
so it imports next to nothing.
"""

import re
from typing import NamedTuple, Self

from symhive.base.errors import InvalidError

FORK = "(fork)"  # among a copy's commits, the one at which it left the main branch

_HEADER = re.compile(r"([0-9a-f]{40,64}) (\d{1,9}) (fetched|unfetched) (.+)")
_COPY_HEADER = re.compile(r"(\w{1,64}) (\w{1,64}) (.+)")


class CopyName(NamedTuple):
    id: str
    revision: str
    repo: str

    @classmethod
    def from_header(cls, text: str) -> Self:
        if not (found := _COPY_HEADER.fullmatch(text)):
            raise InvalidError("X-Symhive-Copy is malformed. Write it as: ID REVISION REPO.")
        return cls(*found.groups())

    @property
    def header(self) -> str:
        return " ".join(self)


class Checkout(NamedTuple):
    repo: str
    commit: str  # the commit that the server answers from
    differing: int  # how many files differ from that commit, or from the client's HEAD if it lacks that commit
    is_fetched: bool = True

    @classmethod
    def from_header(cls, text: str) -> Self:
        if not (found := _HEADER.fullmatch(text)):
            raise InvalidError("X-Symhive-Checkout is malformed. Write it as: COMMIT COUNT fetched|unfetched REPO.")
        return cls(found[4], found[1], int(found[2]), found[3] == "fetched")

    @property
    def header(self) -> str:
        return f"{self.commit} {self.differing} {'fetched' if self.is_fetched else 'unfetched'} {self.repo}"

    @property
    def warning(self) -> str:
        """The note to put on answers. It is empty if the checkout is identical to the commit."""
        subject = f"stale: this describes {self.repo} at commit {self.commit[:10]}"
        files = f"{self.differing} file{'s' * (self.differing != 1)}"
        if not self.is_fetched:
            uncommitted = f", and you have uncommitted changes in {files}" * bool(self.differing)
            return f"{subject}, which your checkout lacks{uncommitted}. After `git fetch`, all that differ are counted."
        if not self.differing:
            return ""
        return f"{subject}. Your checkout differs from it in {files}, whose changes the server does not see."
