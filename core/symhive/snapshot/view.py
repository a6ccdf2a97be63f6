"""One generation of a repository, as a server reads it.

A view never changes, so any number of questions read it at once without a lock. A save makes a new view, which shares
every other file with the old one. A view holds little: its files fetch and decode their content when asked, and its
index is mostly mapped files that other views and processes use too.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, get_args

from symhive.base.lazy import Once
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

# Past this many changed files, working something out anew is no slower than carrying it forward.
MAX_CARRIED_CHANGES = 2000
MAX_REMEMBERED_NAMES = 100_000

# The ways in which a file can contain a name. Each is a field of its shard's `Summary`.
Role = Literal["defined", "called", "imported", "extended", "namespaces", "kinds", "only_inherited"]
ROLES: tuple[Role, ...] = get_args(Role)


class Change(NamedTuple):
    before: File | None
    after: File | None


class Index(Protocol):
    """Finds a view's files by what they hold. `symhive.indexes` provides it."""

    def paths(self, role: Role, name: str) -> Sequence[str]: ...
    def naming(self, name: str) -> Iterable[File]: ...
    def having(self, texts: Sequence[str]) -> Iterable[File]: ...
    def after(self, changes: Sequence[Change]) -> "Index": ...


class Derived(Protocol):
    """Something that is worked out from one view, once, and is shared by all its questions.

    If it has a method `after(view, changes)`, the next view gets its own from that instead of starting over. Such a
    thing must not refer to its view, or it would keep that one alive.
    """

    def __init__(self, view: "View") -> None: ...


D = TypeVar("D", bound=Derived)


class Postings(dict[str, Sequence[str]]):
    """The paths of the files that hold each name in one role. Any name may be asked for."""

    def __init__(self, view: "View", role: Role) -> None:
        self._view, self._role = view, role

    def __missing__(self, name: str) -> Sequence[str]:
        if len(self) > MAX_REMEMBERED_NAMES:
            self.clear()
        paths = self[name] = self._view.index.paths(self._role, name)
        return paths


class View:
    def __init__(
        self,
        repo: str,
        root: str,
        generation: int,
        files: Mapping[str, File],
        index: Index,
        unread: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        self.repo = repo
        self.root = root  # the folder on a server's disk, or empty for a URL repository or a working copy
        self.folder = root  # where the asker has these files. It only says what a typed path means
        self.generation = generation
        self.files = files
        self.index = index  # may be swapped for one that gives the same answers from other files
        self.unread = unread  # files that may be source but could not be read, each with the reason
        self.postings = {role: Postings(self, role) for role in ROLES}
        self.defining = self.postings["defined"]
        self.calling = self.postings["called"]
        self.renaming = self.postings["imported"]
        self.extending = self.postings["extended"]
        self.only_inheriting = self.postings["only_inherited"]
        self.declaring = self.postings["namespaces"]
        self._derived = Once()
        self._inherited: dict[type, tuple[Any, list[Change]]] = {}

    def overlaid(
        self, contents: Mapping[str, Content | None], generation: int = 0, unread: Mapping[str, str] | None = None
    ) -> "View":
        """The view in which these paths have these contents. `None` removes a path."""
        if not (contents or generation):
            return self
        files, changes = dict(self.files), []
        for path, content in contents.items():
            before = files.get(path)
            if content is not (before and before.content):
                changes.append(Change(before, File(path, content) if content else None))
                if after := changes[-1].after:
                    files[path] = after
                else:
                    del files[path]
        unread = self.unread if unread is None else unread
        view = View(self.repo, self.root, generation or self.generation, files, self.index.after(changes), unread)
        view.folder = self.folder
        carried = self._inherited.copy()
        carried.update((kind, (made, [])) for kind, made in self._derived.made.copy().items() if hasattr(made, "after"))
        for kind, (made, earlier) in carried.items():
            if len(earlier) + len(changes) <= MAX_CARRIED_CHANGES:
                view._inherited[kind] = (made, earlier + changes)
        return view

    def derived(self, kind: type[D]) -> D:
        made: D | None = self._derived.made.get(kind)
        return self._derived.get(kind, partial(self._make, kind)) if made is None else made

    def _make(self, kind: type[D]) -> D:
        earlier, changes = self._inherited.get(kind, (None, []))
        made: D = kind(self) if earlier is None else earlier.after(self, changes)
        self._derived.made[kind] = made  # before the next line, so that a view made meanwhile finds one or the other
        self._inherited.pop(kind, None)
        return made

    def named(self, name: str) -> list[Symbol]:
        return [symbol for path in sorted(self.defining[name]) for symbol in self.files[path].named(name)]

    def naming(self, name: str) -> list[File]:
        """The files of any type that may hold the name as a word, in the order of their paths."""
        return sorted(self.index.naming(name), key=lambda file: file.path)

    def symbols(self) -> Iterator[Symbol]:
        for path in sorted(self.files):
            yield from self.files[path].symbols()
