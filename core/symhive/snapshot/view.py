"""One snapshot in memory. It knows nothing of Redis, and is always disposable."""

from collections.abc import Iterable, Iterator, Mapping
from threading import RLock
from typing import Any, NamedTuple, Protocol, TypeVar

from symhive.snapshot.content import Content
from symhive.snapshot.postings import Postings
from symhive.snapshot.symbol import File, Symbol

# Past this many changed files, building an index anew is no slower than moving it forward.
MAX_PENDING_CHANGES = 2000


class Change(NamedTuple):
    before: File | None
    after: File | None


class Derived(Protocol):
    """An index computed from a view when first asked for, and moved forward when next asked for."""

    def __init__(self, view: "View") -> None: ...
    def advance(self, changes: list[Change]) -> None: ...


D = TypeVar("D", bound=Derived)


class View:
    def __init__(self, repo: str, root: str = "") -> None:
        self.repo = repo
        self.root = root  # the folder, or empty for a URL repository
        self.generation = 0
        self.lock = RLock()  # held by whoever reads or moves the view
        self.files: dict[str, File] = {}
        self.unread: dict[str, str] = {}  # files that may be source but could not be read, each with the reason
        self.defining = Postings()
        self.calling = Postings()
        self.renaming = Postings()
        self.extending = Postings()
        self.declaring = Postings()
        self._postings = (self.defining, self.calling, self.renaming, self.extending, self.declaring)
        self._derived: dict[type, tuple[Any, list[Change]]] = {}

    def apply(self, contents: Mapping[str, Content | None], generation: int) -> None:
        """Move to `generation`. `None` removes a path."""
        changes = [self._replace(path, content) for path, content in contents.items()]
        changes = [change for change in changes if change.before is not change.after]
        self.generation = generation
        for kind, (_, pending) in list(self._derived.items()):
            pending += changes
            if len(pending) > MAX_PENDING_CHANGES:
                del self._derived[kind]

    def overlaid(self, contents: Mapping[str, Content | None]) -> "View":
        """Another version of the repository. It shares with this one, so it lasts only while the lock is held."""
        if not contents:
            return self
        other = View(self.repo, self.root)
        other.files, other.unread = dict(self.files), self.unread
        replaced = (self.files[path].content for path in contents if path in self.files)
        changing = [_names_in(each) for each in (*replaced, *contents.values()) if each]
        for at, postings in enumerate(other._postings):
            postings.fork(self._postings[at], {name for names in changing for name in names[at]})
        other.apply(contents, self.generation)
        return other

    def _replace(self, path: str, content: Content | None) -> Change:
        before = self.files.get(path)
        if before is not None and before.content is content:
            return Change(before, before)
        if before is not None:
            del self.files[path]
            for postings, names in self._postings_of(before.content):
                postings.remove(before.path, names)
        if content is None:
            return Change(before, None)
        after = self.files[path] = File(path, content)
        for postings, names in self._postings_of(content):
            postings.add(path, names)
        return Change(before, after)

    def _postings_of(self, content: Content) -> Iterable[tuple[Postings, list[str]]]:
        return zip(self._postings, _names_in(content), strict=True) if content.shard.summary else ()

    def derived(self, kind: type[D]) -> D:
        # Taken out meanwhile, so that an index that fails half way is built anew.
        held = self._derived.pop(kind, None)
        index: D = kind(self) if held is None else held[0]
        if held is not None and held[1]:
            index.advance(held[1])
        self._derived[kind] = (index, [])
        return index

    def has(self, kind: type[Derived]) -> bool:
        return kind in self._derived

    def named(self, name: str) -> list[Symbol]:
        return [symbol for path in sorted(self.defining[name]) for symbol in self.files[path].named(name)]

    def symbols(self) -> Iterator[Symbol]:
        for path in sorted(self.files):
            yield from self.files[path].symbols()


def _names_in(content: Content) -> tuple[list[str], ...]:
    summary = content.summary()
    return summary.defined, summary.called, summary.imported, summary.extended, summary.namespaces
