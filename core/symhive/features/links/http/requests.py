"""Every request that a view sends: `view.derived(Requests)`. It knows nothing of routes.

Only files that call a client's function are read. Reading one may show that a function of the project is a wrapper, and
then the files that call a function of that name are read too, until no new name turns up.

Each file's requests are kept with their `Basis`: the definitions that were read and the names that were looked up for
them. After a save, a file is read again only if it changed or the save touched its basis. Where only
the insides of some functions changed, and nothing else in the file rests on them, just those are read again.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import ClassVar, NamedTuple, Self

from msgspec import structs

from symhive.base.deadline import checked
from symhive.base.errors import UnavailableError
from symhive.extract.routes.framework import METHODS
from symhive.features.links.http.annotated import annotated_requests
from symhive.features.links.http.basis import WHOLE_FILE, Basis
from symhive.features.links.http.calls import Calls, Wrappers
from symhive.features.links.http.clients import CLIENTS, clients_for, names_called
from symhive.features.links.http.clients.markup import MARKUP, WITH_MARKUP
from symhive.features.links.http.inference import Inference
from symhive.features.links.http.pages import page_requests
from symhive.features.links.http.redefined import ANY_NAME
from symhive.features.links.http.request import Request
from symhive.features.links.http.scripts import scripts_of
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.model.facts import Span
from symhive.resolve.edits import Edit, edits_in
from symhive.resolve.graph import Graph
from symhive.resolve.interface import keeps_interfaces
from symhive.resolve.watching import ChangedNames, Consulted
from symhive.snapshot.origin import is_document, is_test_path
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import Change, View

MAX_LINE_BYTES = 500  # on average

_TEMPLATES = (*MARKUP, *(extension for each in CLIENTS for extension in each.templates))
_IN_MARKUP = ("href", "ction=", "src=", "<script", *(f" hx-{each.lower()}" for each in METHODS))
_NOT_OURS = ("node_modules/", "vendor/", "third_party/", ".min.")


class _Read(NamedTuple):
    requests: list[Request]
    basis: Basis


_Kept = tuple[_Read, list[Span]]  # what is still true of an edited file, and the parts that are to be read


class _Part:
    """The requests of the product's files or of the tests. Tests often send most, and many questions need none."""

    IS_OF_TESTS: ClassVar[bool]

    def __init__(self, view: View) -> None:
        self.wrapper_names: set[str] = set()
        self._read: dict[str, _Read] = {}
        self._wrappers: Wrappers = {}
        self._manifests = frozenset[str]()
        self._consulted: dict[str, Consulted] = {}
        self._read_on(view, set(_candidates(view)), {})

    def by_path(self) -> Iterator[tuple[str, list[Request]]]:
        return ((path, read.requests) for path, read in self._read.items() if read.requests)

    def after(self, view: View, changes: list[Change]) -> Self:
        paths = {each.path for change in changes for each in change if each}
        try:
            touched = Basis.touched_by(changes)
        except UnavailableError:  # the older version has been collected
            return type(self)(view)
        if ANY_NAME in touched.names or not paths.isdisjoint(self._manifests):
            return type(self)(view)
        doubted = set() if keeps_interfaces(changes) else paths | self._inferred_through(changes)

        def is_stale(basis: Basis) -> bool:
            return basis.meets(touched) or not basis.has_same_types(view, doubted)

        stale = paths | {path for path, read in checked(self._read.items()) if path in paths or is_stale(read.basis)}
        following = copy(self)
        following.wrapper_names = set(self.wrapper_names)
        following._read = {path: read for path, read in self._read.items() if path not in stale}
        following._wrappers = {
            key: each for key, each in self._wrappers.items() if not (key[0] in paths or is_stale(each.basis))
        }
        edits = edits_in(changes)
        kept = {path: _kept(self._read[path], edit, touched) for path, edit in edits.items() if path in self._read}
        following._read_on(view, stale, {path: each for path, each in kept.items() if each})
        return following

    def _inferred_through(self, changes: list[Change]) -> set[str]:
        """The paths of the files with types that may rest on what changed."""
        changed = list(map(ChangedNames.of, changes))
        return {path for path, consulted in self._consulted.items() if any(map(consulted.is_touched_by, changed))}

    def _read_on(self, view: View, paths: set[str], kept: dict[str, _Kept]) -> None:
        graph = view.derived(Graph)
        calls = Calls(graph, self._wrappers)
        if self.IS_OF_TESTS:
            paths = paths | self._learn(view, view.derived(ProductRequests).wrapper_names)
        while paths:
            own = (path for path in sorted(paths) if path in view.files and is_test_path(path) == self.IS_OF_TESTS)
            for file in checked(fetched(filter(_may_send, map(view.files.__getitem__, own)))):
                earlier, unread = kept.pop(file.path, (_Read([], Basis.empty()), [(0, file.content.size)]))
                with calls.evaluator.work.apart() as basis:
                    basis.include(earlier.basis)
                    found = dict.fromkeys([*earlier.requests, *_requests_in(file, calls, self.wrapper_names, unread)])
                    self._read[file.path] = _Read(sorted(found, key=lambda each: each.start), basis)
            paths = self._learn(view, calls.wrapper_names)
        self._manifests |= graph.project.manifests.copy()
        self._consulted = view.derived(Inference).consulted(self._consulted)

    def _learn(self, view: View, wrapper_names: set[str]) -> set[str]:
        """Gives the paths of the files that call a wrapper that was not known."""
        new = wrapper_names - self.wrapper_names
        self.wrapper_names |= new
        return set(_calling(view, new))


class ProductRequests(_Part):
    IS_OF_TESTS = False


class _RequestsOfTests(_Part):
    IS_OF_TESTS = True


class Requests:
    def __init__(self, view: View) -> None:
        self.all = in_order(view.derived(ProductRequests), view.derived(_RequestsOfTests))


def in_order(*parts: _Part) -> list[Request]:
    """In reading order. Those that are handed their URL are left out where some caller hands it."""
    found = [each for _, requests in sorted(each for part in parts for each in part.by_path()) for each in requests]
    called = {(each.through.file.path, each.through.start) for each in found if each.through}
    return [each for each in found if not (each.is_handed and (each.file.path, each.start) in called)]


def _kept(read: _Read, edit: Edit, touched: Basis) -> _Kept | None:
    """`None` where a request outside the rewritten functions may rest on them."""
    others = touched.places - {(edit.after.path, name) for name in (WHOLE_FILE, *edit.names)}
    if read.basis.meets(Basis(others, edit.names, {})) or b"<script" in edit.after.content.source:
        return None

    def moved(request: Request) -> Request:
        through = request.through and moved(request.through)
        if request.file is not edit.before:
            return structs.replace(request, through=through)
        return structs.replace(request, file=edit.after, start=edit.moved(request.start), through=through)

    return _Read([moved(each) for each in read.requests if not edit.rewrites(each.start)], read.basis), edit.new_bodies


def _requests_in(file: File, calls: Calls, names: set[str], unread: list[Span]) -> Iterator[Request]:
    """It may give requests from outside the unread parts too."""
    if not unread:
        return
    if file.content.size > MAX_LINE_BYTES * (file.content.source.count(b"\n") + 10) and not file.path.endswith(MARKUP):
        return  # a bundle, which repeats the requests of its sources
    if file.content.shard.syntax:
        yield from calls.requests_in(file, names, unread)
        yield from annotated_requests(file, calls.evaluator)
    if file.path.endswith((*_TEMPLATES, *WITH_MARKUP)):
        yield from page_requests(file, calls.evaluator)
    if file.path.endswith(MARKUP) and (scripts := scripts_of(file)):
        yield from calls.requests_in(scripts, frozenset(), unread, shown_as=file)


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
    yield from (
        each.path for each in holding(["url", "path", "route", "_to ", "form_"]) if each.path.endswith(_TEMPLATES)
    )
    languages = {file.content.language for file in view.files.values()}
    for language in languages:
        yield from (
            path for path in _calling(view, names_called(language)) if view.files[path].content.language == language
        )
    for client in CLIENTS:
        texts = [*(f"{each} " for each in client.helper_endings), *(client.marks or client.annotations)]
        if texts and not languages.isdisjoint(client.languages):
            yield from (each.path for each in holding(texts) if each.content.language in client.languages)
