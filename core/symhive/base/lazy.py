"""Values that are worked out when first asked for, by whichever thread asks."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

from symhive.base.deadline import shared_work

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801
    """A cached property that takes no lock, so two threads may both compute it and must get equal values.

    Before Python 3.12, `functools.cached_property` has one lock for all instances of a class, and so one slow
    question would hold up every other.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type) -> T:
        value: T = instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
        return value


class Once:
    """Costly values by key. Each is made once, under a lock of its own, so only those who need it wait for it."""

    def __init__(self) -> None:
        self.made: dict[Any, Any] = {}
        self._locks: dict[Hashable, Lock] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.made:
            with shared_work(self._locks.setdefault(key, Lock())):
                if key not in self.made:
                    self.made[key] = make()
        value: T = self.made[key]
        return value
