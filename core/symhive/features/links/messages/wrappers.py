"""The project's own functions that are handed a topic and pass it on. Their callers are the ends."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.messages.catalogue import Catalogue, Clue
from symhive.features.links.messages.framework import Argument, Framework, Rule
from symhive.features.links.messages.keys import Topic
from symhive.features.links.messages.places import Call, Found
from symhive.features.links.messages.rules import sends, subscribes
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File, Symbol

_ONE_NAME = re.compile(r"(?:.*[(\[{&]\s*)?(\$?\w+)[\s)\]}]*")  # alone, or in a list


class Wrapper(NamedTuple):
    function: Symbol
    framework: Framework
    rule: Rule  # for its calls

    def clues_in(self, graph: Graph, file: File) -> Iterator[Clue]:
        """Its calls, and those of the interfaces' methods that it implements."""
        meant = {self.function, *graph.hierarchy.overridden(self.function)}
        for call in syntax_of(file).calls_named(self.function.name):
            bound = graph.meanings.reference_of_call(file, call)
            if bound and not meant.isdisjoint(bound.targets):
                yield Clue.of(self.framework, self.rule, file, Found(call))


def wrappers_in(catalogue: Catalogue, files: Iterable[File]) -> list[Wrapper]:
    clues = ((file, clue) for file in files for side in (True, False) for clue in catalogue.clues(file, side))
    return list(dict.fromkeys(filter(None, (_wrapper(file, clue) for file, clue in clues if not clue.literal))))


def _wrapper(file: File, clue: Clue) -> Wrapper | None:
    syntax, call = syntax_of(file), FrameworkCall(file, clue.found.call)
    span, function = clue.rule.key.handed_in(call), file.symbol_at(call.start)
    name = _ONE_NAME.fullmatch(syntax.text(span)) if span else None
    if name is None or function is None or function.kind not in CALLABLE_KINDS:
        return None
    parameters = [
        syntax.text(each.name or each.span) for each in scopes_of(file).filled_by_arguments(function.definition)
    ]
    if name[1] not in parameters:
        return None
    argument = Argument(parameters.index(name[1]), name[1])
    return Wrapper(function, clue.framework, _rule(clue.rule, function.name, argument))


@lru_cache(maxsize=1024)
def _rule(inner: Rule, name: str, argument: Argument) -> Rule:
    key = Topic(argument, is_wrapped=True)
    if inner.side == "sends":
        return sends(Call(name), key)
    return subscribes(Call(name), key, None, inner.by_class)
