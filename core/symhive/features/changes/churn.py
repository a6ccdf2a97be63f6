"""What the git log says about files: how much each one changes, and which change together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from msgspec import Struct

from symhive.features.changes.commits import Commit, FileEdit

MAX_FILES_TOGETHER = 30  # a larger commit is a reformatting or a rename, and shows no coupling
MIN_TOGETHER = 2


class Coupling(Struct, frozen=True, order=True):
    first: str
    second: str
    together: int  # the commits that changed both
    strength: float  # their share of the commits that changed either


def under_present_paths(commits: Iterable[Commit]) -> Iterator[tuple[Commit, dict[str, FileEdit]]]:
    """Each commit with its edits, listed under the paths that the files have now.

    The commits must come newest first, so that a rename is met before the edits under the old name.
    """
    present: dict[str, str] = {}
    for commit in commits:
        edits = {present.get(each.path, each.path): each for each in commit.edits}
        present |= {each.was: path for path, each in edits.items() if each.was}
        yield commit, edits


def couplings(commits: Iterable[Commit], path: str = "") -> list[Coupling]:
    """The pairs of files that change together, strongest first. With a `path`, only pairs whose `first` it is."""
    alone: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for _, edits in under_present_paths(commits):
        if len(edits) <= MAX_FILES_TOGETHER:
            alone.update(edits.keys())
            if not path:
                together.update(combinations(sorted(edits), 2))
            elif path in edits:
                together.update((path, each) for each in edits if each != path)
    found = [
        Coupling(first, second, count, count / (alone[first] + alone[second] - count))
        for (first, second), count in together.items()
        if count >= MIN_TOGETHER or path
    ]
    return sorted(found, key=lambda each: (-weight_of(each), each))


def weight_of(coupling: Coupling) -> float:
    """The strength, lowered where only a few commits show it."""
    return coupling.strength * coupling.together / (coupling.together + MIN_TOGETHER)
