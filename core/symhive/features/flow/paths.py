"""The likeliest path between two sets of places.

It is Dijkstra's search, run from both ends by turns. Forwards it sees what a body calls. Backwards it sees who calls a
name, which finds callbacks and unresolved calls that the other side would miss. The side that has cost less so far
takes the next turn. Effort is counted in source read and not in time, so one question always gets the same answer.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from symhive.base.deadline import time_is_up
from symhive.features.flow.steps import Place, Step, Steps, file_of
from symhive.snapshot.origin import is_generated, is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol

BYTES_PER_EFFORT = 1000
GENERATED_COST = 3
MAX_COST = 25  # of a path; a dearer one is a chain of guesses


class Frontier:
    """The places reached from some origins, each with the last step of the cheapest way there.

    `strictly` follows neither guesses nor redirects.
    """

    def __init__(self, steps: Steps, origins: Iterable[Place], backwards: bool = False, strictly: bool = False) -> None:
        self.costs: dict[Place, float] = dict.fromkeys(origins, 0)
        self.expanded: list[Place] = []
        self.effort = 0.0
        self._steps, self._backwards, self._strictly = steps, backwards, strictly
        self._last: dict[Place, Step] = {}
        self._order = count()
        self._waiting = [(0.0, next(self._order), each) for each in self.costs]
        self.allows_tests = any(map(is_in_test, self.costs))

    @property
    def next_cost(self) -> float:
        """Infinite when nothing is left."""
        while self._waiting and self._waiting[0][0] > self.costs[self._waiting[0][2]]:
            heapq.heappop(self._waiting)
        return self._waiting[0][0] if self._waiting else inf

    def advance(self) -> list[Place]:
        """Follows the steps of the nearest place, and returns the places to which it found a cheaper way."""
        cost, _, place = heapq.heappop(self._waiting)
        self.expanded.append(place)
        improved = []
        for step in self._steps_at(place):
            end = step.source if self._backwards else step.target
            if end is None or (total := cost + step.cost + self._detour(end)) >= self.costs.get(end, MAX_COST):
                continue
            is_loose = step.confidence == "low" or step.is_redirect
            if not (self._strictly and is_loose) and (self.allows_tests or not is_in_test(end)):
                self.costs[end], self._last[end] = total, step
                heapq.heappush(self._waiting, (total, next(self._order), end))
                improved.append(end)
        return improved

    def _detour(self, end: Place) -> float:
        """Generated stubs and getters are so many that they would use up a search that has no goal."""
        return GENERATED_COST if self._strictly and not self._backwards and is_generated(file_of(end)) else 0

    def _steps_at(self, place: Place) -> Iterable[Step]:
        if not self._backwards:
            size = place.content.size if isinstance(place, File) else place.definition.end - place.definition.start
            found = self._steps.out_of(place)
            self.effort += 1 + size // BYTES_PER_EFFORT if found else 0.25  # a type or a plain value is hardly read
            return found
        if isinstance(place, File):
            return ()
        self.effort += 1 + self._steps.effort_into(place)
        return self._steps.into(place, self.allows_tests)

    def way_to(self, place: Place) -> list[Step]:
        """In the order in which control takes them."""
        found = list(self._back_from(place))
        return found if self._backwards else found[::-1]

    def _back_from(self, place: Place | None) -> Iterator[Step]:
        while place is not None and (step := self._last.get(place)):
            yield step
            place = step.target if self._backwards else step.source


class Search(NamedTuple):
    path: list[Step]  # empty if there is none
    forwards: Frontier
    backwards: Frontier

    @property
    def is_unbroken(self) -> bool:
        return bool(self.path) and all(each.confidence != "low" for each in self.path)


def shortest_path(steps: Steps, starts: Sequence[Place], goals: Sequence[Symbol], effort: int) -> Search:
    """No start may be a goal."""
    forwards, backwards = Frontier(steps, starts), Frontier(steps, goals, backwards=True)
    forwards.allows_tests = backwards.allows_tests = forwards.allows_tests or backwards.allows_tests
    best, meeting = inf, None
    while forwards.effort + backwards.effort < effort and not time_is_up():
        sides = [each for each in (forwards, backwards) if each.next_cost < inf]
        # Each side sees steps that the other does not, so both goals and starts are expanded in any case.
        if not sides or (all(each.next_cost for each in sides) and sum(each.next_cost for each in sides) >= best):
            break
        for place in min(sides, key=lambda each: (each.next_cost > 0, each.effort)).advance():
            if (cost := forwards.costs.get(place, inf) + backwards.costs.get(place, inf)) < best:
                best, meeting = cost, place
    path = [] if meeting is None else forwards.way_to(meeting) + backwards.way_to(meeting)
    return Search(path, forwards, backwards)


def is_in_test(place: Place) -> bool:
    return is_test_path(place.path) if isinstance(place, File) else is_test(place)
