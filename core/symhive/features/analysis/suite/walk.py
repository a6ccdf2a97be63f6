"""Follows the steps from a change, and works out which tests are at their ends.

A set of test files is one integer, with a bit for each. So the sets of all nodes are found together, in time that
grows with the steps and hardly with the tests.

The steps from a much used name lead nearly everywhere, but the nearest often decide. So the walk ends once the rest
could make no difference to the answer. In a large repository it also reads only so much source, and takes a node that
it did not follow to be reached by every test. That can add tests but never lose one.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import count
from operator import or_

from symhive.base.deadline import checked, time_is_up
from symhive.base.lazy import lazy
from symhive.features.analysis.suite.nodes import Below, Both, Member, Node, Step
from symhive.features.analysis.suite.runners import Suite
from symhive.features.analysis.suite.steps import MAX_SOURCE_BYTES, Steps
from symhive.model.shard import TEST
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_NODES = 20_000
FIRST_LOOK, LOOK_FACTOR = 50, 3  # after how many nodes it asks whether the answer is settled, and again
NODES_PER_TEST_FILE = 300  # following more would take longer than running the file that it might spare

Sets = dict[Node, int]  # the test files that reach each node


class Walk:
    def __init__(self, view: View, starts: Sequence[Node], classes: Sequence[Node]) -> None:
        """The `classes` are followed too, but only for their distances."""
        self._view, self._suite, self._source, self._starts = view, view.derived(Suite), view.derived(Steps), starts
        self._steps: dict[Node, Sequence[Step]] = {}
        self._tests: dict[Node, Sequence[str]] = {}
        self._numbers: dict[str, int] = {path: at for at, path in enumerate(sorted(self._suite.paths))}
        self._unfollowed: set[Node] = set()
        self._follow([*starts, *classes])
        self._reaching = self._sets(self._steps, self._unfollowed)
        if (steps := self._with_resorts(self._reaching)) is not self._steps:
            self._steps, self._reaching = steps, self._sets(steps, self._unfollowed)

    @property
    def is_whole(self) -> bool:
        return not self._unfollowed

    def tests(self) -> list[str]:
        bits = self._of_starts(self._reaching)
        return sorted(path for path, at in self._numbers.items() if bits >> at & 1)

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

    def _follow(self, starts: Sequence[Node]) -> None:
        """Other members' names come last. Their classes bound the answer, and are far cheaper to follow."""
        waiting, members = deque(starts), deque[Node]()
        read: set[File] = set()
        size, own_names = 0, {each.name for each in starts if isinstance(each, Symbol)}
        worth = MAX_NODES if self._suite.has_inline_tests else NODES_PER_TEST_FILE * len(self._suite.paths)
        next_look = FIRST_LOOK
        while waiting or members:
            if len(self._steps) == next_look:
                next_look *= LOOK_FACTOR
                if self._is_settled({*self._unfollowed, *waiting, *members}.difference(self._steps)):
                    return
            node = (waiting or members).popleft()
            if node in self._steps or node in self._unfollowed:
                continue
            if paths := self._tests_at(node):
                self._tests[node] = paths
            fresh = self._source.files_for(node) - read
            more = sum(file.content.size for file in fresh)
            is_too_much = (fresh and size + more > MAX_SOURCE_BYTES) or len(self._steps) > min(worth, MAX_NODES)
            if is_too_much or time_is_up():
                self._unfollowed.add(node)
                continue
            read |= fresh
            size += more
            self._steps[node] = self._source.of(node)
            for following, _ in self._steps[node]:
                is_far = isinstance(following, Member) and following.name not in own_names
                (members if is_far else waiting).append(following)

    def _is_settled(self, left: set[Node]) -> bool:
        """Whether the starts have the same tests if every test reaches what is left, and if none does."""
        least, most = self._sets(self._steps, set()), self._sets(self._steps, left)
        if self._of_starts(least) != self._of_starts(most):
            return False
        return self._of_starts(least) == self._of_starts(self._sets(self._with_resorts(least), left))

    def _with_resorts(self, reaching: Sets) -> dict[Node, Sequence[Step]]:
        unreached = (node for node in self._steps if isinstance(node, Symbol) and not reaching[node])
        resorts = {node: [*self._steps[node], step] for node in unreached if (step := self._source.last_resort(node))}
        return self._steps | resorts if resorts else self._steps

    def _of_starts(self, reaching: Sets) -> int:
        return reduce(or_, map(reaching.__getitem__, self._starts), 0)

    def _bits(self, paths: Iterable[str]) -> int:
        return sum(1 << self._numbers.setdefault(path, len(self._numbers)) for path in paths)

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

    def _sets(self, followed: Mapping[Node, Sequence[Step]], unfollowed: set[Node]) -> Sets:
        own = {node: self._bits(paths) for node, paths in self._tests.items()}
        inline = self._bits(self._inline_tests if unfollowed else ())
        everything = inline | (1 << len(self._numbers)) - 1
        reaching: Sets = defaultdict(int, dict.fromkeys(unfollowed, everything) | own)
        earlier: dict[Node, list[Node]] = defaultdict(list)
        for node, steps in checked(followed.items()):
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
