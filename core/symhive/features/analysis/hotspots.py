"""The most called definitions."""

import heapq
from collections import Counter, defaultdict
from typing import NamedTuple

from symhive.features.analysis.analysis import Steps, code_files
from symhive.features.search.filters import Filters
from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.snapshot.origin import is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

CALLS_A_STEP = 40


class Hotspot(NamedTuple):
    symbol: Symbol
    calls: int
    callers: int
    files: int


def hotspots_in(view: View, wanted: int, kind: str, file_pattern: str, with_tests: bool) -> Steps[list[Hotspot]]:
    """Resolves the commonest names first, and stops once no other name is written often enough to rank."""
    scope, graph = Filters.of(view, kind, file_pattern=file_pattern), view.derived(Graph)
    by_name: dict[str, list[tuple[File, Fact]]] = defaultdict(list)
    for file in code_files(view):
        if with_tests or not is_test_path(file.path):
            syntax = syntax_of(file)
            originals = {each.alias: each.name for each in syntax.imports if view.defining[each.name]}
            for call in syntax.calls.values():
                name = syntax.text(call.span)
                by_name[originals.get(name, name)].append((file, call))
        yield
    calls: dict[Symbol, list[Reference]] = defaultdict(list)
    counts: Counter[Symbol] = Counter()
    for name in sorted(by_name, key=lambda name: (-len(by_name[name]), name)):
        if not any(scope.has_file(view.files[path]) for path in view.defining[name]):
            continue
        if len(counts) >= wanted and len(by_name[name]) < heapq.nlargest(wanted, counts.values())[-1]:
            break
        for done, (file, call) in enumerate(by_name[name]):
            found = graph.resolver.binder.call(file, call)
            for target in found.targets if found else ():
                is_wanted = target.name == name and scope.has_file(target.file) and scope.has_kind(target.kind)
                if found and is_wanted and (with_tests or not is_test(target)):
                    calls[target].append(found)
                    counts[target] += 1
            if done % CALLS_A_STEP == 0:
                yield
    leaders = sorted(counts, key=lambda each: (-counts[each], each.path, each.index))[:wanted]
    return [
        Hotspot(
            each,
            counts[each],
            len({call.source or call.file for call in calls[each]}),
            len({call.file for call in calls[each]}),
        )
        for each in leaders
    ]
