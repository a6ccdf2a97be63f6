"""Lets the readers of routes recurse through code that may be circular or very deep.

A call that depends on itself, or is nested too deeply, gets a default answer. An answer computed from such a default is
kept only until the outermost call returns, because from another starting point it might be complete. All other answers
are cached for good. A reader is used by one thread, so nothing here is locked.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
R = TypeVar("R", bound="Recursive")
Key = TypeVarTuple("Key")

MAX_DEPTH = 70


class Recursive:
    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self.provisional: dict[Hashable, Any] = {}  # answers that are, or depend on, a default
        self.depth = 0
        self.defaults_used = 0


def once(default: Any) -> Callable[[Callable[[R, *Key], T]], Callable[[R, *Key], T]]:
    def decorate(compute: Callable[[R, *Key], T]) -> Callable[[R, *Key], T]:
        @wraps(compute)
        def recall(reader: R, *arguments: *Key) -> Any:
            key = (compute, *arguments)
            if key in reader.answers:
                return reader.answers[key]
            if key in reader.provisional or reader.depth == MAX_DEPTH:
                reader.defaults_used += 1
                return reader.provisional.get(key, default)
            reader.provisional[key], used = default, reader.defaults_used
            reader.depth += 1
            answer = reader.provisional[key] = compute(reader, *arguments)
            reader.depth -= 1
            if reader.defaults_used == used or not reader.depth:
                reader.answers[key] = answer
            if not reader.depth:
                reader.provisional.clear()
            return answer

        return recall

    return decorate
