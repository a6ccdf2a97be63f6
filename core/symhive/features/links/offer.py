"""Some of the routes, RPCs, tasks and topics that a view serves, and their clients in any other view.

The other view is a later one of the same repository, or is of another repository. There a request counts only where
its host or its base URL names this one, since many services have a `/users`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Self

from symhive.base.deadline import checked
from symhive.features.links.exchange import Exchange
from symhive.features.links.http.boundary import HttpLinks
from symhive.features.links.http.request import Request
from symhive.features.links.http.requests import Requests
from symhive.features.links.http.services import named_by, service_of
from symhive.features.links.index import Route, Routes
from symhive.features.links.matching import literals_of
from symhive.features.links.messages.ends import EVERYWHERE, End
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View


class Client(NamedTuple):
    sender: Request | End
    served: Route | End
    confidence: Confidence

    @property
    def reference(self) -> Reference:
        sender = self.sender
        via = sender.via if isinstance(sender, End) else "http"
        return Reference(sender.file, sender.start, sender.name, "call", (), self.confidence, via=via)


class Offer(NamedTuple):
    view: View
    routes: Sequence[Route]
    ends: Sequence[End]

    @classmethod
    def of(cls, view: View, symbol: Symbol) -> Self:
        routes = view.derived(Routes)
        own = [each for each in routes.all if each.symbol == symbol] if symbol.kind == "route" else []
        return cls(view, own or routes.handled_by(symbol), view.derived(Exchange).handled_by(symbol))

    @property
    def is_empty(self) -> bool:
        return not (self.routes or self.ends)

    def clients_in(self, later: View) -> Iterator[Client]:
        """Those of a later view of this repository, as they would reach this one."""
        links, wanted = self.view.derived(HttpLinks), set(self.routes)
        for request in checked(later.derived(Requests).all if wanted else ()):
            routes, confidence = links.routes_of(request)
            if confidence != "low":
                yield from (Client(request, each, confidence) for each in routes if each in wanted)
        for end in self.ends:
            yield from (Client(*each) for each in later.derived(Exchange).senders_to(end))

    def may_have_clients_in(self, other: View) -> bool:
        """A quick look at another repository's text index."""
        keys = [*(" ".join(literals_of(each.pattern)) for each in self.routes), *(e.label for e in self._public_ends)]
        last_words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+", key)[-1:] for key in keys]
        needs = Needs(choices=(tuple(Needs(tuple(words)) for words in last_words),))
        return bool(keys) and any(cover_of(other).holding(needs, ignore_case=True))

    def foreign_clients_in(self, other: View, repos: Collection[str]) -> Iterator[Client]:
        """`repos` names all the repositories that a host might mean. What the other serves itself is its own."""
        yield from self._foreign_requests(other, repos) if self.routes else ()
        exchange = other.derived(Exchange)
        for end in self._public_ends:
            for sender, _, confidence in exchange.senders_to(end):
                own = (each.handler for each in exchange.handlers_of(sender) if each.handler.side == "handles")
                is_served = sender.via != "event" and any(not is_test_path(each.file.path) for each in own)
                if sender.channel.holder == EVERYWHERE.holder and not is_served:
                    yield Client(sender, end, confidence if sender.via == "rpc" else "medium")

    @property
    def _public_ends(self) -> list[End]:
        """An emitter's events stay in their process."""
        return [each for each in self.ends if each.channel.holder == EVERYWHERE.holder]

    def _foreign_requests(self, other: View, repos: Collection[str]) -> Iterator[Client]:
        project, name = self.view.derived(Graph).project, self.view.repo.partition("@")[0]
        ours = {name, *(service_of(project, each.symbol.path) for each in self.routes)} - {""}
        names = {*ours, *(each.partition("@")[0] for each in repos)}
        for request in checked(other.derived(Requests).all):
            if ours.isdisjoint(named_by(request.address, names)) or (request.through and not request.through.is_handed):
                continue
            routes, confidence = self.view.derived(HttpLinks).routes_of_foreign(request)
            wanted = [each for each in routes if each in self.routes]
            if wanted and other.derived(HttpLinks).routes_of(request)[1] == "low":
                yield from (Client(request, each, "high" if confidence == "high" else "medium") for each in wanted)
