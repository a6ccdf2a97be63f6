"""Follows the steps from a change, and works out which tests are at their ends.

A set of test files is one integer, with a bit for each. So the sets of all nodes are found together, in time that
grows with the steps and hardly with the tests.

In a large repository the steps from a much used name lead nearly everywhere. The walk therefore reads only so much
source, and takes a node that it did not follow to be reached by every test. That can add tests but never lose one.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import count

from symhive.base.deadline import checked, time_is_up
from symhive.base.lazy import lazy
from symhive.features.analysis.suite.nodes import Below, Both, Member, Node, Step
from symhive.features.analysis.suite.runners import Suite
from symhive.features.analysis.suite.steps import MAX_SOURCE_BYTES, Steps
from symhive.model.shard import TEST
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_NODES = 20_000
NODES_PER_TEST_FILE = 300  # following more would take longer than running the file that it might spare


class Walk:
    def __init__(self, view: View, starts: Sequence[Node]) -> None:
        self._view, self._suite = view, view.derived(Suite)
        self._steps: dict[Node, Sequence[Step]] = {}
        self._unfollowed: set[Node] = set()
        self._follow(steps := view.derived(Steps), starts)
        self._tests = {node: paths for node in (*self._steps, *self._unfollowed) if (paths := self._tests_at(node))}
        inline = {path for paths in self._tests.values() for path in paths}
        self._paths = sorted(self._suite.paths.union(inline, self._inline_tests if self._unfollowed else ()))
        self._reaching = self._sets()
        unreached = (node for node in self._steps if isinstance(node, Symbol) and not self._reaching[node])
        if resorts := {node: step for node in unreached if (step := steps.last_resort(node))}:
            self._steps |= {node: [*self._steps[node], step] for node, step in resorts.items()}
            self._reaching = self._sets()

    @property
    def is_whole(self) -> bool:
        return not self._unfollowed

    def tests_reaching(self, nodes: Iterable[Node]) -> list[str]:
        bits = 0
        for each in nodes:
            bits |= self._reaching[each]
        return [path for at, path in enumerate(self._paths) if bits >> at & 1]

    def distances(self, starts: Iterable[Step]) -> dict[str, list[float]]:
        """For each test file, how far each of its places is that leads to one of the starts, the nearest first."""
        order, done = count(), set[Node]()
        heap = sorted((length, next(order), node) for node, length in starts)
        found: dict[str, list[float]] = defaultdict(list)
        while heap:
            distance, _, node = heapq.heappop(heap)
            for path in self._tests.get(node, ()):
                found[path].append(distance)
            if node not in done:
                done.add(node)
                for following, length in self._steps.get(node, ()):
                    if self._reaching[following] and (following not in done or following in self._tests):
                        heapq.heappush(heap, (distance + length, next(order), following))
        return found

    def _follow(self, steps: Steps, starts: Sequence[Node]) -> None:
        """Other members' names come last. Their classes bound the answer, and are far cheaper to follow."""
        waiting, members = deque(starts), deque[Node]()
        read: set[File] = set()
        size, own_names = 0, {each.name for each in starts if isinstance(each, Symbol)}
        worth = MAX_NODES if self._suite.has_inline_tests else NODES_PER_TEST_FILE * len(self._suite.paths)
        while waiting or members:
            node = (waiting or members).popleft()
            if node in self._steps or node in self._unfollowed:
                continue
            fresh = steps.files_for(node) - read
            more = sum(file.content.size for file in fresh)
            is_too_much = (fresh and size + more > MAX_SOURCE_BYTES) or len(self._steps) > min(worth, MAX_NODES)
            if is_too_much or time_is_up():
                self._unfollowed.add(node)
                continue
            read |= fresh
            size += more
            self._steps[node] = steps.of(node)
            for following, _ in self._steps[node]:
                is_far = isinstance(following, Member) and following.name not in own_names
                (members if is_far else waiting).append(following)

    def _tests_at(self, node: Node) -> Sequence[str]:
        if isinstance(node, Below):
            return [*self._suite.below(node.folder), *(() if node.folder else self._inline_tests)]
        if isinstance(node, File | Symbol) and node.path in self._suite.paths:
            return [node.path]
        return [node.path] if isinstance(node, Symbol) and TEST in node.definition.tags else []

    @lazy
    def _inline_tests(self) -> list[str]:
        """The source files that hold tests of their own."""
        files = self._view.naming(TEST) if self._suite.has_inline_tests else []
        return [
            each.path for each in fetched(files) if TEST in each.content.tagged and each.path not in self._suite.paths
        ]

    def _sets(self) -> dict[Node, int]:
        bit, everything = {path: 1 << at for at, path in enumerate(self._paths)}, (1 << len(self._paths)) - 1
        reaching: dict[Node, int] = defaultdict(int)
        for node in self._unfollowed:
            reaching[node] = everything
        for node, paths in self._tests.items():
            reaching[node] = sum(map(bit.__getitem__, paths))
        earlier: dict[Node, list[Node]] = defaultdict(list)
        for node, steps in checked(self._steps.items()):
            for following, _ in steps:
                earlier[following].append(node)
        waiting = dict.fromkeys(reaching)
        while waiting:
            batch, waiting = waiting, {}
            for node in checked(batch):
                for each in earlier[node]:
                    if isinstance(each, Both):
                        bits = reaching[each.way] & reaching[each.condition]
                    else:
                        bits = reaching[each] | reaching[node]
                    if bits != reaching[each]:
                        reaching[each] = bits
                        waiting[each] = None
        return reaching
