"""A view's import graph, exact although its survey may be of an earlier version.

The goal is to resolve few imports for a question, and never all. The invariant is that a file's stored links are used
only if resolving them now would give the same. Every other file is *unsettled*, and is resolved when asked about:

- a file that has changed;
- every file, if a manifest has changed;
- once a path has come or gone, a file in which a module's name now means other files;
- once an interface has changed, a file that imports a name from that file, or imports a name that the file now binds.
  If such an import does lead elsewhere, the name that it binds counts as changed too, which follows re-exports;
- a file with one of the few imports that can depend on names that they do not hold (see `Link.keys`).
"""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.indexes.links import ANY_CODE, ANY_INTERFACE, Link, as_last, resolved_links, with_current_use
from symhive.indexes.survey import Compared, Outline, Survey, Surveys
from symhive.model.identifiers import words_in
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import Change, View


class _Moved(NamedTuple):
    """The surveyed files in which a module's name now means other files."""

    survey: Survey
    paths: set[str]
    manifests: frozenset[str]  # that were read to find this out


class _Kept:
    """Finding the moved files takes a pass over all stored links, so the result is passed on while it holds."""

    def __init__(self, view: View) -> None:
        self.moved: _Moved | None = None

    def after(self, view: View, changes: list[Change]) -> "_Kept":
        following, moved = _Kept(view), self.moved
        if moved and all(before and after and after.path not in moved.manifests for before, after in changes):
            following.moved = moved
        return following


class _Known:
    def __init__(self, view: View) -> None:
        self.imports: Imports | None = None


def import_graph_of(view: View) -> "Imports":
    compared = view.derived(Surveys).of(view)
    known = view.derived(_Known)
    if known.imports is None or known.imports.survey is not compared.survey:
        known.imports = Imports(view, compared)
    return known.imports


class Imports:
    def __init__(self, view: View, compared: Compared) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self.survey, self._differing = compared
        self._resolved: dict[str, list[Link]] = {}  # the links of the unsettled files that have been read

    def links_of(self, file: File) -> list[Link]:
        if file.path in self._unsettled:
            return self._resolve(file.path)
        links = self._stored(file.path)
        return with_current_use(self._view, file, links) if file.path in self._package_users else links

    def importers_of(self, file: File) -> Iterator[tuple[File, Link]]:
        """The imports that lead to a file, directly or through a re-export, in the order of their paths."""
        paths = (self._mentioning(file.path) | self._unsettled) - {file.path}
        self._fetch(self._unsettled)
        for path in checked(sorted(paths & self._view.files.keys())):
            user = self._view.files[path]
            yield from ((user, each) for each in self.links_of(user) if file.path in each.reached)

    def _stored(self, path: str) -> list[Link]:
        number = self.survey.numbers.get(path)
        return [] if number is None else self.survey.links[number]

    def _resolve(self, path: str) -> list[Link]:
        if path not in self._resolved:
            file = self._view.files.get(path)
            self._resolved[path] = resolved_links(self._graph, file) if file else []
        return self._resolved[path]

    def _fetch(self, paths: Iterable[str]) -> None:
        """Resolves the links of these files, with one round trip to the store for each batch."""
        files = filter(None, map(self._view.files.get, sorted(set(paths) - self._resolved.keys())))
        for file in checked(fetched(file for file in files if language_in(file).is_code)):
            self._resolve(file.path)

    def _mentioning(self, path: str) -> set[str]:
        return {self.survey.paths[number] for number in self.survey.links.mentioning(path)}

    @lazy
    def _reshaped(self) -> set[str]:
        """The files that have come or gone, or whose interface has changed."""
        return {path for path, (before, after) in self._outlines.items() if before != after}

    @lazy
    def _outlines(self) -> dict[str, tuple[Outline | None, Outline | None]]:
        """Of each path that differs: as it was surveyed, and as it is now."""
        self._fetch(self._differing)
        found = {}
        for path in checked(self._differing):
            number, file = self.survey.numbers.get(path), self._view.files.get(path)
            found[path] = None if number is None else self.survey.outline(number), Outline.of(file) if file else None
        return found

    @lazy
    def _package_users(self) -> set[str]:
        """The files that may now use other files of a package that they import."""
        return {
            user
            for path, (before, after) in self._outlines.items()
            if not (before and after and before.definitions == after.definitions)
            for user in self._mentioning(path)
        }

    @lazy
    def _unsettled(self) -> set[str]:
        basis, everything = self.survey.basis, set(self._view.files)
        is_renamed = basis.folder_name not in (None, self._graph.project.name)
        if is_renamed or not self.survey.paths or not self._differing.isdisjoint(basis.manifests):
            return everything
        waiting = self._moved() | self._differing
        keys = {ANY_CODE, *(key for path in checked(self._reshaped) for key in self._keys_of(path))}
        users = {user for path in self._reshaped for user in self._mentioning(path)}
        waiting |= {user for user in checked(users) if self._takes_names(user, self._reshaped)}
        compared: set[str] = set()
        while waiting:
            compared |= waiting
            self._fetch(waiting)
            for path in checked(waiting):
                aliases = self._rebound(path)
                if "*" in aliases and self._mentioning(path):  # nothing tells which names it passes on
                    return everything
                keys |= aliases
            waiting = {self.survey.paths[number] for key in keys for number in self.survey.links.keyed(key)} - compared
            keys = set()
        # Most of them turn out to lead where they did, and need not be read again.
        return {path for path in compared if self._resolve(path) != self._stored(path)} | self._differing

    def _takes_names(self, user: str, paths: set[str]) -> bool:
        """Whether a link of `user` that depends on other files' code, and not only on paths, leads to one of these."""
        return any(
            (each.name or each.located is None) and not paths.isdisjoint({*each.reached, *(each.located or ())})
            for each in self._stored(user)
        )

    def _keys_of(self, path: str) -> Iterator[str]:
        """The keys of the links that may lead to a reshaped file now, or did so."""
        file, outlines = self._view.files.get(path), self._outlines[path]
        if None in outlines:  # a file or a folder can be imported by its name
            yield from map(as_last, words_in(posixpath.splitext(path)[0]))
        if file and not language_in(file).is_code:
            return
        yield ANY_INTERFACE
        before, after = (set(each.namespaces if each else ()) for each in outlines)
        yield from (as_last(each.rpartition(".")[2]) for each in before ^ after)
        for name in set(file.content.summary().defined) if file else ():
            yield from (name, *words_in(name)[-1:])

    def _rebound(self, path: str) -> set[str]:
        """The names that a file passes on, and that may mean something else now. `*` stands for any name."""
        file = self._view.files.get(path)
        changed = set(map(_meaning, self._stored(path))) ^ set(map(_meaning, self._resolve(path)))
        if file is None or not language_in(file).is_code:
            return {each.alias for each in changed}
        exports_all = language_in(file).importing.imports_are_exported
        aliases = {each.alias for each in changed if each.alias != "*" or exports_all or "export" in each.tags}
        if changed or path in self._reshaped:  # as in `export { a as b }`
            aliases |= {each.alias for each in syntax_of(file).imports if not each.module}
        return aliases

    def _moved(self) -> set[str]:
        survey, files = self.survey, self._view.files
        if all((path in files) == (path in survey.numbers) for path in self._differing):
            return set()
        kept = self._view.derived(_Kept)
        if kept.moved is None or kept.moved.survey is not survey:
            paths = {path for path in checked(survey.paths) if path in files and self._has_moved(files[path])}
            kept.moved = _Moved(survey, paths, frozenset(self._graph.project.manifests))
        return kept.moved.paths

    def _has_moved(self, file: File) -> bool:
        for each in self._stored(file.path):
            located = self._graph.meanings.located(file, each.statement)
            if each.located != (None if located is None else tuple(located)):
                return True
        return False


class _Meaning(NamedTuple):
    alias: str
    tags: Sequence[str]
    leads_to: object


def _meaning(link: Link) -> _Meaning:
    return _Meaning(link.alias, link.tags, (link.module, link.name, link.located, link.paths, link.symbols))
