"""A class that loses its constructor still has its name, but its calls no longer work."""

import pytest

from symhive.features.changes.diff import Diff
from symhive.features.changes.risk import findings_of
from symhive.resolve.graph import Graph
from tests.support.views import split_files, view_of

PYTHON = """
    #- a.py
    class Point:
        def __init__(self, x):
            self.x = x * 2 + 1
        def norm(self): ...
    #- b.py
    from a import Point
    Point(1)
"""
INIT = "    def __init__(self, x):\n        self.x = x * 2 + 1\n"


def broken(fixture, *replacements):
    files = split_files(fixture)
    path = next(iter(files))
    text = files[path]
    for old, new in replacements:
        text = text.replace(old, new)
    before, after = view_of(files), view_of(files | {path: text})
    diff = Diff("old", "new", {path: before.files[path]}, {path: after.files[path]})
    findings, _ = findings_of(after.derived(Graph), diff, diff.changes)
    return [(each.file.path[0].lower(), each.line) for finding in findings for each in finding.broken]


@pytest.mark.parametrize(
    ("fixture", "old", "new"),
    [
        (PYTHON, "__init__", "setup"),
        (PYTHON.replace(", x)", ")").replace("(1)", "()"), "__init__", "setup"),
        (PYTHON, INIT, ""),
        (
            "#- a.ts\nexport class P { constructor(x) { this.x = x * 2 + 1 } }\n"
            "#- b.ts\nimport { P } from './a'\nnew P(1)\n",
            "constructor",
            "setup",
        ),
        (
            "#- a.rb\nclass P\n  def initialize(x)\n    @x = x * 2 + 1\n  end\nend\n#- b.rb\n\nP.new(1)\n",
            "initialize",
            "setup",
        ),
        (
            "#- a.php\n<?php class P { function __construct($x) { f($x * 2 + 1); } }\n#- b.php\n<?php\nnew P(1);\n",
            "__construct",
            "setup",
        ),
        (
            "#- A.java\nclass P { P(int x) { f(x * 2 + 1); } }\n#- B.java\nclass B {\nP p = new P(1); }\n",
            "P(int",
            "void setup(int",
        ),
    ],
)
def test_renaming_or_removing_a_constructor_breaks_its_calls(fixture, old, new):
    assert broken(fixture, (old, new)) == [("b", 2)]


def test_nothing_breaks_where_something_else_takes_the_call():
    assert broken(PYTHON, (INIT, "    x: int\n"), ("class", "@dataclass\nclass")) == []
    assert broken(PYTHON, ("class Point:", "class Base:"), ("    def norm", "class Point(Base):\n    def norm")) == []
    assert broken(PYTHON.replace(", x)", ")").replace("(1)", "()"), (INIT.replace(", x)", ")"), "")) == []
