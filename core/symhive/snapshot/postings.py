"""Which files hold a name."""

from collections.abc import Iterable, KeysView, Sequence


class Postings:
    def __init__(self) -> None:
        # Most names stand in one file, and a bare path costs no list.
        self._paths: dict[str, str | list[str]] = {}

    def add(self, path: str, names: Iterable[str]) -> None:
        paths = self._paths
        for name in set(names):
            held = paths.setdefault(name, path)
            if held is path:
                continue
            if isinstance(held, str):
                paths[name] = [held, path]
            else:
                held.append(path)

    def remove(self, path: str, names: Iterable[str]) -> None:
        for name in set(names):
            held = self._paths[name]
            if isinstance(held, str) or len(held) == 1:
                del self._paths[name]
            else:
                held.remove(path)

    def fork(self, other: "Postings", changing: Iterable[str]) -> None:
        """Starts as a copy of `other`, in which only these names may be added or removed."""
        self._paths = other._paths | {name: list(held) for name in changing if (held := other[name])}

    def __getitem__(self, name: str) -> Sequence[str]:
        held = self._paths.get(name, ())
        return (held,) if isinstance(held, str) else held

    def names(self) -> KeysView[str]:
        return self._paths.keys()
