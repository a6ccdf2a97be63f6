"""The bookkeeping of evaluation: what is known already, what it rests on, and how many steps are left."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from symhive.features.links.http.basis import Basis
from symhive.features.links.http.things import UNKNOWN, Expression, Frame, Things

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
        self._frames: dict[Hashable, Frame] = {}

    @contextmanager
    def apart(self) -> Iterator[Basis]:
        """The work inside the block reuses nothing from outside it, so its basis is whole."""
        outer = self.basis, self._known, self._frames, self._steps
        self.basis, self._known, self._frames, self.nesting = Basis.empty(), {}, {}, self.nesting + 1
        try:
            yield self.basis
        finally:
            (self.basis, self._known, self._frames, self._steps), self.nesting = outer, self.nesting - 1

    def shared(self, frame: Frame) -> Frame:
        """One object for equal frames, so that what was worked out in one of them is found again."""
        return frame if frame.rests else self._frames.setdefault((frame.this, *frame.arguments.items()), frame)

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
