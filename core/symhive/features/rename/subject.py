"""The symbols that a rename is about, and the terms in which it judges a place."""

from enum import Enum, auto
from typing import NamedTuple

from symhive.resolve.account import leftovers_in
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Doubt, Reference
from symhive.snapshot.symbol import File, Symbol

Place = tuple[File, int]


class Verdict(Enum):
    """In the order in which an answer lists them."""

    CERTAIN = auto()  # it is renamed
    UNCERTAIN = auto()  # code that may mean the symbol
    TEMPLATE = auto()  # a file of another type that may mean it
    UNLIKELY = auto()  # code that seems to mean something of a library's
    QUOTED = auto()  # a string that something may look up
    PROSE = auto()  # any other string, a comment or a document


_BY_DOUBT = {"other_file": Verdict.TEMPLATE, "string": Verdict.QUOTED, "mention": Verdict.PROSE}


class RenameSite(NamedTuple):
    file: File
    start: int
    name: str
    verdict: Verdict

    @property
    def end(self) -> int:
        return self.start + len(self.name.encode())


class Subject:
    """A symbol with all the definitions that must keep one name with it. The one that was asked for is first."""

    def __init__(self, graph: Graph, family: list[Symbol]) -> None:
        self.graph, self.family, self.members = graph, family, frozenset(family)
        self.name, self.language = family[0].name, language_in(family[0].file)
        self.is_member = family[0].kind in ("method", "field")
        self.definitions = {(each.file, each.definition.name_start) for each in family}
        self.by_file: dict[File, list[Symbol]] = {}
        for member in family:
            self.by_file.setdefault(member.file, []).append(member)
        accounts = graph.accounts(family)
        self.references: dict[Place, Reference] = {
            (each.file, each.start): each for each in graph.references_to_any(family)
        }
        self.doubts: dict[Place, Doubt] = {
            (each.file, each.start): each.doubt
            for each in leftovers_in(accounts)
            if each.file.content.source.startswith(self.name.encode(), each.start)  # and no other spelling
        }
        self.unread = {path: reason for account in accounts for path, reason in account.unread.items()}

    def end_of(self, start: int) -> int:
        return start + len(self.name.encode())

    def by_doubt(self, file: File, start: int) -> Verdict | None:
        """The verdict that follows from the resolver's doubt about a place. `None`: it has no doubt there."""
        doubt = self.doubts.get((file, start))
        if doubt == "outside" and not self.is_member:  # a library hands back our objects, but hardly our functions
            return Verdict.UNLIKELY
        return doubt and _BY_DOUBT.get(doubt, Verdict.UNCERTAIN)
