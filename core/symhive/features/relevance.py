"""How much each symbol matters to a question: the matches, and what is one hop from the best of them.

Each match has a weight that falls with its rank. The best ones pass a part of theirs to their neighbours, and the
parts add up. So a weak match that two strong ones call goes before a stronger one that stands alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symhive.base.deadline import in_time
from symhive.features.flow.ends import Mention
from symhive.indexes.standing import is_example, is_secondary, kind_cost
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import Symbol

Reason = Literal["path", "match", "dependency", "caller", "related", "nearby", "central"]

NAMED = 1.5  # the weight of a symbol that the question names; the best match has 1
RANK_FALL = 0.35
BESIDE_A_PATH = 0.3  # what is left of a match's weight once a path has answered the question
FOLLOWED = 8  # how many of the best have their neighbours weighed
MAX_CALLING_FILES = 10  # the callers of a more popular name say little, and take long to find
ASIDE = 0.3  # what is left of the weight of a test, an example or a document, where the best match is source
# The part of a symbol's weight that each neighbour gets, while there are at most `FEW` of its sort.
USED, CALLER, OWNER, MEMBER, BASE, HEIR = 0.3, 0.2, 0.4, 0.3, 0.35, 0.25
FEW = 4
SIBLING_FALL = 0.85
SHORT_LINES = 60


class Relevant(NamedTuple):
    symbol: Symbol
    reason: Reason
    weight: float


def by_relevance(
    graph: Graph, named: Sequence[Mention], path: Sequence[Symbol], matches: Sequence[Symbol], with_dependencies: bool
) -> list[Relevant]:
    """The most relevant first. `with_dependencies` puts what the best ones use before the weaker matches."""
    weights: dict[Symbol, float] = defaultdict(float)
    is_about_source = not (matches and _is_aside(matches[0]) and not named and not path)
    for rank, symbol in enumerate(matches):
        weight = (ASIDE if is_about_source and _is_aside(symbol) else 1) / (1 + RANK_FALL * rank)
        weight *= BESIDE_A_PATH if path else 1
        weights[readable_unit(symbol)] = max(weights[readable_unit(symbol)], weight)
    weights.update(dict.fromkeys(path, NAMED))
    for mention in named:
        for symbol in mention.symbols:
            weights[readable_unit(symbol) if symbol.kind == "route" else symbol] += NAMED / len(mention.symbols)
    reasons: dict[Symbol, Reason] = dict.fromkeys(weights, "match")
    best = sorted(weights.items(), key=lambda each: -each[1])[:FOLLOWED]
    for symbol, weight in in_time(best):
        for reason, part, neighbours in _neighbours(graph, symbol, 2 * USED if with_dependencies else USED):
            others = [each for each in dict.fromkeys(neighbours) if each != symbol]
            others = [each for each in others if not (is_about_source and _is_aside(each))]
            for each in others:
                reasons.setdefault(each, reason)
                weights[each] += weight * part * min(FEW / len(others), 1) ** 0.5 * (1 - kind_cost(each) / 2)
    _thin_out_siblings(weights)
    # The best match stays first, whatever its neighbours have gathered.
    ordered = sorted(weights, key=lambda each: (each != best[0][0], -weights[each]))
    return [Relevant(each, reasons[each], weights[each]) for each in ordered]


def _thin_out_siblings(weights: dict[Symbol, float]) -> None:
    """All members of a class match its name, and would otherwise leave no room for anything else."""
    seen: Counter[Symbol] = Counter()
    for symbol in sorted(weights, key=lambda each: -weights[each]):
        if owner := symbol.parent:
            weights[symbol] *= SIBLING_FALL ** max(seen[owner] - FEW, 0)
            seen[owner] += 1


def readable_unit(symbol: Symbol) -> Symbol:
    """A helper inside a short function is read with that function, and a route with the one that it decorates."""
    if symbol.kind == "route":
        functions = (each for each in symbol.file.symbols() if each.kind in CALLABLE_KINDS)
        at = symbol.definition.name_start
        return next((each for each in functions if each.definition.start <= at < each.definition.head_start), symbol)
    outer = symbol.parent
    if outer and outer.kind in CALLABLE_KINDS and outer.definition.end_line - outer.definition.line <= SHORT_LINES:
        return readable_unit(outer)
    return symbol


def _is_aside(symbol: Symbol) -> bool:
    return is_secondary(symbol) or is_example(symbol.path) or not language_in(symbol.file).is_code


def _neighbours(graph: Graph, symbol: Symbol, used: float) -> Iterator[tuple[Reason, float, Sequence[Symbol]]]:
    """Links are left to paths, since the first one that is asked for costs reading all of a repository's requests."""
    if not symbol.file.content.shard.syntax:
        return
    hierarchy = graph.hierarchy
    if symbol.definition.is_type:
        yield "related", MEMBER, [each for each in graph.meanings.members_of(symbol) if each.kind in CALLABLE_KINDS]
        yield "related", BASE, hierarchy.supertypes(symbol)
        yield "related", HEIR, hierarchy.subtypes(symbol)
    elif symbol.kind != "module":
        start, end = symbol.definition.start, symbol.definition.end
        targets = (each for use in graph.plain_uses_in(symbol) for each in use.targets)
        outside = [each for each in targets if each.file is not symbol.file or not start <= each.definition.start < end]
        yield "dependency", used, [each for each in outside if each.kind not in VALUE_KINDS]
        yield "dependency", used / 2, [each for each in outside if each.kind in VALUE_KINDS]
    if owner := graph.meanings.container_of(symbol) or symbol.parent:
        yield "related", OWNER, [owner]
    if symbol.kind == "method":
        yield "related", BASE, hierarchy.overridden(symbol)
        yield "related", HEIR, hierarchy.overriders(symbol)
    if symbol.kind in CALLABLE_KINDS and len(graph.view.calling[symbol.name]) <= MAX_CALLING_FILES:
        yield "caller", CALLER, [source for call in graph.plain_calls_to(symbol) if (source := call.source)]
