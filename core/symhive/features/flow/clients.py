"""Finds where a request comes from, for a question that only describes it: "the sign-up form"."""

import re
from collections.abc import Iterator

from symhive.features.flow.paths import Frontier, is_in_test
from symhive.features.flow.steps import Place, Step, Steps, file_of
from symhive.features.links.boundaries import Links
from symhive.features.links.index import Route, Routes
from symhive.features.search.texts import score_texts
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import Symbol

ROUTES_TRIED = 25
EFFORT = 60  # for each link, to find the code of ours that uses a generated client
_CLIENT = re.compile(r"(?i)\b(?:forms?|buttons?|pages?|screens?|dialogs?|modals?|ui|front.?end|browser|click\w*)\b")
_SENDS = re.compile(r"(?i)\b(?:forms?|buttons?|dialogs?|modals?|submit\w*)\b")
_MAKES = "create add new save"  # what a form is for, where the question does not say
_FORM = re.compile(rb"<\w*[Ff]orm\b")


def is_about_a_client(text: str) -> bool:
    return _CLIENT.search(text) is not None


def routes_described(steps: Steps, question: str) -> list[Route]:
    """The routes that the question's words fit best. A form sends, so reading routes come last for one."""
    routes = [each for each in steps.view.derived(Routes).all if not is_test_path(each.symbol.path)]
    texts = [
        f"{each.pattern} {' '.join(each.names)} {each.handler.qualified_name if each.handler else ''}"
        for each in routes
    ]
    sends = _SENDS.search(question) is not None
    fitting, making = score_texts(_CLIENT.sub("", question), texts), score_texts(_MAKES, texts)

    def standing(at: int) -> tuple[bool, float, bool, int]:
        route = routes[at]
        return (
            sends and route.method == "GET",
            -fitting[at] - making[at] / 10,
            route.method != "POST",
            len(route.pattern),
        )

    return [routes[at] for at in sorted(range(len(routes)), key=standing)[:ROUTES_TRIED]]


def requests_described(steps: Steps, question: str) -> list[list[Step]]:
    """The ways from a client's code to a handler, the one that fits the question best first."""
    routes = routes_described(steps, question)
    found = [(rank, way) for rank, route in enumerate(routes) for way in _ways_to(steps, route)]
    texts = [" ".join(f"{_label(step.source)} {step.target and step.target.name}" for step in way) for _, way in found]
    fitting = score_texts(_CLIENT.sub("", question), texts)
    wants_form = _SENDS.search(question) is not None

    def standing(at: int) -> tuple[bool, float]:
        rank, way = found[at]
        return wants_form and not _FORM.search(file_of(way[0].source).content.source), rank / 10 - fitting[at]

    return [found[at][1] for at in sorted(range(len(found)), key=standing)]


def _ways_to(steps: Steps, route: Route) -> Iterator[list[Step]]:
    handler = route.reached_by(route.method)[-1]
    for link in steps.view.derived(Links).into(handler):
        step = Step(
            _outermost(link.source) if link.source else link.file,
            handler,
            link.start,
            "call",
            link.confidence,
            link.via,
        )
        if not is_in_test(step.source) and link.file is not handler.file:
            yield [*_from_a_form(steps, step.source), step]


def _from_a_form(steps: Steps, sender: Place) -> list[Step]:
    """A request is often sent by a wrapper, which the form calls."""
    callers = Frontier(steps, [sender], backwards=True, guesses=False)
    while callers.effort < EFFORT and callers.next_cost <= 3:
        callers.advance()
        if _FORM.search(file_of(place := callers.expanded[-1]).content.source):
            way = callers.way_to(place)
            return [way[0]._replace(source=_outermost(place)), *way[1:]] if way and isinstance(place, Symbol) else way
    ours = (each for each in callers.expanded if not is_generated(file_of(each)))
    return callers.way_to(next(ours, sender))


def _outermost(symbol: Symbol) -> Symbol:
    """A component, and not the handler that is written inside it."""
    while (outer := symbol.parent) and outer.kind in ("function", "method"):
        symbol = outer
    return symbol


def _label(place: Place) -> str:
    return place.id if isinstance(place, Symbol) else place.path
