"""Remembers the resolver's answers, and ends its recursion at cycles and at a stated depth."""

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


class _Pending(int):
    """Stands in for an answer that is being worked out at this depth."""


_PENDING = [_Pending(depth) for depth in range(MAX_DEPTH + 1)]


class Memory:
    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self.depth = 0
        self.cycle_depth = _NO_CYCLE
        self.repeats = 0
        self.cuts = 0  # how often a question lay too deep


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
            answers, depth = memory.answers, memory.depth
            answer = answers.setdefault(key, _PENDING[depth])
            if answer is not _PENDING[depth]:
                if type(answer) is not _Pending:
                    return answer
                memory.cycle_depth = min(memory.cycle_depth, answer)
                return default
            if depth == MAX_DEPTH:
                del answers[key]
                memory.cycle_depth = 0
                memory.cuts += 1
                return default
            outer_cycle, memory.cycle_depth, memory.depth = memory.cycle_depth, _NO_CYCLE, depth + 1
            cuts = memory.cuts
            try:
                answer = compute(part, *arguments)
                if memory.cuts != cuts and isinstance(answer, Value):
                    answer = OPAQUE if answer is UNKNOWN else doubted(answer)
                answers[key] = answer
            except BaseException:
                del answers[key]
                raise
            finally:
                memory.depth = depth
            if memory.cycle_depth >= depth:
                memory.cycle_depth = outer_cycle
            else:
                memory.cycle_depth = min(memory.cycle_depth, outer_cycle)
                memory.repeats += 1
                if memory.repeats < MAX_REPEATS:
                    del answers[key]
            if depth == 0:
                memory.repeats = 0
                if len(answers) > MAX_ANSWERS:
                    answers.clear()
            return answer

        return recall

    return decorate
