"""Which files and symbols the rest of the code leans on: PageRank over who names whose definitions."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from math import sqrt

from symhive.indexes.standing import is_example, kind_cost
from symhive.indexes.terms import split_name
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

DAMPING, ROUNDS = 0.5, 6
MAX_DEFINERS = 50  # a name that more files define says nothing of any
SECONDARY_WEIGHT = 0.1
MEMBER_WEIGHT = 0.2  # a member is matched by its name alone, whatever its receiver


class Importance:
    """Resolving every call takes seconds, so a name counts for the files that its user imports or sits by."""

    def __init__(self, view: View) -> None:
        self._view = view
        files = [file for _, file in sorted(view.files.items()) if language_in(file).is_code]
        imported: dict[str, set[str]] = defaultdict(set)
        uses: dict[str, dict[Symbol, float]] = defaultdict(dict)
        for path, importers in view.derived(Graph).importers.items():
            for file, dependency in importers:
                imported[file.path].add(path)
                uses[file.path] |= dict.fromkeys(dependency.symbols, 1.0)
        for file in files:
            uses[file.path] = dict(self._named_in(file, imported[file.path])) | uses[file.path]
        standing = {file.path: SECONDARY_WEIGHT if _is_aside(file) else 1.0 for file in files}
        ranks = _page_rank(standing, {path: _by_file(uses[path]) for path in standing})
        self._ordered: dict[File, list[Symbol]] = {}
        self._symbols: dict[Symbol, float] = defaultdict(float)
        for path, rank in ranks.items():
            share = rank / sqrt(len(uses[path]) or 1)
            for symbol, weight in uses[path].items():
                self._symbols[symbol] += share * weight
        self.files = sorted(files, key=lambda file: -ranks[file.path] * standing[file.path])

    def _named_in(self, file: File, imported: set[str]) -> Iterator[tuple[Symbol, float]]:
        view, language, summary = self._view, language_in(file), file.content.summary()
        folder = posixpath.dirname(file.path)
        sees_neighbours = language.importing.package_files or language.global_names
        for name in sorted({*summary.called, *summary.extended} - set(summary.defined)):
            definers = view.defining[name]
            reached = [
                path
                for path in (definers if len(definers) <= MAX_DEFINERS else ())
                if path in imported or (sees_neighbours and posixpath.dirname(path) == folder)
            ]
            # A name of several words that is defined once needs no import to be believed.
            if len(definers) == 1 and len(split_name(name)) > 1:
                reached = list(definers)
            for symbol in (each for path in sorted(reached) for each in view.files[path].named(name)[:1]):
                is_member = symbol.kind in ("method", "field")
                if language_in(symbol.file).kin == language.kin and name not in language.library.common_methods:
                    yield symbol, (MEMBER_WEIGHT if is_member else 1) / len(reached)

    def symbols_of(self, file: File) -> list[Symbol]:
        """The most used first. Of those that no other file uses, public and long ones lead."""
        visibility = language_in(file).visibility

        def standing(symbol: Symbol) -> tuple[float, ...]:
            found = symbol.definition
            weight = self._symbols.get(symbol, 0) * (1 - kind_cost(symbol))
            return (
                -weight,
                found.parent >= 0,
                kind_cost(symbol),
                visibility(symbol) != "public",
                found.start - found.end,
            )

        if file not in self._ordered:
            self._ordered[file] = sorted((each for each in file.symbols() if each.name != "_"), key=standing)
        return self._ordered[file]


def _is_aside(file: File) -> bool:
    return is_test_path(file.path) or is_example(file.path) or is_generated(file)


def _by_file(uses: dict[Symbol, float]) -> dict[str, float]:
    """Each file's share. Ten names from one file say less than one each from ten."""
    weights: dict[str, float] = defaultdict(float)
    for symbol, weight in uses.items():
        weights[symbol.path] += weight
    total = max(sum(map(sqrt, weights.values())), 1)
    return {path: sqrt(weight) / total for path, weight in weights.items()}


def _page_rank(standing: dict[str, float], links: dict[str, dict[str, float]]) -> dict[str, float]:
    ranks = standing
    for _ in range(ROUNDS):
        following = {path: (1 - DAMPING) * weight for path, weight in standing.items()}
        for path, targets in links.items():
            for target, share in targets.items():
                if target in following:
                    following[target] += DAMPING * ranks[path] * share
        ranks = following
    return ranks
