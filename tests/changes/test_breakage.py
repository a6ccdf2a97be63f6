import pytest

from symhive.features.changes.diff import Diff
from symhive.features.changes.risk import findings_of
from symhive.resolve.graph import Graph
from tests.support.views import view_of

PROJECTS = {
    "ts": {
        "a.ts": "export function pay(n: number) { return n * 2 + 1 }\n",
        "b.ts": "import * as a from './a'\nexport const buy = () => a.pay(1)\n",
    },
    "js": {
        "a.js": "export function pay(n) { return n * 2 + 1 }\n",
        "b.js": "import * as a from './a'\nexport const buy = () => a.pay(1)\n",
    },
    "go": {
        "a.go": "package p\ntype T struct{}\nfunc (t T) pay(n int) int { return n * 2 }\n",
        "b.go": "package p\nfunc buy(t T) { t.pay(1) }\n",
    },
    "java": {
        "A.java": "class A {\n  int pay(int n) { return n * 2; }\n}\n",
        "B.java": "class B {\n  void buy(A a) { a.pay(1); }\n}\n",
    },
    "kotlin": {"A.kt": "class A {\n  fun pay(n: Int) = n * 2\n}\n", "B.kt": "\nfun buy(a: A) = a.pay(1)\n"},
    "rust": {
        "src/lib.rs": "mod b;\npub struct T;\nimpl T {\n    pub fn pay(&self, n: u8) -> u8 { n * 2 }\n}\n",
        "src/b.rs": "use crate::T;\nfn buy(t: T) { t.pay(1); }\n",
    },
    "python": {
        "a.py": "class A:\n    def pay(self, n):\n        return n * 2\n",
        "b.py": "import a\ndef buy(): a.A().pay(1)\n",
    },
}


def broken_lines(language, old, new):
    """The edit is made in the project's first file, and the call stands in line 2 of the second."""
    files = PROJECTS[language]
    path = next(iter(files))
    before, after = view_of(files), view_of({**files, path: files[path].replace(old, new)})
    diff = Diff("old", "new", {path: before.files[path]}, {path: after.files[path]})
    (finding,), _ = findings_of(after.derived(Graph), diff, diff.changes)
    return [each.line for each in finding.broken]


@pytest.mark.parametrize("language", PROJECTS)
def test_a_rename_breaks_the_call_that_was_left_behind(language):
    assert broken_lines(language, "pay", "settle") == [2]


@pytest.mark.parametrize(
    ("language", "old", "new", "expected"),
    [
        ("ts", "n: number", "n: number, m: number", [2]),
        ("ts", "n: number", "n: number, m?: number", []),
        ("ts", "n: number", "n: number, ...m: number[]", []),
        ("js", "(n)", "(n, options)", []),
        ("go", "n int", "n, m int", [2]),
        ("go", "n int", "n int, m ...int", []),
        ("java", "int n", "int n, int m", [2]),
        ("java", "int n", "int n, int... m", []),
        ("rust", "n: u8", "n: u8, m: u8", [2]),
        ("kotlin", "n: Int", "n: Int, m: Int", [2]),
        ("rust", "n: u8", "n: u16", []),
        ("python", "self, n", "self", [2]),
        ("python", "self, n", "self, n, *, m=1, **more", []),
    ],
)
def test_a_call_breaks_only_where_its_arguments_no_longer_fit(language, old, new, expected):
    assert broken_lines(language, old, new) == expected
