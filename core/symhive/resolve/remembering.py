"""Remembers the resolver's answers, and ends its recursion at cycles and at a stated depth."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from symhive.resolve.limits import MAX_ANSWERS, MAX_DEPTH, MAX_REPEATS
from symhive.resolve.values import OPAQUE, UNKNOWN, Value, doubted

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

T = TypeVar("T")
P = TypeVar("P", bound="Part | Resolver")
Key = TypeVarTuple("Key")

_NO_CYCLE = MAX_DEPTH + 1


_MISSING = object()


class _Trail(threading.local):
    """Where the question that this thread is answering stands. Other threads never see it."""

    def __init__(self) -> None:
        self.state = _State()


class _State:
    __slots__ = ("cuts", "cycle_depth", "pending", "repeats")

    def __init__(self) -> None:
        self.pending: dict[Hashable, int] = {}  # what is being worked out, each with its depth
        self.cycle_depth = _NO_CYCLE
        self.repeats = 0
        self.cuts = 0  # how often a question lay too deep


class Memory:
    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self.trail = _Trail()


class Part:
    """One concern of the resolver. The parts call each other through it."""

    def __init__(self, resolver: "Resolver") -> None:
        self.resolver = resolver
        self.view = resolver.view
        self.memory = resolver.memory


def remembered(default: Any) -> Callable[[Callable[[P, *Key], T]], Callable[[P, *Key], T]]:
    """`default` is the answer to a question that depends on itself or lies too deep.

    A value that rests on a question that lay too deep is in doubt, since "not found" may be untrue there.
    """

    def decorate(compute: Callable[[P, *Key], T]) -> Callable[[P, *Key], T]:
        @wraps(compute)
        def recall(part: P, *arguments: *Key) -> Any:
            memory, key = part.memory, (compute, *arguments)
            answers = memory.answers
            answer = answers.get(key, _MISSING)
            if answer is not _MISSING:
                return answer
            state = memory.trail.state
            depth = len(pending := state.pending)
            if (met_at := pending.get(key)) is not None:
                state.cycle_depth = min(state.cycle_depth, met_at)
                return default
            if depth == MAX_DEPTH:
                state.cycle_depth = 0
                state.cuts += 1
                return default
            outer_cycle, state.cycle_depth, cuts = state.cycle_depth, _NO_CYCLE, state.cuts
            pending[key] = depth
            try:
                answer = compute(part, *arguments)
            finally:
                del pending[key]
            if state.cuts != cuts and isinstance(answer, Value):
                answer = OPAQUE if answer is UNKNOWN else doubted(answer)
            if state.cycle_depth >= depth:
                state.cycle_depth = outer_cycle
                answers[key] = answer
            else:
                state.cycle_depth = min(state.cycle_depth, outer_cycle)
                state.repeats += 1
                if state.repeats >= MAX_REPEATS:
                    answers[key] = answer
            if depth == 0:
                state.repeats = 0
                if len(answers) > MAX_ANSWERS:
                    answers.clear()
            return answer

        return recall

    return decorate
