"""The single steps by which control leaves a place, or arrives at it: `view.derived(Steps)`."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from symhive.base.deadline import was_cut_short
from symhive.features.flow.unwritten import behind_brackets, special_methods, supplied_by_heirs
from symhive.features.links.boundaries import Links
from symhive.features.links.index import Routes
from symhive.model.parsed.reading import receiver_end
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.resolve.files import files_of, is_readable, language_in, parameters_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference, Via
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

Place = Symbol | File  # a file stands for its top-level code, or for a template
# call      it calls the target, or reads it where that is a property
# override  it calls a method that the target overrides
# callback  it hands the target on, or calls a parameter to which the target was handed
# route     it is a route, and the target its handler
# defines   the target is written inside it
# implicit  the runtime calls the target, on an object that it makes, calls or indexes
# use       it names a type or a value, such as a table of handlers
# storage   it calls a database, so there is no target
How = Literal["call", "override", "callback", "route", "defines", "implicit", "use", "storage"]

MAX_KEPT = 5000  # places whose steps are remembered
MAX_NAMESAKES = 8  # files; a call of a commoner name could mean anything
MAX_READ_FILES = 80  # for one step backwards
ARGUMENT_BYTES = 2000  # how far an argument may stand from its call
# A path is as good as the sum of these is small. One guess costs more than any short path that is proven.
_COSTS: dict[How, float] = {
    "call": 1, "route": 0.2, "defines": 1.2, "override": 1, "callback": 1.5, "use": 2, "implicit": 3, "storage": 0,
}  # fmt: skip
REDIRECT_COST = 3
_REDIRECT = re.compile(rb"(?i)redirect|reverse|url_for|_(?:path|url)\b|\broute\(")
_DOUBT_COSTS: dict[Confidence, float] = {"high": 0, "medium": 0.7, "low": 9}


class Step(NamedTuple):
    source: Place
    target: Symbol | None
    start: int  # where it is written, in the source's file
    how: How
    confidence: Confidence  # `low`: the call is unresolved, and only its name is the target's
    via: Via | None = None

    @property
    def file(self) -> File:
        return file_of(self.source)

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)

    @property
    def is_redirect(self) -> bool:
        """Whether a server names one of its own routes, which mostly sends the browser there afterwards."""
        if self.via != "http" or self.target is None or isinstance(self.source, File):
            return False
        is_alike = self.file.content.language == self.target.file.content.language
        return is_alike and _REDIRECT.search(self.file.content.lines(self.line - 1, self.line)) is not None

    @property
    def cost(self) -> float:
        return _COSTS[self.how] + _DOUBT_COSTS[self.confidence] + REDIRECT_COST * self.is_redirect


def place_of(use: Reference) -> Place:
    """A template is one place, whatever blocks and ids it has."""
    return (language_in(use.file).is_code and use.source) or use.file


def file_of(place: Place) -> File:
    return place if isinstance(place, File) else place.file


class Steps:
    def __init__(self, view: View) -> None:
        self.view, self.graph = view, view.derived(Graph)
        self._leaving: dict[Place, list[Step]] = {}

    def out_of(self, place: Place) -> list[Step]:
        """The likeliest step to each target. What a nested function does counts for the one around it too."""
        if (steps := self._leaving.get(place)) is None:
            cheapest: dict[Symbol | None, Step] = {}
            for step in sorted(self._all_out_of(place), key=lambda each: each.cost):
                cheapest.setdefault(step.target, step)
            steps = sorted((each for each in cheapest.values() if each.target != place), key=lambda each: each.start)
            if len(self._leaving) > MAX_KEPT:
                self._leaving.clear()
            if not was_cut_short():
                self._leaving[place] = steps
        return steps

    def _all_out_of(self, place: Place) -> Iterator[Step]:
        if isinstance(place, Symbol) and place.kind not in (*CALLABLE_KINDS, *VALUE_KINDS, "route"):
            return
        for link in self._links_in(place):
            yield from (Step(place, each, link.start, "call", link.confidence, link.via) for each in link.targets)
        if isinstance(place, Symbol):
            nested = (each for each in place.children if each.kind in CALLABLE_KINDS)
            yield from (Step(place, each, each.definition.name_start, "defines", "high") for each in nested)
            routes = self.view.derived(Routes).all if place.kind == "route" else ()
            for route in (each for each in routes if each.symbol == place):
                yield from (_to_handler(place, each) for each in route.reached_by(route.method))
        if not file_of(place).content.shard.syntax:
            return
        uses = self._uses_in(place)
        # In `helpers.send`, only that member is used, and not all that `helpers` holds.
        qualifiers = {receiver_end(syntax_of(each.file), each.start) for each in uses if each.targets}
        for use in uses:
            is_qualifier = use.usage == "use" and use.start + len(use.name.encode()) in qualifiers
            if _runs_in(place, use) and not (is_qualifier and all(each.kind in VALUE_KINDS for each in use.targets)):
                yield from self._steps_of(place, use)
        if isinstance(place, Symbol) and place.kind in CALLABLE_KINDS:
            yield from (Step(place, each, at, "implicit", "medium") for at, each in behind_brackets(self.graph, place))

    def _links_in(self, place: Place) -> list[Reference]:
        return self.view.derived(Links).out_of(place)

    def _uses_in(self, place: Place) -> list[Reference]:
        return [*self.graph.calls_in(place), *(each for each in self.graph.uses_in(place) if each.usage == "use")]

    def _steps_of(self, place: Place, use: Reference) -> Iterator[Step]:
        if all(each.kind == "field" for each in use.targets):
            supplied = supplied_by_heirs(self.graph, use)
            yield from (Step(place, each, use.start, "override", "medium") for each in supplied)
        if not use.targets:
            yield from (Step(place, each, use.start, "call", "low") for each in self._namesakes(use))
        for target in use.targets:
            how = _how(use, target)
            yield Step(place, target, use.start, how, use.towards(target).confidence)
            if how == "call" and target.kind in TYPE_KINDS:
                special = special_methods(self.graph, target)
                yield from (Step(place, each, use.start, "implicit", "medium") for each in special)
        if use.usage == "call":
            heirs: Iterable[Symbol] = self.graph.overrides_reached_by(use)
        else:
            methods = (each for each in use.targets if each.kind == "method")
            heirs = (heir for each in methods for heir in self.graph.hierarchy.overriders(each))
        yield from (Step(place, each, use.start, "override", "medium") for each in heirs)

    def _namesakes(self, call: Reference) -> list[Symbol]:
        paths = self.view.defining[call.name]
        files = files_of(self.view, paths, language_in(call.file).kin) if len(paths) <= MAX_NAMESAKES else []
        return [each for file in files for each in file.named(call.name) if _could_mean(call, each)]

    def effort_into(self, symbol: Symbol) -> int:
        """About how many files `into` reads."""
        calling = len(self.view.calling[symbol.name])
        return self._naming_files(symbol) or (calling if calling <= MAX_READ_FILES else 0)

    def _naming_files(self, symbol: Symbol) -> int:
        """0 if they are too many to read."""
        is_common = len(self.view.calling[symbol.name]) > MAX_READ_FILES
        return 0 if is_common or (count := len(self.view.naming(symbol.name))) > MAX_READ_FILES else count

    def into(self, symbol: Symbol, needs_tests: bool) -> Iterator[Step]:
        """The steps that arrive here. Of a common name only the calls are read, and of a very common one nothing."""
        for link in self.view.derived(Links).into(symbol, needs_tests):
            yield Step(place_of(link), symbol, link.start, "call", link.confidence, link.via)
        yield from _from_outer(symbol)
        if len(self.view.calling[symbol.name]) > MAX_READ_FILES:
            return
        for use in self.graph.references_to(symbol) if self._naming_files(symbol) else self.graph.calls_to(symbol):
            place = place_of(use)
            if use.usage not in ("call", "use") or not _runs_in(place, use):
                continue
            if use.targets:
                yield Step(place, symbol, use.start, _how(use, symbol), use.towards(symbol).confidence)
                yield from self._calls_back(use, symbol)
            elif use.usage == "call" and use.doubt != "outside" and _could_mean(use, symbol):
                yield Step(place, symbol, use.start, "call", "low")
        for call in self.graph.calls_through_bases(symbol) if symbol.kind == "method" else ():
            yield Step(place_of(call), symbol, call.start, "override", "medium")

    def _calls_back(self, use: Reference, symbol: Symbol) -> Iterator[Step]:
        """In `retry(send)` and `retry(lambda: send())`, it is `retry` that runs `send`, where it calls a parameter."""
        syntax = syntax_of(use.file)
        near = syntax.within("call", (max(use.start - ARGUMENT_BYTES, 0), use.start))
        around = [each for each in near if holds(each.arguments, use.start) or holds(each.body, use.start)]
        if not around or symbol.kind not in CALLABLE_KINDS or is_readable(symbol):
            return
        is_deferred = use.usage == "use" or holds(around[-1].body, use.start) or _is_in_lambda(use, around[-1].span[1])
        taking = self.graph.meanings.reference_of_call(use.file, around[-1]) if is_deferred else None
        for taker in taking.targets if taking else ():
            starts = _calls_of_parameters(taker) if taker.kind in CALLABLE_KINDS else []
            yield from (Step(taker, symbol, start, "callback", "medium") for start in starts[:1])


class DirectSteps(Steps):
    """For a path that nobody asked for. It leaves out what costs most: links, guesses, and uses that are no calls."""

    def _links_in(self, place: Place) -> list[Reference]:
        return []

    def _uses_in(self, place: Place) -> list[Reference]:
        return self.graph.plain_calls_in(place)

    def _naming_files(self, symbol: Symbol) -> int:
        return 0

    def into(self, symbol: Symbol, needs_tests: bool) -> Iterator[Step]:
        yield from _from_outer(symbol)
        calls = self.graph.plain_calls_to(symbol) if self.effort_into(symbol) else ()
        for call in (each for each in calls if _runs_in(place_of(each), each)):
            yield Step(place_of(call), symbol, call.start, "call", call.towards(symbol).confidence)


def _from_outer(symbol: Symbol) -> Iterator[Step]:
    if (outer := symbol.parent) and outer.kind in (*CALLABLE_KINDS, *VALUE_KINDS, "route"):
        yield Step(outer, symbol, symbol.definition.name_start, "defines", "high")


def _to_handler(route: Symbol, handler: Symbol) -> Step:
    return Step(route, handler, route.definition.name_start, "route", "high")


def _how(use: Reference, target: Symbol) -> How:
    if use.usage == "call" or (target.kind in CALLABLE_KINDS and is_readable(target)):
        return "call"
    return "callback" if target.kind in CALLABLE_KINDS else "use"


def _runs_in(place: Place, use: Reference) -> bool:
    """A call that gives a variable its value has already run when that is read, unless it is in a lambda."""
    if isinstance(place, File):
        return use.source is None or use.source.kind in VALUE_KINDS
    return place.kind not in VALUE_KINDS or use.usage == "use" or _is_in_lambda(use, place.definition.start)


def _is_in_lambda(use: Reference, start: int) -> bool:
    """One that begins after `start`."""
    return any(holds(each.body, use.start) for each in syntax_of(use.file).within("lambda", (start, use.start)))


def _could_mean(call: Reference, symbol: Symbol) -> bool:
    has_receiver = receiver_end(syntax_of(call.file), call.start) is not None
    return symbol.kind in CALLABLE_KINDS and (has_receiver or symbol.kind != "method")


def _calls_of_parameters(function: Symbol) -> list[int]:
    syntax, found = syntax_of(function.file), function.definition
    names = {syntax.text(each.name or each.span) for each in parameters_of(function)}
    calls = syntax.within("call", (found.body_start, found.end))
    return [
        each.span[0] for each in calls if syntax.text(each.span) in names and not receiver_end(syntax, each.span[0])
    ]
