"""Which assignments to a variable can be the last to have run at a place.

A query marks branches, loops and exits. With the functions, they form a tree of regions. A question walks only the
regions that hold an assignment or the place, and carries the set of assignments that may be the latest. Conditions are
never evaluated. So the set may hold an assignment that cannot really reach the place, which only lowers a reference's
confidence. The invariant is that it never lacks one that can.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from symhive.model.facts import Fact
from symhive.model.parsed.scopes import Scopes
from symhive.model.parsed.syntax import Syntax, holds
from symhive.resolve.limits import MAX_BRANCH_DEPTH
from symhive.snapshot.content import Content

UNASSIGNED = -1  # in an answer: the place can be reached without any assignment
_START = attrgetter("start")

_State = int  # a bit set of assignments, whose lowest bit is `UNASSIGNED`; 0 means unreachable
_UNREACHED = 0


class Assignment(NamedTuple):
    written_at: int
    done_at: int  # where it takes effect: after its value, which still sees the previous one
    replaces: bool = True  # False for `x ||= y`


class _Kind(IntEnum):
    """If two regions have the same span, the one whose kind is listed first contains the other."""

    BRANCH = 0
    FUNCTION = 1
    LOOP = 2
    CHOICE = 3  # a statement that has branches


_REPEATED = (_Kind.FUNCTION, _Kind.LOOP)  # any of their assignments may have been the last


class _Region(Struct, eq=False):
    start: int
    end: int
    kind: _Kind
    fact: Fact | None = None  # a function has one only if it is a lambda
    parent: "_Region | None" = None
    branches: list["_Region"] = []
    exit: Fact | None = None  # the first exit, such as a `return`, that is directly in it
    breaks: bool = False  # a case of a switch that ends in `break`
    may_break: bool = False  # a case that has a nested `break`

    def has(self, setting: str) -> bool:
        return self.fact is not None and setting in self.fact.settings

    def outwards(self) -> Iterator["_Region"]:
        region: _Region | None = self
        while region is not None:
            yield region
            region = region.parent


class Flow:
    def __init__(self, content: Content) -> None:
        syntax, scopes = content.derived(Syntax), content.derived(Scopes)
        # Built backwards, so that the earlier pattern wins.
        branches = {each.span: each for each in reversed(syntax.facts("branch"))}.values()
        regions = [_Region(*each.span, _Kind.BRANCH, each) for each in branches]
        regions += [_Region(*owner, _Kind.CHOICE) for owner in {each.owner for each in branches if each.owner}]
        regions += [_Region(*each.span, _Kind.LOOP, each) for each in syntax.facts("loop")]
        regions += [_Region(each.start, each.end, _Kind.FUNCTION, each.fact) for each in scopes.functions()]
        regions.sort(key=lambda region: (region.start, -region.end, region.kind))
        around = _Region(0, scopes.root.end, _Kind.FUNCTION)
        self._regions = [around, *regions]
        self._starts = [region.start for region in self._regions]
        self._named = [each for each in regions if each.kind is _Kind.FUNCTION and each.fact is None]
        for region in regions:
            while around.end <= region.start and around.parent is not None:
                around = around.parent
            region.parent = around
            if region.fact and region.fact.owner == (around.start, around.end):
                around.branches.append(region)
            around = region
        for each in reversed(syntax.within("exit", (0, scopes.root.end))):
            self._add_exit(each)

    def _add_exit(self, leaving: Fact) -> None:
        region = self._at(leaving.span[0])
        if "breaks" in leaving.settings:
            left = next(each for each in region.outwards() if each.has("falls") or each.kind in _REPEATED)
            if left is region:
                left.breaks = True
                return
            left.may_break = True
        if region.kind not in _REPEATED:
            region.exit = leaving

    def _at(self, offset: int) -> _Region:
        last = self._regions[bisect_right(self._starts, offset) - 1]
        return next((each for each in last.outwards() if offset < each.end), self._regions[0])

    def reaching(self, assignments: Sequence[Assignment], at: int) -> list[int]:
        """The positions of the assignments whose value the variable may hold at `at`, in order."""
        places = [*(each.written_at for each in assignments), at]
        home = self._function_around(min(places), max(places))
        # A function with a name can be called at any time, wherever it is written.
        anytime = self._in_named_functions(home, places[:-1], at)
        if (last := self._sure_to_be_last(assignments, at)) is not None:
            return sorted({last, *anytime})
        walk = _Walk(assignments, at, home)
        if not all(map(walk.place, count(), map(self._at, places))):
            return [UNASSIGNED, *range(len(assignments))]
        found = walk.run() | _set_of(anytime)
        return [position for position in range(UNASSIGNED, len(assignments)) if found & _set_of([position])]

    def is_only_source(self, assignment: Assignment, at: int, others: tuple[int, int]) -> bool:
        """Whether `assignment` is the only one that can reach `at`.

        `others` are the offsets of the first and the last.
        """
        home = self._function_around(min(*others, at), max(*others, at))
        first, last = (bisect_right(self._named, offset, key=_START) for offset in (home.start, home.end))
        return first == last and self._sure_to_be_last([assignment], at) is not None

    def _function_around(self, first: int, last: int) -> _Region:
        functions = (each for each in self._at(first).outwards() if each.kind is _Kind.FUNCTION)
        return next((each for each in functions if last < each.end), self._regions[0])

    def _in_named_functions(self, home: _Region, places: list[int], at: int) -> list[int]:
        """The positions of the places that lie in a function inside `home`, unless `at` lies there too."""
        first, last = (bisect_right(self._named, offset, key=_START) for offset in (home.start, home.end))
        if first == last:
            return []
        others = {each for each in self._named[first:last] if not each.start <= at < each.end}
        return [position for position, place in enumerate(places) if not others.isdisjoint(self._at(place).outwards())]

    def _sure_to_be_last(self, assignments: Sequence[Assignment], at: int) -> int | None:
        """The position of the nearest earlier assignment, if every path to `at` passes it. This is the usual case."""
        done = [(each.done_at, position) for position, each in enumerate(assignments) if each.done_at <= at]
        if not done or not (last := assignments[position := max(done)[1]]).replaces:
            return None
        holder = self._at(last.written_at)
        for region in self._at(at).outwards():
            if region is holder:
                return position
            if region.kind in _REPEATED or region.has("recovers") or region.has("always"):
                break
        return None


def _set_of(positions: Iterable[int]) -> _State:
    return sum(1 << (position - UNASSIGNED) for position in positions)


class _Walk:
    """The walk for one call of `Flow.reaching`. The place asked about is numbered as one more assignment."""

    def __init__(self, assignments: Sequence[Assignment], at: int, home: _Region) -> None:
        self._assignments, self._at, self._home = assignments, at, home
        self._use = len(assignments)
        self._steps: dict[_Region, set[_Region | int]] = {}  # what stands directly in each region
        self._inside: dict[_Region, list[int]] = {}  # the assignments at any depth
        self._found = _UNREACHED

    def place(self, position: int, innermost: _Region) -> bool:
        """Records an assignment or the place in its regions. Returns False if it is nested too deeply to walk."""
        step: _Region | int = position
        for depth, region in enumerate(innermost.outwards()):
            if depth > MAX_BRANCH_DEPTH:
                return False
            self._steps.setdefault(region, set()).add(step)
            if position != self._use:
                self._inside.setdefault(region, []).append(position)
            if region is self._home:
                break
            step = region
        return True

    def run(self) -> _State:
        self._through(self._home, _set_of([UNASSIGNED]))
        return self._found

    def _holds_use(self, region: _Region) -> bool:
        return region.start <= self._at < region.end

    def _enter(self, region: _Region, state: _State) -> _State:
        """The state after a region. The branches of a choice are handled by `_through` instead."""
        if region.kind is _Kind.CHOICE:
            return self._through(region, state)
        if region.kind is _Kind.BRANCH:
            return state | self._through(region, state)
        after = state | _set_of(self._inside.get(region, ()))
        if not self._holds_use(region):
            return after
        if region.kind is _Kind.FUNCTION:  # a lambda may run after any later assignment, and a named function after any
            first = region.start if region.fact else 0
            later = (position for position, each in enumerate(self._assignments) if each.done_at >= first)
            self._through(region, after | _set_of(later))
        else:
            self._through(region, state if region.fact and holds(region.fact.value, self._at) else after)
        return after

    def _through(self, region: _Region, state: _State) -> _State:
        """Steps through a region. Each branch starts from the state that the code before it left."""
        entry, ended, falling = state, _UNREACHED, _UNREACHED
        branches = set(region.branches)
        steps = [*self._steps.get(region, set()) | branches, *filter(None, [region.exit])]
        for step in sorted(steps, key=self._order):
            if isinstance(step, Fact):
                state = _UNREACHED
            elif isinstance(step, int):
                state = self._assign(step, state)
            elif step not in branches:
                state = self._enter(step, state)
            elif step.has("always"):
                if self._holds_use(step):
                    self._through(step, self._so_far(region, step, entry))
                state, ended = self._through(step, state | ended), _UNREACHED
            elif step.has("falls"):
                ended |= state | falling | _set_of(self._inside.get(step, ())) if step.may_break else _UNREACHED
                falling = self._through(step, state | falling)
                if step.breaks:
                    ended, falling = ended | falling, _UNREACHED
            else:
                ended |= self._through(step, self._so_far(region, step, entry) if step.has("recovers") else state)
        is_complete = any(each.has("otherwise") for each in branches)
        return ended | falling | (_UNREACHED if is_complete else state)

    def _so_far(self, choice: _Region, handler: _Region, entry: _State) -> _State:
        """The state on entering an error handler. The error can come before or after any assignment above it."""
        inside = self._inside.get(choice, ())
        return entry | _set_of(each for each in inside if self._assignments[each].written_at < handler.start)

    def _assign(self, position: int, state: _State) -> _State:
        if position == self._use:
            self._found |= state
            return state
        return _set_of([position]) | (_UNREACHED if self._assignments[position].replaces else state)

    def _order(self, step: _Region | Fact | int) -> tuple[int, int]:
        """Of the steps at one offset, an assignment comes first, and an exit last."""
        if isinstance(step, int):
            return (self._at, self._use) if step == self._use else (self._assignments[step].done_at, step)
        return (step.span[1] if isinstance(step, Fact) else step.start), self._use + 1
