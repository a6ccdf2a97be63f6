"""Keeps a process's caches within a number of bytes, however many views and threads fill them.

Whoever caches something charges its estimated size to a share of an allowance. When the allowance is overdrawn, the
owners whose shares were charged longest ago are told to forget all that they hold. Reading a cache is never recorded,
so it needs no lock and costs nothing.

The invariant is that everything cached has been charged to a share that is still listed. For that, store first and
charge afterwards. In return, an owner must be ready to lose its contents at any moment, from any thread.
"""

import math
from collections import OrderedDict
from threading import Lock
from typing import Any, Protocol
from weakref import WeakSet, ref

NEARLY_FULL = 0.9


class Forgetful(Protocol):
    def forget(self) -> None: ...


class Allowance:
    def __init__(self, limit: int, largest_share: float = math.inf) -> None:
        """No owner counts for more than `largest_share` of the limit, however much it holds."""
        self.limit, self._largest_share = limit, largest_share
        self.used = 0
        self._shares: OrderedDict[Share, None] = OrderedDict()
        self._lock = Lock()
        _allowances.add(self)

    def charge(self, share: "Share", size: int) -> None:
        owners = []
        with self._lock:
            self._shares[share] = None
            self._shares.move_to_end(share)
            size = int(min(size, self.limit * self._largest_share - share.size))
            share.size += size
            self.used += size
            while self.used > self.limit:
                oldest, _ = self._shares.popitem(last=False)
                self.used -= oldest.size
                oldest.size = 0
                owners.append(oldest.owner())
        for owner in owners:
            if owner is not None:
                owner.forget()

    @property
    def is_nearly_full(self) -> bool:
        return self.used > self.limit * NEARLY_FULL

    def release(self, share: "Share") -> None:
        """Has the owner forget what it holds now, instead of in its turn."""
        with self._lock:
            self._shares.pop(share, None)
            self.used -= share.size
            share.size = 0
        if (owner := share.owner()) is not None:
            owner.forget()

    def put_first(self, share: "Share") -> None:
        with self._lock:
            if share in self._shares:
                self._shares.move_to_end(share, last=False)


_allowances: WeakSet[Allowance] = WeakSet()


def shrink_allowances_to(total: float) -> None:
    """All in proportion, for a process that has less memory than they would take together."""
    share = total / sum(each.limit for each in _allowances)
    for each in _allowances:
        each.limit = int(each.limit * min(share, 1))


class Share:
    """One owner's part of an allowance. It does not keep the owner alive."""

    __slots__ = ("_allowance", "owner", "size")

    def __init__(self, allowance: Allowance, owner: Forgetful) -> None:
        self._allowance = allowance
        self.owner = ref(owner)
        self.size = 0

    def charge(self, size: int) -> None:
        self._allowance.charge(self, size)

    def take_over(self) -> int:
        """Its size, for a copy that succeeds the owner. The owner becomes the first to be emptied."""
        self._allowance.put_first(self)
        return self.size


class Cache:
    """A dictionary that is emptied when its allowance needs the room. Read `entries` directly."""

    def __init__(self, allowance: Allowance) -> None:
        self.entries: dict[Any, Any] = {}
        self.share = Share(allowance, self)

    def keep(self, key: object, value: object, size: int) -> None:
        self.entries[key] = value
        self.share.charge(size)

    def forget(self) -> None:
        self.entries.clear()
