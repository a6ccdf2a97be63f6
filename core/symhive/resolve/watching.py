"""A copy of a view that notes what is read from it, for results that are kept from one view to the next.

A resolver remembers its answers, so it cannot tell what any one of them rests on. But a watched view has a resolver of
its own, which reaches the repository in no other way. So nothing that was worked out from it can change, unless a file
that was opened changes, or a lookup that was made would find other files.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from symhive.base.errors import UnavailableError
from symhive.resolve.project import Project
from symhive.snapshot.symbol import File
from symhive.snapshot.view import ROLES, Change, Role, View


@dataclass(frozen=True)
class Consulted:
    """It grows while its watched view is read. The project's manifests are not among it."""

    paths: set[str] = field(default_factory=set)
    names: set[tuple[Role, str]] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)  # that were searched for

    def union(self, other: "Consulted") -> "Consulted":
        return Consulted(self.paths | other.paths, self.names | other.names, self.texts | other.texts)

    def is_touched_by(self, change: "ChangedNames") -> bool:
        if change.after is None or change.after.path in self.paths or not self.names.isdisjoint(change.names):
            return True
        source = change.after.content.source.lower() if self.texts else b""
        return any(each.strip().encode().lower() in source for each in self.texts.copy())


class ChangedNames(NamedTuple):
    after: File | None  # `None` where anything may have changed, as any import may when a path comes or goes
    names: set[tuple[Role, str]]  # that only one of the two versions holds

    @classmethod
    def of(cls, change: Change) -> "ChangedNames":
        with suppress(UnavailableError):  # the older version has been collected
            if change.before and change.after:
                return cls(change.after, _names_in(change.before) ^ _names_in(change.after))
        return cls(None, set())


def _names_in(file: File) -> set[tuple[Role, str]]:
    summary = file.content.summary()
    return {(role, name) for role in ROLES for name in getattr(summary, role)}


class WatchedView(View):
    def __init__(self, view: View, consulted: Consulted | None = None) -> None:
        self.consulted = consulted or Consulted()
        files = _WatchedFiles(view.files, self.consulted.paths)
        index = _WatchedIndex(view, files, self.consulted)
        super().__init__(view.repo, view.root, view.generation, files, index, view.unread)
        self._derived.made[Project] = view.derived(Project)


class _WatchedFiles(Mapping[str, File]):
    def __init__(self, files: Mapping[str, File], opened: set[str]) -> None:
        self._files, self._opened = files, opened

    def __getitem__(self, path: str) -> File:
        self._opened.add(path)
        return self._files[path]

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class _WatchedIndex:
    def __init__(self, view: View, files: _WatchedFiles, consulted: Consulted) -> None:
        self._index, self._postings, self._files, self._consulted = view.index, view.postings, files, consulted
        self.after = view.index.after

    def paths(self, role: Role, name: str) -> Sequence[str]:
        self._consulted.names.add((role, name))
        return self._postings[role][name]

    def naming(self, name: str) -> Iterable[File]:
        self._consulted.texts.add(name)
        return [self._files[each.path] for each in self._index.naming(name)]

    def having(self, texts: Sequence[str]) -> Iterable[File]:
        self._consulted.texts.update(texts)
        return [self._files[each.path] for each in self._index.having(texts)]
