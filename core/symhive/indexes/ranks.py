"""How much the rest of the code leans on each file and symbol: PageRank over who names whose definitions.

Resolving every call would take many times longer. So a file is taken to use the symbols that it imports, and those
whose names it calls in the files that it imports or sits beside. A huge repository has millions of such uses, so they
are kept in arrays of numbers, and no file is read more than once.
"""

import posixpath
from array import array
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from symhive.indexes.links import Link, LinkTable, Rows, Target, checksum
from symhive.indexes.standing import is_example
from symhive.indexes.table import Stretch, joined, sections_of
from symhive.indexes.terms import split_name
from symhive.model.shard import Summary
from symhive.resolve.files import language_in
from symhive.snapshot.origin import is_generated, is_test_path, is_vendored
from symhive.snapshot.symbol import File, summaries_of
from symhive.snapshot.view import View

DAMPING, ROUNDS = 0.5, 6
MAX_DEFINERS = 50  # a name that more files define says nothing about any of them
SECONDARY_WEIGHT = 0.1  # of tests, examples and generated code
MEMBER_WEIGHT = 0.2  # a member is matched by its name alone, whatever its receiver
BATCH_FILES = 200


class Ranks:
    """Knows each file by its number in the list that it was built from."""

    def __init__(self, data: Stretch) -> None:
        sections = sections_of(data)
        self.scores = sections["scores"].numbers("d")
        self.order = sections["order"].numbers("I")  # of the files of code, the highest score first
        self._keys, self._weights = Rows(sections["keys"]), Rows(sections["weights"])

    def weights_in(self, number: int) -> dict[int, float]:
        """How much each of a file's symbols is used, by its `symbol_key`."""
        return dict(zip(array("I", self._keys[number]), array("f", self._weights[number]), strict=True))


def symbol_key(name: str, namesakes_before: int = 0) -> int:
    return checksum(f"{name}~{namesakes_before}" if namesakes_before else name)


def unused_score(path: str) -> float:
    """The score of a file that nothing uses, as far as its path tells."""
    return (1 - DAMPING) * (SECONDARY_WEIGHT if _is_aside(path) else 1) ** 2


def _is_aside(path: str) -> bool:
    return is_test_path(path) or is_example(path) or is_vendored(path)


class _Uses(NamedTuple):
    """The symbols that one file uses, a column for each field."""

    files: "array[int]"
    keys: "array[int]"
    weights: "array[float]"


class RankWriter:
    """`add` each of `files` in turn, then `finish`."""

    def __init__(self, view: View, files: Sequence[File]) -> None:
        self._view, self._files = view, files
        self._numbers = {file.path: number for number, file in enumerate(files)}
        self._standing = array("d")  # 0 for what is no code
        self._members: list[bytes] = []  # of each file, the keys of its methods and fields

    def add(self, file: File) -> None:
        is_code = language_in(file).is_code
        self._standing.append(is_code and (SECONDARY_WEIGHT if _is_aside(file.path) or is_generated(file) else 1))
        kinds = {each.name: each.kind for each in reversed(file.content.definitions)} if is_code else {}
        members = [symbol_key(name) for name, kind in kinds.items() if kind in ("method", "field")]
        self._members.append(array("I", members).tobytes())

    def finish(self, links: LinkTable) -> Generator[None, None, bytes]:
        """Yields now and then, so that its caller can do other work."""
        uses: dict[int, _Uses] = {}
        code = [number for number, standing in enumerate(self._standing) if standing]
        for start in range(0, len(code), BATCH_FILES):
            numbers = code[start : start + BATCH_FILES]
            for number, summary in zip(numbers, summaries_of(self._files[each] for each in numbers), strict=True):
                uses[number] = self._uses(self._files[number], summary, links[number])
                yield
        ranks = yield from _page_rank(self._standing, uses)
        scores = array("d", (rank * standing for rank, standing in zip(ranks, self._standing, strict=True)))
        keys, weights = yield from _symbol_weights(ranks, uses)
        order = array("I", sorted(code, key=lambda number: -scores[number]))
        return joined({"scores": scores.tobytes(), "order": order.tobytes(), "keys": keys, "weights": weights})

    def _uses(self, file: File, summary: Summary, links: Sequence[Link]) -> _Uses:
        imported = {path for each in links for path in each.reached} - {file.path}
        found = dict(self._named_in(file, summary, imported))
        found |= {self._place(each): 1 for link in links for each in link.symbols if each.path != file.path}
        return _Uses(
            array("I", [number for number, _ in found]),
            array("I", [key for _, key in found]),
            array("f", found.values()),
        )

    def _place(self, symbol: Target) -> tuple[int, int]:
        return self._numbers[symbol.path], symbol_key(symbol.name, symbol.namesakes_before)

    def _named_in(self, file: File, summary: Summary, imported: set[str]) -> Iterator[tuple[tuple[int, int], float]]:
        language, folder = language_in(file), posixpath.dirname(file.path)
        sees_neighbours = language.importing.package_files or language.global_names
        for name in sorted({*summary.called, *summary.extended} - {*summary.defined} - language.library.common_methods):
            definers = self._view.defining[name]
            reached = [
                path
                for path in (definers if len(definers) <= MAX_DEFINERS else ())
                if path in imported or (sees_neighbours and path.rpartition("/")[0] == folder)
            ]
            # A name of several words that is defined once needs no import to be believed.
            if len(definers) == 1 and not reached and len(split_name(name)) > 1:
                reached = list(definers)
            for path in sorted(reached):
                number, key = self._numbers[path], symbol_key(name)
                if language_in(self._files[number]).kin == language.kin:
                    is_member = array("I", [key]).tobytes() in self._members[number]
                    yield (number, key), (MEMBER_WEIGHT if is_member else 1) / len(reached)


def _shares(uses: _Uses) -> tuple["array[int]", "array[float]"]:
    """The files that it uses, and the share of each. Ten names from one file say less than one each from ten."""
    weights: dict[int, float] = defaultdict(float)
    for number, weight in zip(uses.files, uses.weights, strict=True):
        weights[number] += weight
    total = max(sum(map(sqrt, weights.values())), 1)
    return array("I", weights), array("d", [sqrt(weight) / total for weight in weights.values()])


def _page_rank(standing: Sequence[float], uses: Mapping[int, _Uses]) -> Generator[None, None, Sequence[float]]:
    shares = {number: _shares(each) for number, each in uses.items()}
    ranks = standing
    for _ in range(ROUNDS):
        following = [(1 - DAMPING) * weight for weight in standing]
        for number, (targets, parts) in shares.items():
            passed = DAMPING * ranks[number]
            for target, part in zip(targets, parts, strict=True):
                following[target] += passed * part
        ranks = following
        yield
    return ranks


def _symbol_weights(ranks: Sequence[float], uses: dict[int, _Uses]) -> Generator[None, None, tuple[bytes, bytes]]:
    """The rows of keys and of weights. Each file passes its rank on to the symbols that it uses. Empties `uses`."""
    received = [(array("I"), array("d")) for _ in ranks]
    while uses:
        number, each = uses.popitem()
        share = ranks[number] / sqrt(len(each.files) or 1)
        for target, key, weight in zip(*each, strict=True):
            received[target][0].append(key)
            received[target][1].append(share * weight)
    yield
    keys, weights = [], []
    for columns in received:
        summed: dict[int, float] = defaultdict(float)
        for key, weight in zip(*columns, strict=True):
            summed[key] += weight
        keys.append(array("I", summed).tobytes())
        weights.append(array("f", summed.values()).tobytes())
    return Rows.build(keys), Rows.build(weights)
