"""Fits the weights of the search by words, and tells how well they do on projects that the fit has not seen.

pip install -e '.[fit]'
python -m benchmarks.fit_ranking REPORTS.json [--write]

The file lists texts, each with the functions that answer it. `folder` is the code as it was before the fix, and may
be relative to the file. Long texts fit the weights for a report, and short ones those for a question;
one run fits the kind that most of the file is.

[{"project": "shop", "folder": "shop-1.2", "text": "The total is wrong...",
  "changed": [["shop/cart.py", "Cart.total"]]}]

Only signals that weights.json lists are fitted, and each keeps its sign. So give a new one a first guess there.
"""

import argparse
import json
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from symhive.features.search import by_words
from symhive.features.search.asked import Asked
from symhive.features.search.filters import Filters
from symhive.features.search.report import Report
from symhive.indexes.words import Words
from tests.support.views import view_of_folder

WEIGHTS_FILE = Path(by_words.__file__).with_name("weights.json")
SHOWN, TOP_FUNCTIONS, TOP_FILES = 50, 10, 5
SHRINKAGE = 1.0  # pulls each weight towards 0, so that a signal has to earn it
# How much it counts that all the changed functions, and all their files, are near the top. Beside 1 for being first.
AIMS = {"report": (20, 25), "question": (0, 0)}
HOPELESS = 0.02  # some texts say nothing of their answer. Below this chance, one stops pulling at the weights.
SCORE_BLUR, RANK_BLUR = 0.5, 0.35  # they make ranks smooth, so that they have a slope
# What the answers of a benchmark cannot teach. They are never a type or a test, though people look for those too, and
# they seldom come with a bare stack trace, a bare message or an exact place.
LIMITS = {
    "report": {
        "kind": (-8, -7),
        "origin": (-7, -4.5),
        "frame": (1, None),
        "bare_frame": (20, 20),
        "quoted": (1, None),
        "line": (1.5, None),
    },
    "question": {
        "kind": (-6.5, -5),
        "nested": (-2, -1),
        "origin": (-4.5, -4.5),
        "line": (6, 6),
        "qualified": (3, 6),
        "code": (0.5, 4),
        "file_named": (2, 4),
    },
}

view_at = cache(view_of_folder)


class Example(NamedTuple):
    project: str
    changed: set
    keys: list  # the path and the name of each candidate
    values: np.ndarray  # a row for each candidate, and a column for each signal
    right: np.ndarray  # the rows that were changed, one for each function
    files: np.ndarray  # the number of each row's file


def example_of(report, weights):
    view = view_at(report["folder"])
    words, changed = Words(view), set(map(tuple, report["changed"]))
    measured, _ = by_words.measure(Asked(view, words, Report(report["text"])), words, Filters(), SHOWN, weights)
    measured = {one: found for one, found in measured.items() if len(found) == len(weights)}  # those of the second look
    symbols = [one.symbol for one in measured]
    keys = [(each.path, each.name if (each.path, each.name) in changed else each.qualified_name) for each in symbols]
    values = np.array([[found[name] for name in weights] for found in measured.values()]).reshape(-1, len(weights))
    by_score = np.argsort(values @ list(weights.values()))
    right = {keys[row]: row for row in by_score if keys[row] in changed}  # of overloads, the best
    files = np.unique([path for path, _ in keys], return_inverse=True)[1]
    return Example(report["project"], changed, keys, values, np.array(list(right.values()), int), files)


def all_near_the_top(scores, right, top):
    """A smooth measure from 0 to 1 of whether all the right rows are among the `top`, and its slope by each score."""
    above = expit((scores - scores[right, None]) / SCORE_BLUR)
    ranks = above.sum(1) + 0.5
    within = expit(np.log((top + 0.5) / ranks) / RANK_BLUR)
    pulls = (within.prod() * (1 - within) / RANK_BLUR / ranks)[:, None] * above * (1 - above) / SCORE_BLUR
    slope = -pulls.sum(0)
    slope[right] += pulls.sum(1)
    return within.prod(), slope


def gain(example, weights, aims):
    """How good the weights are for one example, and the slope of that by each weight."""
    scores, right = example.values @ weights, example.right
    chances = softmax(scores)
    found = chances[right].sum()
    value, slope = np.log(found + HOPELESS), -chances * found / (found + HOPELESS)
    slope[right] += chances[right] / (found + HOPELESS)
    if aims[0] and len(right) == len(example.changed):
        near, by_score = all_near_the_top(scores, right, TOP_FUNCTIONS)
        value, slope = value + aims[0] * near, slope + aims[0] * by_score
    if aims[1]:
        order = np.argsort(-scores)
        best_of_file = order[np.unique(example.files[order], return_index=True)[1]]
        near, by_score = all_near_the_top(scores[best_of_file], np.unique(example.files[right]), TOP_FILES)
        value += aims[1] * near
        slope[best_of_file] += aims[1] * by_score
    return value, slope @ example.values


def fit(examples, start, kind):
    def loss(weights):
        values, slopes = zip(*(gain(each, weights, AIMS[kind]) for each in examples if len(each.right)), strict=True)
        return SHRINKAGE * weights @ weights / 2 - sum(values), SHRINKAGE * weights - sum(slopes)

    bounds = [LIMITS[kind].get(name, (None, 0) if weight < 0 else (0, None)) for name, weight in start.items()]
    found = minimize(loss, list(start.values()), jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-6)
    return {name: round(float(weight), 2) for name, weight in zip(start, found.x, strict=True)}


def marks(example, weights):
    """A report counts at k only if all that its fix changed is in the top k."""
    rows = np.argsort(-example.values @ list(weights.values()))[:SHOWN]
    ranked, changed = list(dict.fromkeys(example.keys[row] for row in rows)), example.changed
    files, changed_files = list(dict.fromkeys(path for path, _ in ranked)), {path for path, _ in changed}
    return {
        "file@5": len(changed_files.intersection(files[:TOP_FILES])) == min(len(changed_files), TOP_FILES),
        "function@10": len(changed.intersection(ranked[:TOP_FUNCTIONS])) == min(len(changed), TOP_FUNCTIONS),
        "MRR@10": next((1 / rank for rank, key in enumerate(ranked[:TOP_FUNCTIONS], 1) if key in changed), 0),
    }


def show(label, rows):
    figures = "   ".join(f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in rows[0])
    print(f"{label:28}{len(rows):5}   {figures}", flush=True)


def fit_and_judge(reports, start, kind):
    """The candidates depend a little on the weights, so each figure comes from ranking anew."""
    examples = [example_of(each, start) for each in reports]
    left_out = []
    for project in Counter(each.project for each in examples):
        if others := [each for each in examples if each.project != project]:
            weights = fit(others, start, kind)
            rows = [marks(example_of(each, weights), weights) for each in reports if each["project"] == project]
            show(f"  {project}, left out", rows)
            left_out += rows
    if left_out:
        show(f"{kind}: each left out", left_out)
    weights = fit(examples, start, kind)
    show(f"{kind}: fitted on all", [marks(example_of(each, weights), weights) for each in reports])
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reports", type=Path)
    parser.add_argument("--write", action="store_true", help="store the weights in weights.json")
    options = parser.parse_args()
    by_kind = {}
    for each in json.loads(options.reports.read_text()):
        by_kind.setdefault(Report(each["text"]).kind, []).append(
            each | {"folder": options.reports.parent / each["folder"]}
        )
    kind, reports = max(by_kind.items(), key=lambda each: len(each[1]))
    fitted = by_words.fitted_weights() | {kind: fit_and_judge(reports, by_words.fitted_weights()[kind], kind)}
    print(fitted[kind])
    if options.write:
        WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
