"""Remembers the resolver's answers, and ends its recursion at cycles and at a stated depth.

Inference asks the same small questions again and again, such as what a function returns, and real code makes them
circular: `a` returns `b()`, which returns `a()`. A method marked `@remembered` is worked out once for each set of
arguments. A question that meets itself on the way, or lies deeper than `MAX_DEPTH`, gets the method's default instead.

The invariant is that a remembered answer does not depend on who asked first. An answer that used such a default for a
question *further out* is only true on this way there, so it is returned but not kept. The question at which the cycle
began has seen all of it, and is kept. There is one exception: a dense cycle would take exponential time, so after
`MAX_REPEATS` discarded answers within one outermost question, they are kept as they are.

All threads share the answers, without a lock. Two may work out the same one, and then store equal values. What is
still being worked out belongs to one thread, so no thread ever takes another's question for a cycle. Answers may be
dropped at any moment to stay within `ANSWERS_BYTES`, so never rely on getting the same object twice.

After a save that keeps every interface, the next view inherits the answers (`findings.py` decides). An answer can only
be out of date then if it points into an edited file. So each is checked for that when it is first asked for again.
"""

import threading
from collections.abc import Callable, Hashable, Mapping
from enum import Enum
from functools import wraps
from itertools import count
from types import NoneType
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from msgspec import Struct, structs

from symhive.base.allowance import Allowance, Cache
from symhive.base.deadline import checkpoint
from symhive.model.facts import Fact
from symhive.resolve.clues import Resting, opened, with_clues
from symhive.resolve.limits import ANSWERS_BYTES, MAX_DEPTH, MAX_REPEATS
from symhive.resolve.values import OPAQUE, UNKNOWN, Value, doubted
from symhive.snapshot.symbol import File

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

T = TypeVar("T")
P = TypeVar("P", bound="Part | Resolver")
Key = TypeVarTuple("Key")

_NO_CYCLE = MAX_DEPTH + 1
_MISSING = object()
# Measured averages. An answer's include its key and the facts that this keeps alive after their file was forgotten.
_BYTES_PER_ANSWER = 320
_BYTES_PER_ITEM = 80
_COLLECTIONS = frozenset({tuple, list, frozenset, dict})
_PLAIN = (str, int, NoneType, bytes, Enum, Fact)  # a fact never comes without its file
_CHARGE_STEP = 20_000  # bytes; charging takes a lock, so it is not done for each answer

allowance = Allowance(ANSWERS_BYTES)
_method_numbers = count()


class _Trail(threading.local):
    """Where the question that this thread is answering stands. Other threads never see it."""

    def __init__(self) -> None:
        self.state = _State()


class _State:
    __slots__ = ("cuts", "cycle_depth", "pending", "repeats", "uncharged")

    def __init__(self) -> None:
        self.pending: dict[Hashable, int] = {}  # what is being worked out, each with its depth
        self.cycle_depth = _NO_CYCLE  # of the outermost pending question that was met again
        self.repeats = 0  # answers that were discarded because of a cycle
        self.uncharged = 0  # bytes
        self.cuts = 0  # how often a question lay too deep


class Memory(Cache):
    """One resolver's answers."""

    def __init__(self, has_clues: bool = False) -> None:
        super().__init__(allowance)
        self.has_clues = has_clues  # whether answers are kept with their clues (`clues.py`)
        self.trail = _Trail()
        self.inherited: dict[Hashable, Any] = {}  # from earlier views, and not checked yet
        self._files: Mapping[str, File] = {}

    def forget(self) -> None:
        super().forget()
        self.inherited.clear()

    def handed_to(self, files: Mapping[str, File]) -> "Memory":
        """For a view with these files, whose interfaces are those of this one's."""
        following, size = Memory(), self.share.take_over()
        following.inherited, following._files = self.inherited | self.entries, files
        following.share.charge(size)
        return following

    def adopted(self, key: Hashable) -> Any:
        answer = self.inherited.get(key, _MISSING)
        if answer is _MISSING or not _points_only_into(self._files, answer):
            return _MISSING
        self.entries[key] = answer
        return answer

    @property
    def is_deep(self) -> bool:
        """Whether this thread's question has used half of its depth."""
        return len(self.trail.state.pending) > MAX_DEPTH // 2


def _points_only_into(files: Mapping[str, File], answer: object) -> bool:
    """False also where the answer holds something that cannot be looked into."""
    parts = [answer]
    for part in parts:
        if type(part) is File:
            if files.get(part.path) is not part:
                return False
        elif isinstance(part, _PLAIN):
            continue
        elif isinstance(part, Struct):
            parts += structs.astuple(part)
        elif isinstance(part, dict):
            parts += part.items()
        elif isinstance(part, tuple | list | frozenset):
            parts += part
        else:
            return False
    return True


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
        # With a number in place of the function, most keys are tuples that the garbage collector need not visit.
        number = next(_method_numbers)

        @wraps(compute)
        def recall(part: P, *arguments: *Key) -> Any:
            memory, key = part.memory, (number, *arguments)
            answers = memory.entries
            answer = answers.get(key, _MISSING)
            if answer is _MISSING and memory.inherited:
                answer = memory.adopted(key)
            if answer is not _MISSING:
                return opened(answer) if memory.has_clues else answer
            state = memory.trail.state
            depth = len(pending := state.pending)
            if (met_at := pending.get(key)) is not None:
                state.cycle_depth = min(state.cycle_depth, met_at)
                return default
            if depth == MAX_DEPTH:
                state.cycle_depth = 0
                state.cuts += 1
                return default
            checkpoint()
            if depth == 0:
                state.repeats = 0
            outer_cycle, state.cycle_depth, cuts = state.cycle_depth, _NO_CYCLE, state.cuts
            pending[key] = depth
            try:
                kept = with_clues(compute, part, *arguments) if memory.has_clues else compute(part, *arguments)
            finally:
                del pending[key]
            answer = opened(kept)
            if state.cuts != cuts and isinstance(answer, Value):
                answer = OPAQUE if answer is UNKNOWN else doubted(answer)
                kept = kept._replace(answer=answer) if type(kept) is Resting else answer
            if state.cycle_depth >= depth:
                state.cycle_depth = outer_cycle
            else:
                state.cycle_depth = min(state.cycle_depth, outer_cycle)
                state.repeats += 1
                if state.repeats < MAX_REPEATS:
                    return answer
            answers[key] = kept
            items = kept.clues if type(kept) is Resting else answer if type(answer) in _COLLECTIONS else ()
            state.uncharged += _BYTES_PER_ANSWER + len(items) * _BYTES_PER_ITEM
            if state.uncharged > _CHARGE_STEP:
                memory.share.charge(state.uncharged)
                state.uncharged = 0
            return answer

        return recall

    return decorate
