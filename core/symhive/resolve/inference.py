"""Infers types for what is kept over saves, and notes which files and names that took: `view.derived(Inference)`.

A resolver remembers its answers, so it cannot tell what any one of them rests on. This one is asked about nothing else,
and reaches the view only through a copy that watches it. So no type that it gave can change unless one of the files
that it opened does, or the files that hold a name that it looked up.
"""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from symhive.resolve.meanings import Meanings
from symhive.resolve.resolver import Resolver
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, D, View


class Consulted(NamedTuple):
    paths: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()

    def is_touched_by(self, change: Change, redefined: Set[str]) -> bool:
        before, after = change
        if before is None or after is None or after.path in self.paths:
            return True
        old, new = (
            set(each.extended + each.namespaces) for each in (before.content.summary(), after.content.summary())
        )
        return not self.names.isdisjoint({*redefined, *(old ^ new)})


class Inference:
    def __init__(self, view: View) -> None:
        self._view = _WatchedView(view)
        self.held = Meanings(Resolver(self._view)).held

    def consulted(self, earlier: Consulted) -> Consulted:
        """So far, and with what was for earlier views."""
        view = self._view
        postings = view.defining, view.calling, view.renaming, view.extending, view.only_inheriting, view.declaring
        return Consulted(earlier.paths | view.opened.copy(), earlier.names.union(*(each.copy() for each in postings)))


class _WatchedFiles(Mapping[str, File]):
    def __init__(self, files: Mapping[str, File], opened: set[str]) -> None:
        self._files, self._opened = files, opened

    def __getitem__(self, path: str) -> File:
        self._opened.add(path)
        return self._files[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class _WatchedView(View):
    def __init__(self, view: View) -> None:
        self._real = view
        self.opened: set[str] = set()
        files = _WatchedFiles(view.files, self.opened)
        super().__init__(view.repo, view.root, view.generation, files, view.index, view.unread)

    def derived(self, kind: type[D]) -> D:
        return self._real.derived(kind)

    def naming(self, name: str) -> list[File]:
        return [self.files[each.path] for each in self._real.naming(name)]
