"""The requests that calls send, directly or through the project's own wrappers.

A wrapper is known by what it does: a request inside it has a URL that rests on one of its parameters. Such a request is
*open*. A call of the wrapper is then read by working out that same request again, with the call's arguments.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.extract.routes.framework import ANY, METHODS
from symhive.features.links.http.basis import WHOLE_FILE, Basis
from symhive.features.links.http.clients import clients_for, names_called
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.libraries import Site, makes_client, sent_by_library
from symhive.features.links.http.request import Request, address_of, hole, spelled_part
from symhive.features.links.http.sent import Sent
from symhive.features.links.http.things import Expression, Function
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import chain_start
from symhive.model.parsed.syntax import call_end, holds
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.values import Want
from symhive.snapshot.symbol import File

MAX_WRAPPERS = 8  # one inside the other

_OF_CONTAINERS = ("get", "put")
_HOLDER = re.compile(rb"(?<![\w$])([\w$]+)\s*(?::[^=:;\n]*)?[:=]\s*(?:[\w.$]+\s*\(\s*)?$")
_WORD = re.compile(rb"[A-Za-z_$][\w$]*")


class Wrapper(NamedTuple):
    open_calls: list[tuple[Fact, Request]]
    basis: Basis


Wrappers = dict[tuple[str, Span], Wrapper]  # every function that was looked into, by its path and its body


class Calls:
    """Reads one file after another, and remembers the wrappers that they share."""

    def __init__(self, graph: Graph, wrappers: Wrappers) -> None:
        self._graph = graph
        self.evaluator = Evaluator(graph)
        self.wrapper_names: set[str] = set()  # of the functions and clients that other files may call to send
        self.wrappers = wrappers

    def requests_in(
        self, file: File, wrappers: Set[str], within: Sequence[Span], shown_as: File | None = None
    ) -> list[Request]:
        """`wrappers` are the names of those known so far. `shown_as` is the template that the code is from."""
        syntax = syntax_of(file)
        names = names_called(file.content.language) | wrappers
        aliases = {each.alias for each in syntax.imports if each.name in names or each.name == DEFAULT}
        endings = tuple(each for client in clients_for(file.content.language) for each in client.helper_endings)
        found: list[Request] = []
        enclosing: Span | None = None
        starts = sorted(syntax.calls)
        for start in checked(
            each for first, end in within for each in starts[bisect_left(starts, first) : bisect_left(starts, end)]
        ):
            call = syntax.calls[start]
            name = syntax.text(call.span)
            if not (name in names or name in aliases or name.endswith(endings)):
                continue
            sent = self._sent(Expression(file, call.span), call, 0)
            # In `client.post(reverse("users"))` the request says more than the name: it has a method.
            sent = [each for each in sent if each.kind != "name" or not holds(enclosing, start)]
            if any(each.kind != "name" and address_of(each.url).route_name for each in sent):
                enclosing = (start, call_end(call))
            if any(each.is_open for each in sent):
                # Any function around the call may be the one whose parameter it uses.
                for scope in (each for each in scopes_of(file).at(start).outwards() if each.is_function):
                    self._note_holder(file, scope.start, scope.index)
            found += dict.fromkeys(each.at(shown_as or file, start, name) for each in sent if _is_own(each))
        return found

    def _sent(self, place: Expression, call: Fact, depth: int) -> list[Sent]:
        """What a call sends. `place` is its name."""
        site = Site.of(place, call)
        if site.is_lookup or (site.name in _OF_CONTAINERS and self.evaluator.names.is_read_from_container(place)):
            return []
        if depth == 0:
            self.evaluator.work.start_request()
        callees = self.evaluator.names.named(place, Want.CALL)
        may_go_on = depth < MAX_WRAPPERS and not (depth and self.evaluator.work.is_spent)
        functions = [each for each in callees if isinstance(each, Function)] if may_go_on else []
        if functions and site.describes_request and (direct := sent_by_library(self.evaluator, site, callees)):
            return direct  # the layers of a generated client would add nothing
        wrapped = list(dict.fromkeys(each for one in functions for each in self._through(one, site, depth)))
        if site.name.upper() in METHODS:
            wrapped = [each._replace(method=site.name.upper()) if each.method == ANY else each for each in wrapped]
        if any(address_of(each.url).is_known for each in wrapped):
            return wrapped
        if makes_client(site, callees):
            self._note_holder(place.file, chain_start(syntax_of(place.file), call.span[1]))
        if depth == 0:
            self.evaluator.work.start_request()
        direct = sent_by_library(self.evaluator, site, callees)
        return direct if not wrapped or any(address_of(each.url).is_known for each in direct) else wrapped

    def _through(self, function: Function, site: Site, depth: int) -> Iterator[Sent]:
        body = function.body._replace(frame=site.arguments.passed_to(function))
        for call, inner in self._open_calls_in(function):
            sent = self._sent(body.at(call.span), call, depth + 1)
            if not sent and self.evaluator.work.is_spent:  # it is a request all the same, and so is counted
                sent = [Sent(inner.method, hole(), inner.kind, inner.is_sure, inner.stays_inside)]
            for each in sent:
                yield each if each.through and not each.through.is_handed else each._replace(through=inner)

    def _open_calls_in(self, function: Function) -> list[tuple[Fact, Request]]:
        (file, body, _), work = function.body, self.evaluator.work
        key = (file.path, body)
        if key not in self.wrappers and work.nesting < MAX_WRAPPERS:
            with work.apart() as basis:
                basis.note(file, body[0] - 1)
                self.wrappers[key] = Wrapper([], basis)  # at once, which ends a recursion
                self.wrappers[key] = Wrapper(list(self._open_calls(function)), basis)
                if self.wrappers[key].open_calls:  # requests point at them by offsets, which any edit may move
                    basis.places.add((file.path, WHOLE_FILE))
        if (known := self.wrappers.get(key)) is None:
            return []
        work.basis.include(known.basis)
        return known.open_calls

    def _open_calls(self, function: Function) -> Iterator[tuple[Fact, Request]]:
        file, body, _ = function.body
        for call in _calls_using_parameters(function):
            opened = [each for each in self._sent(Expression(file, call.span), call, 0) if each.is_open]
            unfilled = _parameters_between(file, body[0], call.span[0]) if opened else set()
            if requests := [each.at(file, call.span[0], "") for each in opened if each.parameters - unfilled]:
                yield call, max(requests, key=lambda each: each.is_handed)

    def _note_holder(self, file: File, start: int, index: int = -1) -> None:
        """Notes the name that is given to what starts here: a definition's own, or a variable's or a key's."""
        syntax = syntax_of(file)
        written = _HOLDER.search(syntax.code, max(start - 200, 0), start)
        holder = file.symbol_at(start)
        if index >= 0 or (not written and holder and holder.name == DEFAULT):
            name = syntax.definitions[index].name if index >= 0 else DEFAULT
        elif written:
            name = written[1].decode()
        else:
            return
        self.wrapper_names.add(name)
        for symbol in (each for each in file.named(name) if each.parent is None):
            self.wrapper_names.update(self._graph.meanings.spellings(symbol))
        self.wrapper_names.discard(DEFAULT)


def _is_own(sent: Sent) -> bool:
    """A call of a wrapper that holds its URL is no request of its own, unless it spells more of the path."""
    inner = sent.through
    if inner is None or inner.is_handed:
        return True
    return spelled_part(address_of(sent.url).path) != spelled_part(inner.address.path)


def _parameters_between(file: File, outer: int, inner: int) -> set[str]:
    """Those of the functions that lie around the inner place, inside a function whose body starts at the outer one."""
    syntax, scopes = syntax_of(file), scopes_of(file)
    nested = [each for each in syntax.within("parameter", (outer, inner)) if inner < scopes.at(each.span[0]).end]
    return {
        word.decode().lstrip("$") for each in nested for word in _WORD.findall(syntax.written(each.name or each.span))
    }


def _calls_using_parameters(function: Function) -> list[Fact]:
    """The calls in a function whose arguments hold a parameter, a variable made from one, or a field."""
    file, body, _ = function.body
    syntax, scopes = syntax_of(file), scopes_of(file)
    around = [each.start for each in scopes.at(body[0]).outwards() if each.is_function] or [body[0]]
    extent = (around[-1], body[1])  # a closure uses the parameters of the functions around it too
    names = {each.encode() for each in syntax.language.keywords.self_names}
    bindings = (
        each for form in ("parameter", "definition", "local", "assignment") for each in syntax.within(form, extent)
    )
    for each in sorted(bindings, key=lambda fact: fact.span):
        if each.form == "parameter" or not (each.value and names.isdisjoint(_WORD.findall(syntax.code, *each.value))):
            names.update(_WORD.findall(syntax.written(each.name or each.span)))
    calls = [each for each in syntax.within("call", body) if syntax.calls.get(each.span[0]) is each]
    return [
        each for each in calls if each.arguments and names.intersection(_WORD.findall(syntax.code, *each.arguments))
    ]
