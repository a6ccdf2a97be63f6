"""A copy of a view that notes what is read from it, for results that are kept from one view to the next.

A resolver remembers its answers, so it cannot tell what any one of them rests on. But a watched view has a resolver of
its own, which reaches the repository in no other way. So nothing that was worked out from it can change, unless a file
that was opened changes, or a lookup that was made would find other files.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from symhive.resolve.project import Project
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, Index, Role, View


class Consulted(NamedTuple):
    paths: frozenset[str] = frozenset()
    names: frozenset[tuple[Role, str]] = frozenset()
    texts: frozenset[str] = frozenset()  # that were searched for

    def union(self, other: "Consulted") -> "Consulted":
        return Consulted(self.paths | other.paths, self.names | other.names, self.texts | other.texts)

    def is_touched_by(self, change: "ChangedNames") -> bool:
        if change.after is None or change.after.path in self.paths or not self.names.isdisjoint(change.names):
            return True
        source = change.after.content.source.lower() if self.texts else b""
        return any(each.strip().encode().lower() in source for each in self.texts)


class ChangedNames(NamedTuple):
    after: File | None  # `None` where a path came or went, since any import may then lead elsewhere
    names: set[tuple[Role, str]]  # that only one of the two versions holds

    @classmethod
    def of(cls, change: Change) -> "ChangedNames":
        if change.before is None or change.after is None:
            return cls(None, set())
        return cls(change.after, _names_in(change.before) ^ _names_in(change.after))


def _names_in(file: File) -> set[tuple[Role, str]]:
    summary = file.content.summary()
    return {(role, name) for role in get_args(Role) for name in getattr(summary, role)}


class WatchedView(View):
    def __init__(self, view: View) -> None:
        self._files = _WatchedFiles(view.files)
        self._index = _WatchedIndex(view.index, self._files)
        super().__init__(view.repo, view.root, view.generation, self._files, self._index, view.unread)
        # The project is shared, since it notes its manifests itself.
        self._derived.made[Project] = view.derived(Project)

    def consulted(self) -> Consulted:
        """So far, apart from the project's manifests."""
        return Consulted(frozenset(self._files.opened), frozenset(self._index.names), frozenset(self._index.texts))


class _WatchedFiles(Mapping[str, File]):
    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files
        self.opened: set[str] = set()

    def __getitem__(self, path: str) -> File:
        self.opened.add(path)
        return self._files[path]

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class _WatchedIndex:
    def __init__(self, index: Index, files: _WatchedFiles) -> None:
        self._index, self._files = index, files
        self.names: set[tuple[Role, str]] = set()
        self.texts: set[str] = set()
        self.after = index.after

    def paths(self, role: Role, name: str) -> Sequence[str]:
        self.names.add((role, name))
        return self._index.paths(role, name)

    def naming(self, name: str) -> Iterable[File]:
        self.texts.add(name)
        return [self._files[each.path] for each in self._index.naming(name)]

    def having(self, texts: Sequence[str]) -> Iterable[File]:
        self.texts.update(texts)
        return [self._files[each.path] for each in self._index.having(texts)]
