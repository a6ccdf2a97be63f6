"""The clients that a change leaves behind: they reached a route, an RPC or a task that is no longer served."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import structs

from symhive.base.lazy import lazy
from symhive.features.links.exchange import Exchange
from symhive.features.links.http.boundary import HttpLinks
from symhive.features.links.http.request import Request
from symhive.features.links.http.services import service_of
from symhive.features.links.index import Route, Routes
from symhive.features.links.matching import literals_of
from symhive.features.links.messages.ends import End
from symhive.features.links.offer import Client, Offer
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

# By the id that the route, the handler or the schema's entry had.
Left = dict[str, list[Reference]]


class Stranded:
    def __init__(self, old: View, new: View, paths: Collection[str]) -> None:
        self._old, self._new, self._paths = old, new, paths

    @lazy
    def lost(self) -> Offer:
        """An event may well have no listener, so those do not count."""
        kept = {_terms(self._new, each) for each in self._new.derived(Routes).all}
        routes = [each for each in self._old.derived(Routes).all if _terms(self._old, each) not in kept]
        keys = {(each.system, each.key, each.side) for each in self._ends(self._new)}
        ends = [each for each in self._ends(self._old) if (each.system, each.key, each.side) not in keys]
        return Offer(self._old, routes, [each for each in ends if each.via != "event"])

    @lazy
    def owners(self) -> dict[str, Symbol]:
        """The old symbols that stood for what is lost."""
        lost: list[Route | End] = [*self.lost.routes, *self.lost.ends]
        return {each.id: each for each in map(_owner, lost) if each}

    @lazy
    def here(self) -> Left:
        return self._left(self.lost.clients_in(self._new), is_foreign=False)

    def in_other(self, other: View, repos: Collection[str]) -> Left:
        return self._left(self.lost.foreign_clients_in(other, repos), is_foreign=True)

    def _ends(self, view: View) -> Iterator[End]:
        files = (view.files[path] for path in self._paths if path in view.files and not is_test_path(path))
        return (end for file in files for end in view.derived(Exchange).ends_in(file) if not end.is_sender)

    def _left(self, clients: Iterable[Client], is_foreign: bool) -> Left:
        found: dict[str, dict[Reference, None]] = {}
        for client in clients:
            if (owner := _owner(client.served)) and (confidence := self._breaks(client, is_foreign)):
                found.setdefault(owner.id, {})[structs.replace(client.reference, confidence=confidence)] = None
        return {owner: list(references) for owner, references in found.items()}

    def _breaks(self, client: Client, is_foreign: bool) -> Confidence | None:
        sender, served, confidence = client
        if isinstance(sender, Request) and isinstance(served, Route):
            links = self._new.derived(HttpLinks)
            routes, now = links.routes_of_foreign(sender) if is_foreign else links.routes_of(sender)
            if not routes:
                return None if now == "high" else confidence  # `high`: the wrapper that it calls is the client
            # Once `/users/me` is gone, `/users/{id}` takes its requests, but hardly answers them.
            is_taken_over = not sender.address.route_name and not any(_stands_for(each, served) for each in routes)
            return "medium" if is_taken_over else None
        assert isinstance(sender, End) and isinstance(served, End)
        left = (each.handler for each in self._new.derived(Exchange).handlers_of(sender))
        if not any(each.side == served.side and not is_test_path(each.file.path) for each in left):
            return confidence
        # Services often keep copies of a schema, which have yet to follow the one that was edited.
        return "medium" if served.side == "declares" and served.file.path in self._new.files else None


def _terms(view: View, route: Route) -> tuple[object, ...]:
    return route.method, route.pattern, route.names, service_of(view.derived(Graph).project, route.symbol.path)


def _stands_for(route: Route, lost: Route) -> bool:
    has_same_handler = route.handler and lost.handler and route.handler.id == lost.handler.id
    return bool(has_same_handler) or set(literals_of(route.pattern)) >= set(literals_of(lost.pattern))


def _owner(served: Route | End) -> Symbol | None:
    if isinstance(served, Route):
        return served.symbol
    return served.symbol or served.file.symbol_at(served.start) or next(iter(served.file.symbols()), None)
