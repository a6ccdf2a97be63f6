"""The bookkeeping of evaluation: what is known already, what it rests on, and how many steps are left."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from symhive.features.links.http.basis import Basis
from symhive.features.links.http.things import UNKNOWN, Expression, Frame, Ours, Things

MAX_DEPTH = 28
MAX_STEPS = 600  # for one request, through all its wrappers


class Work:
    """An expression that is too deep, too costly or part of a cycle is unknown."""

    def __init__(self) -> None:
        self.basis = Basis.empty()
        self.nesting = 0  # of `apart`
        self._known: dict[Expression, Things] = {}
        self._under_way: set[Expression] = set()
        self._steps = 0
        self._frames: dict[tuple[Frame, Ours | None], Frame] = {}

    @contextmanager
    def apart(self) -> Iterator[Basis]:
        """The work inside the block reuses nothing from outside it, so its basis is whole."""
        outer = self.basis, self._known, self._frames, self._steps
        self.basis, self._known, self._frames, self.nesting = Basis.empty(), {}, {}, self.nesting + 1
        try:
            yield self.basis
        finally:
            (self.basis, self._known, self._frames, self._steps), self.nesting = outer, self.nesting - 1

    def frame_for(self, outer: Frame, this: Ours | None) -> Frame:
        """The same one each time, so that what is known about an object's fields is found again."""
        if (outer, this) not in self._frames:
            self._frames[outer, this] = Frame(outer.arguments, this)
        return self._frames[outer, this]

    @property
    def is_spent(self) -> bool:
        return self._steps > MAX_STEPS

    def start_request(self) -> None:
        self._steps = 0

    def once(self, expression: Expression, evaluate: Callable[[Expression], Things]) -> Things:
        if expression in self._known:
            return self._known[expression]
        self._steps += 1
        if self.is_spent or len(self._under_way) > MAX_DEPTH or expression in self._under_way:
            return UNKNOWN
        self.basis.note(expression.file, expression.span[0])
        self._under_way.add(expression)
        try:
            found = evaluate(expression)
        finally:
            self._under_way.discard(expression)
        if not self.is_spent:
            self._known[expression] = found
        return found
