"""Agreement of get_complexity_metrics with radon (Python) and lizard (the rest). Both must be installed.

python -m benchmarks.complexity FOLDER ...
"""

import sys
from collections import Counter
from pathlib import Path

import lizard
from radon.complexity import cc_visit

from symhive.features.analysis.complexity import complexity_of
from tests.support.views import view_of_folder


def theirs(file):
    """Complexity by a function's last line."""
    text = file.content.source.decode(errors="replace")
    if file.content.language == "python":
        return {each.endline: each.complexity for each in cc_visit(text, no_assert=True) if each.letter != "C"}
    functions = lizard.analyze_file.analyze_source_code(file.path, text).function_list
    return {each.end_line: each.cyclomatic_complexity for each in functions}


for folder in sys.argv[1:]:
    gaps, examples = Counter(), []
    for file in view_of_folder(folder).files.values():
        if (ours := complexity_of(file) if file.content.shard.syntax else []) and not file.content.shard.problem:
            other = theirs(file)
            for each in ours:
                if (expected := other.get(each.symbol.definition.end_line)) is not None:
                    gaps[each.cyclomatic == expected] += 1
                    examples += [f"{each.symbol.id} {each.cyclomatic} against {expected}"] * (
                        each.cyclomatic != expected
                    )
    print(f"{Path(folder).name}: {gaps[True]} of {gaps.total()} equal", *examples[:4], sep="\n  ")
