"""The precision and recall of `get_callers` on any repository, against a compiler or a run of its tests.

python -m benchmarks.accuracy clang FOLDER [-- COMPILER FLAGS]
python -m benchmarks.accuracy kotlin FOLDER [-- SOURCE FOLDERS AND COMPILER FLAGS]
python -m benchmarks.accuracy roslyn FOLDER [-- SOURCE FOLDERS AND COMPILER FLAGS]
python -m benchmarks.accuracy typescript FOLDER [-- TSCONFIG ...]
python -m benchmarks.accuracy trace FOLDER [-- PYTHON [PYTEST ARGUMENTS]]
python -m benchmarks.accuracy node FOLDER [-- TEST COMMAND]
python -m benchmarks.accuracy ruby FOLDER [-- TEST COMMAND]

Each source is a module here with a function `calls(root, arguments)`, which says what it needs installed. A seeded
sample of the called functions is then asked about, through a service of its own.

Recall is the share of their known calls that `get_callers` lists. Precision is the share of the listed calls that are
right, among those on lines where the source knows what that name calls. The other listed calls are counted apart.
"""

import argparse
import random
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from benchmarks.accuracy import clang, kotlin, node, roslyn, ruby, trace, typescript
from symhive.base.limits import MAX_RESULTS, MAX_TOKENS
from tests.support.service import Project, Refused, running_service

SOURCES = {
    "clang": clang.calls,
    "kotlin": kotlin.calls,
    "roslyn": roslyn.calls,
    "typescript": typescript.calls,
    "trace": trace.calls,
    "node": node.calls,
    "ruby": ruby.calls,
}
WHOLE_ANSWER = {"max_results": MAX_RESULTS, "max_tokens": MAX_TOKENS}


def answer_about(project, function):
    """The confidence of each line that `get_callers` gives. The unsure lines are `low`."""
    asked = f"{function.path}:{function.line}"
    try:
        rows = project.call("get_callers", symbol_id=asked, include_unsure=True, **WHOLE_ANSWER)["callers"]
    except Refused as error:  # its calls count as missed
        print(f"{asked}: {error}", file=sys.stderr)
        return {}
    # A link, such as a request to a route, is no call that a compiler or a run sees.
    return {(row["path"], row["line"]): row["confidence"] for row in reversed(rows) if "via" not in row}


def compare(calls, ask, count, seed):
    """Sorts the lines by their verdict. `ask` gives a function's callers as `answer_about` does."""
    by_function, by_line, verdicts = defaultdict(set), defaultdict(list), defaultdict(list)
    for call in calls:
        by_line[call.path, call.line].append(call)
        if call.targets:
            by_function[call.targets[0]].add(call)
    for function in random.Random(seed).sample(sorted(by_function), min(count, len(by_function))):
        verdicts["functions"].append(function)
        for line, call in {(each.path, each.line): each for each in sorted(by_function[function])}.items():
            told = {ask(each).get(line) for each in call.targets}
            verdict = "found" if told & {"high", "medium"} else "unsure" if "low" in told else "unreported"
            verdicts[verdict].append((function, line))
        for line, confidence in ask(function).items():
            if confidence != "low":
                verdicts[_verdict_on(function, by_line[line], confidence)].append((function, line))
    return verdicts


def _verdict_on(function, calls_on_line, confidence):
    if any(function in each.targets for each in calls_on_line):
        return f"right {confidence}"
    return f"wrong {confidence}" if any(each.name == function.name for each in calls_on_line) else "unjudged"


def _share(part, rest):
    return f"{part / (part + rest):.3f} ({part} of {part + rest})" if part + rest else "unknown (0 of 0)"


def report(verdicts, examples):
    size = defaultdict(int, {name: len(each) for name, each in verdicts.items()})
    right, wrong = size["right high"] + size["right medium"], size["wrong high"] + size["wrong medium"]
    yield f"{size['functions']} functions"
    yield f"precision {_share(right, wrong)}; of `high` alone {_share(size['right high'], size['wrong high'])}"
    yield f"recall {_share(size['found'], size['unsure'] + size['unreported'])}"
    yield f"{size['unsure']} missed calls were given as unsure, and {size['unreported']} not at all"
    yield f"{size['unjudged']} listed calls could not be judged"
    for verdict in ("wrong high", "wrong medium", "unreported", "unsure", "unjudged"):
        for function, (path, line) in verdicts[verdict][:examples]:
            yield f"{verdict}: {path}:{line} -> {function.name} at {function.path}:{function.line}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", choices=SOURCES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--functions", type=int, default=300, help="how many to sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--examples", type=int, default=3, help="how many lines to show of each kind of fault")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    root = options.folder.resolve()
    if not root.is_dir():
        parser.error(f"{root} is no folder")
    calls = list(SOURCES[options.source](root, sys.argv[split + 1 :]))
    if not any(each.targets for each in calls):
        sys.exit(f"{options.source} found no call of a function in {root}.")
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        project = Project(service, root)
        verdicts = compare(calls, cache(lambda each: answer_about(project, each)), options.functions, options.seed)
    print(*report(verdicts, options.examples), sep="\n")


if __name__ == "__main__":
    main()
