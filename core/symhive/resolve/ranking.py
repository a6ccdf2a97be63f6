"""Weighs overloads against each other, once it is known how each argument suits each of them.

Scores rank the overloads, but the best score is only a guess. An overload is ruled out when it is impossible, or is
beaten at every argument for which the two want different types. One that is merely unlikely is dropped too, but then
the choice is no longer sure.
"""

from collections.abc import Callable, Hashable
from itertools import chain, groupby
from typing import NamedTuple

from symhive.resolve.suiting import EVIDENT, KINDRED, PLAUSIBLE, UNLIKELY, UNRELATED, UNTOLD, Fit
from symhive.snapshot.symbol import Symbol


class Pairing(NamedTuple):
    """How one argument suits its parameter."""

    fit: Fit
    wanted: Hashable  # equal for parameters that take the same values
    takes_anything: bool

    def settles(self, rival: "Pairing") -> bool:
        """Whether this is at least as good as the rival, whatever the argument turns out to be."""
        fit, other = self.fit, rival.fit
        if self.wanted == rival.wanted:
            return True
        if fit.score == other.score and (fit.is_known or fit.score == PLAUSIBLE):
            return fit.detail >= other.detail and not (fit.is_open or (other.is_open and not fit.is_proven))
        if fit.score == PLAUSIBLE:  # it takes anything, so any closer type that may fit would win
            return other.score == UNRELATED
        return fit.is_known and fit.score > other.score

    def usually_settles(self, rival: "Pairing") -> bool:
        """Whether it wins for all but a few types of argument, as `f<T>(T one)` does against `f(object[] many)`."""
        is_kindred = self.fit.score == KINDRED and rival.fit.score < KINDRED and not rival.takes_anything
        return self.settles(rival) or is_kindred or (self.takes_anything and rival.takes_anything)

    def reaches(self, rival: "Pairing") -> bool:
        """Whether it usually settles, leaving type arguments aside."""
        return self.usually_settles(rival) or (self.fit.score == rival.fit.score >= EVIDENT)


class Match(NamedTuple):
    """How the receiver and the arguments of a call suit one overload."""

    pairings: list[Pairing]
    is_possible: bool
    preference: tuple[int, ...]  # decides between overloads that the arguments suit equally

    @property
    def rank(self) -> tuple[float, ...]:
        fits = [each.fit for each in self.pairings]
        details = sum(each.detail for each in fits if each.score != UNTOLD)
        return self.is_possible, sum(each.score for each in fits), details, *self.preference

    @property
    def is_unlikely(self) -> bool:
        return any(each.fit.score in (UNLIKELY, UNRELATED) for each in self.pairings)

    def beats(self, rival: "Match") -> bool:
        return self._wins_by(Pairing.settles, rival)

    def usually_beats(self, rival: "Match") -> bool:
        is_likelier = self.is_possible and rival.is_unlikely and not self.is_unlikely
        # Type arguments that we cannot see seldom undo a closer type at another argument.
        settles = Pairing.reaches if self.rank[1] > rival.rank[1] else Pairing.usually_settles
        return is_likelier or self._wins_by(settles, rival)

    def _wins_by(self, settles: Callable[[Pairing, Pairing], bool], rival: "Match") -> bool:
        if not self.is_possible or self.rank <= rival.rank:
            return False
        # From the end, since only an extension has a pairing for its receiver.
        return not rival.is_possible or all(map(settles, self.pairings[::-1], rival.pairings[::-1]))


def possible_among(matches: dict[Symbol, Match]) -> list[Symbol]:
    """The overloads that are not ruled out, best first."""
    return _unbeaten(matches, Match.beats)


def likely_among(matches: dict[Symbol, Match], caller: Symbol | None) -> list[Symbol]:
    """An overload passes its work to another far more often than it calls itself, unless it suits the call best."""
    likely = _unbeaten(matches, Match.usually_beats)
    others = [each for each in likely if each != caller]
    return others if others and matches[others[0]].rank == matches[likely[0]].rank else likely


def _unbeaten(matches: dict[Symbol, Match], beats: Callable[[Match, Match], bool]) -> list[Symbol]:
    """The overloads that no other beats, best first.

    An argument of unknown type ties all of a visitor's hundreds of overloads. Among equals only a likely one can beat
    another, and any likely one does as well as the rest, so each is weighed against one of its equals.
    """
    ranks = {each: match.rank for each, match in matches.items()}
    kept: list[Symbol] = []
    for _, tied in groupby(sorted(ranks, key=ranks.__getitem__, reverse=True), ranks.__getitem__):
        higher = [matches[each] for each in kept]
        likely_equal: list[Match] = []
        for each in tied:
            if not any(beats(rival, matches[each]) for rival in chain(higher, likely_equal)):
                kept.append(each)
                if not matches[each].is_unlikely:
                    likely_equal = [matches[each]]
    return kept
