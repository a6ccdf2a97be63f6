"""The calls at which a flow reaches a database, and the ways down to them.

The library behind such a call is not in the repository, so a call is told by its names, and is never more than likely.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symhive.base.deadline import time_is_up
from symhive.base.text import decode
from symhive.features.flow import stores
from symhive.features.flow.models import Models
from symhive.features.flow.paths import MAX_COST, Frontier
from symhive.features.flow.steps import Place, Step, Steps
from symhive.indexes.terms import split_name
from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import Symbol

RECEIVER_BYTES = 120
MAX_BRANCHES = 5  # functions whose storage calls are shown
CALLS_PER_BRANCH = 2
WRITE_BONUS = 2.5  # a write is what a request is for, so it goes before reads that are this much nearer
# The chain before a called name, read backwards: `self.db.` or `Check.objects.filter(kind=1).`.
_CHAIN_BACKWARDS = re.compile(r"(?:\s*(?:\.[?&]?|>-|::)\s*(?:\)[^()]*\()?[\w$@]+)+")


class Access(NamedTuple):
    step: Step
    writes: bool


class Descent(NamedTuple):
    steps: list[Step]  # a tree: each step comes after the one that leads to its source
    branches_left_out: int
    reached: Frontier


def down_to_storage(steps: Steps, starts: Sequence[Place], effort: int) -> Descent:
    frontier = Frontier(steps, starts, strictly=True)
    found: dict[Place, list[Access]] = {}
    while frontier.next_cost < MAX_COST and frontier.effort < effort and not time_is_up():
        frontier.advance()
        place = frontier.expanded[-1]
        if isinstance(place, Symbol) and (accesses := list(_accesses(steps, place))):
            found[place] = sorted(accesses, key=lambda each: not each.writes)[:CALLS_PER_BRANCH]
    best = sorted(found, key=lambda each: frontier.costs[each] - WRITE_BONUS * found[each][0].writes)[:MAX_BRANCHES]
    ways = [[*frontier.way_to(place), each.step] for place in best for each in found[place]]
    origins = {place: position for position, place in enumerate(dict.fromkeys(way[0].source for way in ways))}
    ways.sort(
        key=lambda way: (origins[way[0].source], [(step.start, (step.target and step.target.id) or "") for step in way])
    )
    return Descent(list(dict.fromkeys(step for way in ways for step in way)), len(found) - len(best), frontier)


def _accesses(steps: Steps, function: Symbol) -> Iterator[Access]:
    """One for each line."""
    if function.kind not in (*CALLABLE_KINDS, "route") or not function.file.content.shard.syntax:
        return
    by_line: dict[int, Access] = {}
    for call in syntax_of(function.file).within("call", (function.definition.body_start, function.definition.end)):
        if (writes := _writes(steps, function, call)) is not None:
            step = Step(function, None, call.span[0], "storage", "medium")
            if writes or step.line not in by_line:
                by_line[step.line] = Access(step, writes)
    yield from by_line.values()


def _writes(steps: Steps, function: Symbol, call: Fact) -> bool | None:
    """`None` if the call is not one to a database."""
    syntax, start = syntax_of(function.file), call.span[0]
    verb = re.sub(r"[\W_]", "", syntax.text(call.span)).lower()
    is_sure = stores.SURE_WRITES.match(verb) or stores.SURE_READS.match(verb)
    if not (is_sure or stores.WRITES.match(verb) or stores.READS.match(verb)):
        return None
    chain = _CHAIN_BACKWARDS.match(decode(syntax.code[max(start - RECEIVER_BYTES, 0) : start])[::-1])
    if not (is_sure or (chain and _is_a_store(steps, chain[0][::-1]))):
        return None
    # Code of ours is followed instead. A method that only an interface declares is filled in by the library.
    ours = steps.graph.meanings.reference_of_call(function.file, call)
    if ours and ours.targets:
        has_body = any(each.definition.body_start < each.definition.end for each in ours.targets)
        if has_body or steps.graph.overrides_reached_by(ours):
            return None
    return bool(stores.SURE_WRITES.match(verb) or stores.WRITES.match(verb))


def _is_a_store(steps: Steps, receiver: str) -> bool:
    names = re.findall(r"\w+", re.sub(r"\([^()]*\)", "", receiver))
    if any(part.lower() in stores.RECEIVERS for name in names for part in split_name(name)[-1:]):
        return not stores.OTHER_RECEIVERS.search(receiver)
    return bool(names) and names[0] in steps.view.derived(Models).names
