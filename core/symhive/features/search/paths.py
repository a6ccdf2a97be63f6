"""How well each path matches a query, from 0 to 1."""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from symhive.features.lookup import relative_path
from symhive.features.search.filters import Filters
from symhive.indexes.shelves import fold, letters_in_order
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.view import View

# The score of each way in which a path can match, from all of it down to its letters in order.
WHOLE, TAIL, STEM, PREFIX, IN_NAME, IN_PATH, TYPO, LOOSE = 1, 0.9, 0.8, 0.65, 0.55, 0.45, 0.3, 0.2
_DEPTH_COST, _TEST_COST = 0.0002, 0.04  # for each character, and for a test; too small to cross a tier


def match_paths(view: View, query: str) -> dict[str, float]:
    typed = relative_path(view, query)
    if typed not in view.files and any(mark in typed for mark in "*?"):
        scope = Filters.of(view, file_pattern=query)
        tiers = {path: IN_PATH for path, file in view.files.items() if scope.has_file(file)}
    else:
        tiers = _containing(view.files, typed) or _resembling(view.files, fold(typed))
    return {
        path: tier - (tier < WHOLE) * (_DEPTH_COST * min(len(path), 200) + _TEST_COST * is_test_path(path))
        for path, tier in tiers.items()
    }


def _containing(paths: Iterable[str], typed: str) -> dict[str, float]:
    """The paths that hold each word of the query."""
    query = fold(typed)
    words = [word for word in re.split(r"[\s/]+", query) if word] or [""]
    found = [(path, folded) for path in paths if words[-1] in (folded := fold(path))]
    return {
        path: WHOLE if path == typed else _tier(folded, query, words[-1])
        for path, folded in found
        if all(word in folded for word in words)
    }


def _tier(path: str, query: str, last_word: str) -> float:
    name = path.rpartition("/")[2]
    if f"/{path}".endswith(f"/{query}"):
        return TAIL
    if last_word in (name, name.partition(".")[0]):
        return STEM if f"/{query}" in f"/{path}" else PREFIX
    return (PREFIX + IN_NAME) / 2 if name.startswith(last_word) else IN_NAME if last_word in name else IN_PATH


def _resembling(paths: Iterable[str], query: str) -> dict[str, float]:
    folded = {path: fold(path) for path in paths}
    in_order = re.compile(letters_in_order(query.replace(" ", "")))
    found = {path: LOOSE for path, text in folded.items() if in_order.match(text)}
    name = query.rpartition("/")[2]
    names = {path: text.rpartition("/")[2] for path, text in folded.items()}
    if "." not in name:
        names = {path: each.partition(".")[0] for path, each in names.items()}
    typos = process.extract_iter(name, names, scorer=OSA.distance, score_cutoff=min(len(name) // 4, 2))
    return found | {path: TYPO + (path in found) * 0.05 for _, _, path in typos}
