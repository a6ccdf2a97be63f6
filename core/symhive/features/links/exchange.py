"""The boundary of RPC, tasks and events, and both halves of each as data: `view.derived(Exchange)`.

To learn whom a change leaves behind, take the ends of the older view with `handled_by` or `ends_in`. Ask the newer
view, or one of another repository, for the `senders_to` each. A sender for which no view has `handlers_of` is stranded.
"""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from symhive.base.discovery import defined_in
from symhive.features.links.messages import frameworks
from symhive.features.links.messages.catalogue import Catalogue
from symhive.features.links.messages.ends import End, Reader
from symhive.features.links.messages.framework import Framework
from symhive.features.links.messages.matcher import confidence_of
from symhive.features.links.messages.reader import FrameworkReader
from symhive.features.links.rpc import graphql, grpc, openapi, resolvers
from symhive.features.links.rpc.graphql import GraphqlReader
from symhive.features.links.rpc.grpc import GrpcReader
from symhive.features.links.rpc.openapi import OpenApiReader
from symhive.indexes.cover import cover_of
from symhive.resolve.reference import Confidence, Leftover, Reference
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

CATALOGUE = Catalogue([each for package in (frameworks, resolvers) for each in defined_in(package.__name__, Framework)])
HINT_WORDS = frozenset({*CATALOGUE.words, *graphql.HINTS, *grpc.HINTS, *map(str.lower, openapi.ID_KEYS)})


class Meeting(NamedTuple):
    sender: End
    handler: End  # or the entry of a schema
    confidence: Confidence


class Exchange:
    def __init__(self, view: View) -> None:
        cover_of(view).expect(HINT_WORDS)
        self._frameworks = FrameworkReader(view, CATALOGUE)
        self._readers: tuple[Reader, ...] = (
            self._frameworks,
            GrpcReader(view),
            GraphqlReader(view),
            OpenApiReader(view),
        )
        self._opposites: dict[tuple[str, str, bool], list[End]] = {}

    def all_ends(self) -> list[End]:
        """It reads every file that may hold one, so it is for questions about the whole repository."""
        files = {file for reader in self._readers for file in reader.files()}
        return [end for file in fetched(sorted(files, key=attrgetter("path"))) for end in self.ends_in(file)]

    def ends_in(self, file: File) -> list[End]:
        return [end for reader in self._readers for end in reader.ends_in(file)]

    def handled_by(self, symbol: Symbol) -> list[End]:
        """One end for each key that leads to a symbol."""
        ends = (end for reader in self._readers for end in reader.handled_by(symbol) if end.symbol == symbol)
        return list({(end.system, end.key, end.channel): end for end in ends}.values())

    def senders_to(self, handler: End) -> list[Meeting]:
        """This view's senders that reach a handler, which may be of another view or repository."""
        return _meetings((end, handler) for end in self._opposite(handler))

    def handlers_of(self, sender: End) -> list[Meeting]:
        """This view's handlers and schema entries that a sender reaches. It may be of another view or repository."""
        found = _meetings((sender, end) for end in self._opposite(sender))
        servers = {each.handler.symbol for each in found if _is_server(each.handler)}
        # Every listener hears an event, but only one of several servers answers a request.
        is_open = sender.via == "rpc" and len(servers) > 1
        return [
            each._replace(confidence="medium") if is_open and each.handler.side == "handles" else each for each in found
        ]

    def into(self, symbol: Symbol) -> list[Reference]:
        links: dict[tuple[File, int], Reference] = {}
        for handler in self.handled_by(symbol):
            meetings = self.senders_to(handler)
            peers = self.handlers_of(handler.as_sender()) if meetings and _is_server(handler) else []
            has_rival = any(_is_server(each.handler) and each.handler.symbol != symbol for each in peers)
            for sender, _, confidence in meetings:
                link = _link(sender, (symbol,), "medium" if has_rival else confidence)
                if link.confidence == "high" or (sender.file, sender.start) not in links:
                    links[sender.file, sender.start] = link
            if handler.side == "declares":
                links.update(((each.file, each.start), each) for each in self._implementations(handler, symbol))
        return list(links.values())

    def unsure(self, symbol: Symbol) -> list[Leftover]:
        """The senders to an unknown topic that may reach a symbol."""
        systems = dict.fromkeys(each.system for each in self.handled_by(symbol))
        return [each for system in systems for each in self._frameworks.unknown_topics(system)]

    def _implementations(self, entry: End, symbol: Symbol) -> Iterator[Reference]:
        sender = entry.as_sender()
        for _, end, confidence in _meetings((sender, end) for end in self._opposite(sender)):
            if end.side == "handles":
                file, start = (
                    (end.symbol.file, end.symbol.definition.name_start) if end.symbol else (end.file, end.start)
                )
                yield Reference(file, start, symbol.name, "inherit", (symbol,), confidence, via=end.via)

    def out_of(self, file: File) -> Iterator[Reference]:
        by_place: dict[int, list[Meeting]] = {}
        for sender in self.ends_in(file):
            if sender.is_sender and sender.file is file:
                by_place.setdefault(sender.start, []).extend(self.handlers_of(sender))
        for meetings in by_place.values():
            # A schema's entry is the target only where its handler is not of this repository.
            best = [each for each in meetings if each.handler.side == "handles"] or meetings
            sure = dict.fromkeys(each.handler.symbol for each in best if each.confidence == "high")
            others = dict.fromkeys(each.handler.symbol for each in best if each.handler.symbol not in sure)
            if targets := tuple(filter(None, sure)):
                yield _link(best[0].sender, targets, "high")
            if targets := tuple(filter(None, others)):
                yield _link(best[0].sender, targets, "medium")

    def _opposite(self, end: End) -> list[End]:
        if (question := (end.system, end.key, end.is_sender)) not in self._opposites:
            found = (each for reader in self._readers for each in reader.opposite(end))
            self._opposites[question] = list(dict.fromkeys(each for each in found if each.is_sender != end.is_sender))
        return self._opposites[question]


def _meetings(pairs: Iterable[tuple[End, End]]) -> list[Meeting]:
    return [Meeting(*pair, confidence) for pair in pairs if (confidence := confidence_of(*pair))]


def _is_server(end: End) -> bool:
    return end.via == "rpc" and end.side == "handles" and not is_test_path(end.file.path)


def _link(sender: End, targets: tuple[Symbol, ...], confidence: Confidence) -> Reference:
    return Reference(sender.file, sender.start, sender.name, "call", targets, confidence, via=sender.via)
