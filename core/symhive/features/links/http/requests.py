"""Every request that a view sends: `view.derived(Requests)`. It knows nothing of routes.

Only files that call a client's function are read. Reading one may show that a function of the project is a wrapper, and
then the files that call a function of that name are read too, until no new name turns up.

Each file's requests are kept with their `Basis`: the definitions that were read and the names that were looked up for
them. After a save, a file is read again only if it changed or the save touched its basis.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.base.errors import UnavailableError
from symhive.base.lazy import lazy
from symhive.extract.routes.framework import METHODS
from symhive.features.links.http.annotated import annotated_requests
from symhive.features.links.http.basis import Basis
from symhive.features.links.http.calls import Calls, Wrappers
from symhive.features.links.http.clients import CLIENTS, clients_for, names_called
from symhive.features.links.http.pages import MARKUP, WITH_MARKUP, page_requests
from symhive.features.links.http.request import Request
from symhive.features.links.http.scripts import scripts_of
from symhive.features.links.redefined import ANY_NAME
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_document
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import Change, View

MAX_LINE_BYTES = 500  # on average

_TEMPLATES = (*MARKUP, *(extension for each in CLIENTS for extension in each.templates))
_IN_MARKUP = ("href", "ction=", "src=", "<script", *(f" hx-{each.lower()}" for each in METHODS))
_NOT_OURS = ("node_modules/", "vendor/", "third_party/", ".min.")


class _Read(NamedTuple):
    requests: list[Request]
    basis: Basis


class Requests:
    def __init__(self, view: View) -> None:
        self._names: set[str] = set()  # of the wrappers
        self._read: dict[str, _Read] = {}
        self._wrappers: Wrappers = {}
        self._read_on(view, set(_candidates(view)))
        self._manifests = frozenset(view.derived(Graph).project.manifests.copy())

    @lazy
    def all(self) -> list[Request]:
        """In reading order. Those that are handed their URL are left out where some caller hands it."""
        found = [each for _, read in sorted(self._read.items()) for each in read.requests]
        called = {(each.through.file.path, each.through.start) for each in found if each.through}
        return [each for each in found if not (each.is_handed and (each.file.path, each.start) in called)]

    def after(self, view: View, changes: list[Change]) -> "Requests":
        paths = {each.path for change in changes for each in change if each}
        try:
            touched = Basis.touched_by(changes)
        except UnavailableError:  # the older version has been collected
            return Requests(view)
        if ANY_NAME in touched.names or not paths.isdisjoint(self._manifests):
            return Requests(view)
        stale = paths | {path for path, read in self._read.items() if read.basis.meets(touched)}
        following = copy(self)
        following._names = set(self._names)
        following._read = {path: read for path, read in self._read.items() if path not in stale}
        following._wrappers = {key: each for key, each in self._wrappers.items() if not each.basis.meets(touched)}
        following._read_on(view, stale)
        following._manifests |= view.derived(Graph).project.manifests.copy()
        reread = stale if following._names == self._names else {*stale, *following._read}
        if any(following._requests_in(path) != self._requests_in(path) for path in reread):
            vars(following).pop("all", None)
        return following

    def _requests_in(self, path: str) -> list[Request]:
        return self._read[path].requests if path in self._read else []

    def _read_on(self, view: View, paths: set[str]) -> None:
        calls = Calls(view.derived(Graph), self._wrappers)
        while paths:
            files = [view.files[path] for path in sorted(paths) if path in view.files]
            for file in checked(fetched(filter(_may_send, files))):
                with calls.evaluator.work.apart() as basis:
                    requests = dict.fromkeys(_requests_in(file, calls, self._names))
                    self._read[file.path] = _Read(sorted(requests, key=lambda each: each.start), basis)
            paths = set(_calling(view, calls.wrapper_names - self._names))
            self._names |= calls.wrapper_names


def _requests_in(file: File, calls: Calls, names: set[str]) -> Iterator[Request]:
    if file.content.size > MAX_LINE_BYTES * (file.content.source.count(b"\n") + 10) and not file.path.endswith(MARKUP):
        return  # a bundle, which repeats the requests of its sources
    if file.content.shard.syntax:
        yield from calls.requests_in(file, names)
        yield from annotated_requests(file, calls.evaluator)
    if file.path.endswith((*_TEMPLATES, *WITH_MARKUP)):
        yield from page_requests(file, calls.evaluator)
    if file.path.endswith(MARKUP) and (scripts := scripts_of(file)):
        yield from calls.requests_in(scripts, frozenset(), shown_as=file)


def _may_send(file: File) -> bool:
    path = file.path
    is_readable = clients_for(file.content.language) or path.endswith(_TEMPLATES)
    return bool(is_readable) and not is_document(path) and not any(each in path for each in _NOT_OURS)


def _calling(view: View, names: Iterable[str]) -> Iterator[str]:
    return (path for name in names for path in (*view.calling[name], *view.renaming[name]))


def _candidates(view: View) -> Iterator[str]:
    """The files that may send a request without a wrapper."""

    def holding(texts: Iterable[str]) -> Iterator[File]:
        return cover_of(view).holding(Needs(choices=(tuple(Needs((text,)) for text in texts),)))

    yield from (each.path for each in holding(_IN_MARKUP) if each.path.endswith((*MARKUP, *WITH_MARKUP)))
    yield from (each.path for each in holding(["url", "path", "route", "_to "]) if each.path.endswith(_TEMPLATES))
    languages = {file.content.language for file in view.files.values()}
    for language in languages:
        yield from (
            path for path in _calling(view, names_called(language)) if view.files[path].content.language == language
        )
    for client in CLIENTS:
        texts = [*(f"{each} " for each in client.helper_endings), *(client.marks or client.annotations)]
        if texts and not languages.isdisjoint(client.languages):
            yield from (each.path for each in holding(texts) if each.content.language in client.languages)
