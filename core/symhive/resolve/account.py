"""What is known of a symbol's uses, and how the symbols of one name share the work.

A thousand methods may be called `run`, and an impact analysis can ask about all of them. Going through every `run` in
the repository for each would be quadratic. So the places of a name are sorted once, into a `Tally`, from which each
symbol looks up its own. The places of doubtful meaning are doubtful for all the symbols alike. An `Account` therefore
shares that list, and notes only which of them do not count for its symbol.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from symhive.resolve.reference import Leftover, Reference
from symhive.snapshot.symbol import File, Symbol

_START = attrgetter("start")


class Tally:
    """The places that hold one name. `held_by` gives the functions that a called variable may hold."""

    def __init__(self, places: Iterable[Reference | Leftover], held_by: Callable[[Reference], Iterable[Symbol]]):
        self.bound: dict[Symbol, list[Reference]] = {}  # by each definition that they may mean
        self.held: dict[Symbol, list[Reference]] = {}  # calls of a variable, by each function that it may hold
        self.doubtful: list[Leftover] = []
        self._mentions: dict[File, list[Leftover]] = {}
        for each in places:
            if isinstance(each, Leftover):
                self.doubtful.append(each)
                continue
            for symbol in each.targets:
                self.bound.setdefault(symbol, []).append(each)
            for symbol in held_by(each):
                self.held.setdefault(symbol, []).append(each)
            if each.confidence != "high":
                self.doubtful.append(leftover := each.left_over(each.doubt))
                if each.doubt == "mention":
                    self._mentions.setdefault(each.file, []).append(leftover)

    def mentions_within(self, symbol: Symbol) -> list[Leftover]:
        """Those in its own comment, docstring and messages, which go when it goes."""
        definition, mentions = symbol.definition, self._mentions.get(symbol.file, [])
        start = min(definition.start, definition.doc_start if definition.doc_end else definition.start)
        return mentions[bisect_left(mentions, start, key=_START) : bisect_left(mentions, definition.end, key=_START)]


class Account(NamedTuple):
    references: list[Reference]  # bound to the symbol, its definition included
    unread: Mapping[str, str]  # files that could not be searched, each with the reason
    own_leftovers: list[Leftover]  # which are no doubt for its namesakes
    explained: Mapping[Tally, frozenset[Leftover]]  # of each tally's doubtful places, those that do not count

    @property
    def leftovers(self) -> list[Leftover]:
        """The places that may use the symbol, and are not among its references."""
        return leftovers_in([self])

    @property
    def is_settled(self) -> bool:
        """Only then may an answer say that there is no other use."""
        is_explained = all(places.issuperset(tally.doubtful) for tally, places in self.explained.items())
        return is_explained and not self.own_leftovers and not self.unread

    def lacking(self, skipped: Iterable[str]) -> "Account":
        """The same, with the admission that these files were not searched."""
        return self._replace(unread={**self.unread, **out_of_time(skipped)})


def out_of_time(paths: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(paths, "time ran out")


def leftovers_in(accounts: Sequence[Account]) -> list[Leftover]:
    """The places that are left over in any of them. A shared list is gone through once."""
    explained: dict[Tally, frozenset[Leftover]] = {}
    for account in accounts:
        for tally, places in account.explained.items():
            explained[tally] = explained.get(tally, places) & places
    shared = [each for tally, places in explained.items() for each in tally.doubtful if each not in places]
    return shared + [each for account in accounts for each in account.own_leftovers]
