"""Finds where a request comes from, for a question that only describes it: "the sign-up form"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symhive.base.deadline import in_time
from symhive.features.flow.ends import without_storage
from symhive.features.flow.paths import Frontier, is_in_test
from symhive.features.flow.steps import Place, Step, Steps, file_of, place_of
from symhive.features.links.boundaries import Links
from symhive.features.links.index import Route, Routes
from symhive.features.search.texts import score_texts
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import Symbol

MAX_ROUTES, MAX_SENDERS = 150, 6  # how many have their links looked up, and how many of those their callers
EFFORT, MAX_COST = 80, 3.5  # of the search from each sender back to a form
TAG_BYTES = 400
# What counts besides the question's words: that it makes something, holds a form, and is short.
MAKING, FORM, LENGTH = 0.3, 0.5, 0.05
_CLIENT = re.compile(r"(?i)\b(?:forms?|buttons?|pages?|screens?|dialogs?|modals?|ui|front.?end|browser|click\w*)\b")
_SENDS = re.compile(r"(?i)\b(?:forms?|buttons?|dialogs?|modals?|submit\w*)\b")
_ASKING = re.compile(r"(?i)\b(?:reach\w*|gets? to|go(?:es)? to|flows?|path|trace|happens|data)\b")
_FORM = re.compile(rb"<[Ff]orm\b|\bform_(?:with|for)\b")


class Request(NamedTuple):
    route: Route
    way: list[Step]  # from a client's code to the handler; empty where no client is known

    @property
    def text(self) -> str:
        senders = (each.source.id if isinstance(each.source, Symbol) else each.source.path for each in self.way)
        handler = self.route.handler.qualified_name if self.route.handler else ""
        return " ".join([self.route.pattern, *self.route.names, handler, *senders])


def is_about_a_client(text: str) -> bool:
    return _CLIENT.search(text) is not None


def requests_described(steps: Steps, question: str) -> list[Request]:
    """The one that fits the question best first. Routes without a known client come only if no route has one."""
    routes = [each for each in steps.view.derived(Routes).all if not is_test_path(each.symbol.path)]
    if _SENDS.search(question):
        routes = [each for each in routes if each.method != "GET"] or routes
    served = _best_first(question, [Request(each, []) for each in routes])[:MAX_ROUTES]
    sent = _best_first(question, [each for route, _ in in_time(served) for each in _links_to(steps, route)])
    extended = [longer for each in sent[:MAX_SENDERS] for longer in _from_forms(steps, each)]
    return _best_first(question, extended) or served


def _best_first(question: str, requests: Sequence[Request]) -> list[Request]:
    texts = [each.text for each in requests]
    fitting = score_texts(_ASKING.sub("", _CLIENT.sub("", without_storage(question))), texts)
    making, wants_form = score_texts("create new", texts), _SENDS.search(question) is not None
    best, best_making = max(fitting, default=0) or 1, max(making, default=0) or 1

    def score(at: int) -> float:
        route, way = requests[at]
        sending = MAKING * making[at] / best_making + FORM * bool(way and _starts_in_a_form(way[0]))
        return 3 * fitting[at] / best + wants_form * sending - LENGTH * (len(way) + route.pattern.count("/"))

    return [requests[at] for at in sorted(range(len(requests)), key=score, reverse=True)]


def _links_to(steps: Steps, route: Route) -> Iterator[Request]:
    handler = route.reached_by(route.method)[-1]
    for link in steps.view.derived(Links).into(handler, needs_tests=False):
        sender = _outermost(place_of(link))
        step = Step(sender, handler, link.start, "call", link.confidence, link.via)
        if not (step.is_redirect or is_in_test(sender)):
            yield Request(route, [step])


def _from_forms(steps: Steps, request: Request) -> list[Request]:
    """A request is often sent by a wrapper or a generated client, which a form calls."""
    sender = request.way[0].source
    if _holds_a_form(sender):
        return [request]
    callers = Frontier(steps, [sender], backwards=True, strictly=True)
    while callers.effort < EFFORT and callers.next_cost < MAX_COST:
        callers.advance()
    near = [each for each, cost in callers.costs.items() if cost <= MAX_COST and each == _outermost(each)]
    starts = list(filter(_holds_a_form, near)) or [each for each in near if not is_generated(file_of(each))][:1]
    return [Request(request.route, _joined(callers.way_to(each)) + request.way) for each in starts] or [request]


def _joined(way: list[Step]) -> list[Step]:
    """What a nested function does is said of the one around it."""
    joined: list[Step] = []
    for step in way:
        joined.append(step._replace(source=joined.pop().source) if joined and joined[-1].how == "defines" else step)
    return joined


def _starts_in_a_form(step: Step) -> bool:
    """A template has many links, of which only the one in the form's own tag counts."""
    if isinstance(step.source, Symbol):
        return _holds_a_form(step.source)
    before = step.file.content.source[max(step.start - TAG_BYTES, 0) : step.start]
    return _FORM.search(before, max(before.rfind(b"<"), 0)) is not None


def _holds_a_form(place: Place) -> bool:
    return _FORM.search(place.source if isinstance(place, Symbol) else place.content.source) is not None


def _outermost(place: Place) -> Place:
    """A component, and not the handler that is written inside it."""
    while isinstance(place, Symbol) and (outer := place.parent) and outer.kind in ("function", "method"):
        place = outer
    return place
