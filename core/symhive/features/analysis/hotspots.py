"""The most called definitions.

Resolving every call of a large repository takes minutes, and few calls matter. A definition cannot be called more
often than its name is written as a call. So names are resolved from the commonest down, until the next one is too rare
to rank. They are taken in rounds, and each round goes through the files in order, so that a file is decoded once a
round and not once for each name in it. The first round is meant to be the only one, or the only large one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from symhive.base.deadline import was_cut_short
from symhive.features.analysis.scan import PerFile, code_files, kept_with_view
from symhive.features.search.filters import Filters
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_test, is_test_path, is_vendored
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

GUESS_MARGIN = 0.7  # a few names too many cost less than another round
ROUND_STEP = 4  # each round takes names that are up to this many times as rare as those of the one before
# A guess reads other files' functions, and costs ten proofs. With more calls than this in untyped code, none is made.
MAX_GUESSED_CALLS = 60_000


@dataclass(slots=True)
class Hotspot:
    symbol: Symbol
    calls: int = 0
    callers: int = 0
    files: int = 0


class Ranking(NamedTuple):
    leaders: list[Hotspot]
    lacks_guesses: bool


class _Calls(Struct, array_like=True):
    starts: dict[str, list[int]]  # by the name as it is written
    originals: dict[str, str]  # by the alias under which each is imported

    def by_name(self, view: View) -> Iterator[tuple[str, list[int]]]:
        for written, starts in self.starts.items():
            original = self.originals.get(written)
            yield original if original and view.defining[original] else written, starts


def _read_calls(file: File) -> _Calls:
    syntax, starts = syntax_of(file), defaultdict(list)
    for start, call in sorted(syntax.calls.items()):
        starts[syntax.text(call.span)].append(start)
    return _Calls(starts, {each.alias: each.name for each in syntax.imports if each.alias != each.name})


_calls = PerFile(_read_calls, _Calls)


@kept_with_view
def hotspots_in(view: View, wanted: int, kind: str, file_pattern: str, with_tests: bool) -> Ranking:
    scope = Filters.of(view, kind, file_pattern=file_pattern)
    files = [file for file in code_files(view) if with_tests or not is_test_path(file.path)]
    if not file_pattern:  # a copied library's calls to itself say nothing about this code
        files = [file for file in files if not is_vendored(file.path)]
    written, untyped = Counter[str](), Counter[str]()
    for file, calls in _calls.of(files):
        is_untyped = not language_in(file).typing.is_typed
        for name, starts in calls.by_name(view):
            written[name] += len(starts)
            untyped[name] += len(starts) * is_untyped
    waiting = [name for name in written if any(scope.has_file(view.files[path]) for path in view.defining[name])]
    with_guesses = sum(untyped[name] for name in waiting) <= MAX_GUESSED_CALLS
    leaders: list[Hotspot] = []
    # Each definition's even share of its name's calls gives a guess at how many calls it takes to rank.
    shares = nlargest(
        wanted, (written[name] / len(view.defining[name]) for name in waiting for _ in view.defining[name])
    )
    least_written = min(shares, default=0) * GUESS_MARGIN
    while waiting and not was_cut_short():
        if names := {name for name in waiting if written[name] >= least_written}:
            # The most called first, since telling a definition's kind decodes its file.
            ranked = sorted(leaders + _counted(view, files, names, with_guesses), key=_rank)
            leaders = list(islice((each for each in ranked if _is_wanted(each.symbol, scope, with_tests)), wanted))
        fewest_calls = leaders[-1].calls if len(leaders) == wanted else 0
        waiting = [name for name in waiting if written[name] >= fewest_calls and name not in names]
        least_written /= ROUND_STEP
    return Ranking(leaders, not with_guesses)


def _rank(hotspot: Hotspot) -> tuple[int, str, int]:
    return -hotspot.calls, hotspot.symbol.path, hotspot.symbol.index


def _is_wanted(symbol: Symbol, scope: Filters, with_tests: bool) -> bool:
    return scope.has_file(symbol.file) and scope.has_kind(symbol.kind) and (with_tests or not is_test(symbol))


def _counted(view: View, files: list[File], names: set[str], with_guesses: bool) -> list[Hotspot]:
    """Every definition with one of these names that is called in these files."""
    sites: dict[File, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for file, calls in _calls.of(files):
        for name, starts in calls.by_name(view):
            if name in names:
                sites[file][name] += starts
    found: dict[Symbol, Hotspot] = {}
    for count in view.derived(Graph).call_counts(sites, with_guesses):
        symbol = Symbol(view.files[count.path], count.number)
        hotspot = found.setdefault(symbol, Hotspot(symbol))
        hotspot.calls += count.calls
        hotspot.callers += count.callers
        hotspot.files += 1
    return list(found.values())
