"""From a question to the flow that it asks for, if it asks for one."""

from itertools import combinations
from math import inf
from typing import NamedTuple

from symhive.features.flow.clients import is_about_a_client, requests_described
from symhive.features.flow.ends import (
    MAX_QUESTION_LENGTH,
    Mention,
    asks_for_a_flow,
    direction_of,
    is_about_storage,
    mentions_in,
    qualifies_a_name,
    without_storage,
)
from symhive.features.flow.paths import Frontier, Search, shortest_path
from symhive.features.flow.steps import DirectSteps, Place, Step, Steps, file_of
from symhive.features.flow.storage import down_to_storage
from symhive.features.links.index import Routes
from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from symhive.model.shard import CALLABLE_KINDS
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

# In the measure of `Frontier.effort`: for a path that was asked for, for one that is only a bonus, and for a flow.
FULL_EFFORT, LITTLE_EFFORT, DESCENT_EFFORT = 1500, 80, 200
MAX_PAIRS = 3
DESCRIBED = 5  # how many of the best matches stand for an end that is only described
PLACES_NAMED = 4
STORAGE = "storage"


class Flow(NamedTuple):
    start: str
    end: str
    steps: list[Step]  # a path or a tree: each step comes after the one that leads to its source
    notes: tuple[str, ...] = ()


def flow_asked_for(view: View, question: str) -> Flow | None:
    if len(question) > MAX_QUESTION_LENGTH:
        return None
    steps, direct = view.derived(Steps), view.derived(DirectSteps)
    if (direction := direction_of(question)) and (flow := _directed(steps, question, *direction)):
        return flow
    named = mentions_in(view, question, plain_words=2 if len(question.split()) <= 2 else 0)
    is_bare = len(question.split()) <= len(named) + sum(each.is_request for each in named) + 1
    is_pair = is_bare and not qualifies_a_name(question) and len(mentions_in(view, question)) > 1
    is_asked = is_pair or asks_for_a_flow(question)
    for start, end in list(combinations(named, 2))[:MAX_PAIRS]:
        flow = _between(steps, start, end, FULL_EFFORT) if is_asked else _between(direct, start, end, LITTLE_EFFORT)
        if flow and (is_asked or (flow.steps and all(each.confidence != "low" for each in flow.steps))):
            return flow
    wants_flow = asks_for_a_flow(question) or is_about_storage(question)
    for each in named:
        is_entry = each.is_request or (is_bare and any(_is_entry(view, symbol) for symbol in each.symbols))
        if (is_entry or wants_flow) and (flow := _down(steps, each)):
            return flow if flow.steps or each.is_request or is_about_storage(question) else None
    return _from_a_client(steps, question, None) if wants_flow and is_about_a_client(question) else None


def _directed(steps: Steps, question: str, start_text: str, end_text: str) -> Flow | None:
    starts, ends = (mentions_in(steps.view, each, plain_words=1) for each in (start_text, end_text))
    # A word such as "form" or "database" may also be some symbol's name, which is not what it means here.
    if is_about_a_client(start_text) and not any(each.is_request for each in starts):
        starts = [each for each in starts if not is_about_a_client(each.text) or each.text[0].isupper()]
    to_storage = is_about_storage(end_text) and not mentions_in(steps.view, without_storage(end_text))
    end = None if to_storage else ends[0] if ends else _described(steps.view, end_text) if starts else None
    if end is None and not to_storage:
        return None
    if not starts and is_about_a_client(start_text) and (flow := _from_a_client(steps, question, end)):
        return flow
    if (start := starts[-1] if starts else _described(steps.view, start_text)) is None:
        return None
    if end is None:
        return _down(steps, start)
    # Words that merely describe an end are too weak a ground for saying that there is no path.
    is_named = bool(starts and ends)
    if is_named or start.is_request:
        flow = _between(steps, start, end, FULL_EFFORT)
    else:
        flow = _between(steps.view.derived(DirectSteps), start, end, LITTLE_EFFORT)
    return flow if flow and (flow.steps or is_named) else None


def _described(view: View, text: str) -> Mention | None:
    hits = rank(view, text, Filters(CALLABLE_KINDS), DESCRIBED, is_task=True).hits if text.strip("` ") else []
    likely = tuple(hit.symbol for hit in hits if hit.confidence != "low")
    return Mention(text.strip(" ?."), likely) if likely else None


def _between(steps: Steps, start: Mention, end: Mention, effort: int) -> Flow | None:
    """`None` where one end is a part of the other, as a method is of its class."""
    starts, goals = _starts(steps, start), _goals(steps, end)
    if set(starts) <= set(goals) or not (goals := [each for each in goals if each not in starts]):
        return None
    there = shortest_path(steps, starts, goals, effort)
    if not there.is_unbroken:
        others = [each for each in _starts(steps, end) if each not in starts]
        back = shortest_path(steps, others, _goals(steps, start), effort // 4)
        if back.is_unbroken and not there.path:
            note = f"No path was found from {start.text} to {end.text}; this one runs the other way."
            return Flow(end.text, start.text, back.path, (note,))
    return Flow(start.text, end.text, there.path, _breaks(there) if there.path else _dead_end(steps, there))


def _down(steps: Steps, start: Mention) -> Flow:
    descent = down_to_storage(steps, _starts(steps, start), DESCENT_EFFORT)
    if not descent.steps:
        return Flow(start.text, STORAGE, [], (_reach_of(steps, descent.reached),))
    more = f"{descent.branches_left_out} more functions that it reaches use storage; name one to see the path."
    return Flow(start.text, STORAGE, descent.steps, (more,) * bool(descent.branches_left_out))


def _from_a_client(steps: Steps, question: str, end: Mention | None) -> Flow | None:
    """Of the requests that fit the question, the first that gets to the end."""
    for route, way in requests_described(steps, question.replace(end.text, "") if end else question)[:DESCRIBED]:
        note = f"{route.name} fits the question best. For another, name a request, a component or a template."
        first = way[-1].target if way else None
        start = Mention(name_of(way[0].source) if way else route.name, (first or route.symbol,))
        if end and first in end.places:
            return Flow(start.text, end.text, way, (note,))
        rest = _between(steps, start, end, FULL_EFFORT // DESCRIBED) if end else _down(steps, start)
        if rest and rest.steps and rest.start == start.text:
            return rest._replace(steps=way + rest.steps, notes=(*rest.notes, note))
    return None


def _is_entry(view: View, symbol: Symbol) -> bool:
    return symbol.name.lower() == "main" or bool(view.derived(Routes).handled_by(symbol))


def _starts(steps: Steps, mention: Mention) -> list[Place]:
    """A type or a file stands for all that it defines."""
    return list(dict.fromkeys(each for place in mention.places for each in (place, *_members(steps, place))))


def _goals(steps: Steps, mention: Mention) -> list[Symbol]:
    """A request stands for its handlers, since links lead to those."""
    symbols = [each for each in _starts(steps, mention) if isinstance(each, Symbol)]
    routes = [each for each in steps.view.derived(Routes).all if each.symbol in symbols] if mention.is_request else []
    return list(dict.fromkeys([*symbols, *(each for route in routes for each in route.reached_by(route.method))]))


def _members(steps: Steps, place: Place) -> list[Symbol]:
    if isinstance(place, File):
        return [each for each in place.symbols() if each.kind in CALLABLE_KINDS]
    members = steps.graph.meanings.members_of(place) if place.definition.is_type or place.kind == "module" else ()
    return [each for each in members if each.kind in CALLABLE_KINDS]


def name_of(place: Place) -> str:
    return place.qualified_name if isinstance(place, Symbol) else place.path


def _breaks(search: Search) -> tuple[str, ...]:
    return tuple(
        f"The path breaks at {step.file.path}:{step.line}: what that call means is unknown, and only its name leads on."
        for step in search.path
        if step.confidence == "low"
    )


def _dead_end(steps: Steps, search: Search) -> tuple[str, ...]:
    """What is known from each end, so that the reader can bridge the gap."""
    behind = search.backwards
    callers = [each for each, cost in behind.costs.items() if cost]
    named = ", ".join(name_of(each) for each in callers[:PLACES_NAMED]) + ", …" * (len(callers) > PLACES_NAMED)
    arrival = f"The end is reached from {named}." if callers else "get_callers says what may call the end."
    return _reach_of(steps, search.forwards), arrival


def _reach_of(steps: Steps, ahead: Frontier) -> str:
    """How far a search got that found nothing, and the nearest calls that it could not follow."""
    unresolved: dict[str, None] = {}
    for place in ahead.expanded:
        calls = steps.graph.calls_in(place) if file_of(place).content.shard.syntax else ()
        unknown = (each for each in calls if not each.targets and steps.view.defining[each.name])
        unresolved |= dict.fromkeys(f"{each.name} at {each.file.path}:{each.line}" for each in unknown)
        if len(unresolved) > PLACES_NAMED:
            break
    stopped = "" if ahead.next_cost == inf else ", and then the search stopped"
    gaps = f" It may go on through a call that is unresolved: {', '.join([*unresolved][:PLACES_NAMED])}."
    return f"{len(ahead.expanded)} definitions were followed from the start{stopped}." + gaps * bool(unresolved)
