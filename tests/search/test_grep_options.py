"""What agents otherwise go back to grep for."""

import random
import re

import pytest

from symhive.features.search.filters import Filters
from symhive.features.search.patterns import could_span_lines, pattern_of
from symhive.features.search.text import find_lines
from tests.support.service import Refused
from tests.support.views import view_of

FILES = {
    "shop/cart.py": "class Cart:\r\n    def total(self):\r\n        return add(\r\n            1)\r\n\r\nadd(2)\r\n",
    "app/[id]/page.ts": "export function one() { add(3) }\n",
    "app/[[...rest]]/page.ts": "export function rest() { add(4) }\n",
    "app/i/page.ts": "export function letter() { add(5) }",
    "tests/test_cart.py": "class TestCart: ...\n",
}


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def found(project, **arguments):
    return [(each["path"], each["line"]) for each in project.call("search_text", **arguments)["matches"]]


def test_context_is_given_once_and_ends_with_the_file(project):
    asked = {"query": "add(", "context_lines": 2, "language": "python"}
    assert project.text("search_text", **asked).splitlines()[1:] == [
        "shop/cart.py",
        "-- Cart.total",
        "1-class Cart:",
        "2-    def total(self):",
        "3:        return add(",
        "4-            1)",
        "5-",
        "6:add(2)",
    ]
    last = project.call("search_text", **asked)["matches"][-1]
    assert (last["before"], last["after"]) == (["            1)", ""], [])


def test_a_regex_spans_lines_only_if_allowed_and_otherwise_says_so(project):
    asked = {"query": r"add\(\s*[12]", "regex": True}
    assert [line for _, line in found(project, **asked, multiline=True)] == [3, 4, 6]
    assert [line for _, line in found(project, **asked)] == [6]
    assert "multiline=true" in project.text("search_text", **asked)
    assert "multiline=true" not in project.text("search_text", **asked, multiline=True)
    assert len(found(project, query="CART:\n    DEF", ignore_case=True, multiline=True)) == 2


@pytest.mark.parametrize(
    ("regex", "could"),
    [(r"a\nb", True), ("(?s)a.b", True), ("a[^)]*b", True), (r"^\s*a.*\s*$", False), (r"\\n\p{L}[^\n]", False)],
)
def test_which_regexes_could_span_lines(regex, could):
    assert could_span_lines(regex) == could


def test_every_line_that_a_match_covers_is_found():
    chance = random.Random(0)
    for _ in range(150):
        text = "".join(chance.choices("ab \n", k=30))
        regex = "".join(chance.choices(["a", "b", r"\n", r"\s+", "[^a]", "b.*"], k=3))
        covered = {at for each in re.finditer(regex, text) for at in range(*each.span())}
        places, _ = find_lines(view_of({"a.txt": text}), pattern_of([regex], True, False, True), Filters(), 0, 99)
        assert [each.line for each in places] == sorted({text.count("\n", 0, at) + 1 for at in covered}), regex


@pytest.mark.parametrize("how", [{"query": "add("}, {"query": "add($$$A)", "structural": True}])
@pytest.mark.parametrize("many", ["", "*"])
def test_files_only_counts_and_pages_by_file(project, how, many):
    answer = project.call("search_text", repo=project.repo + many, **how, files_only=True, offset=3)
    assert (answer["total"], [(row["path"], row["count"]) for row in answer["matches"]]) == (4, [("shop/cart.py", 2)])


@pytest.mark.parametrize(
    ("glob", "folders"),
    [
        ("app/[id]/**", ["[id]"]),
        (r"app/\[id\]/*.ts", ["[id]"]),
        (r"app\[id]\page.ts", ["[id]"]),
        ("**/[[...rest]]/*", ["[[...rest]]"]),
        ("app,!app/[id]", ["[[...rest]]", "i"]),
        ("app/[hi]/**", ["i"]),
    ],
)
def test_brackets_in_a_glob_mean_the_folder_that_has_them(project, glob, folders):
    assert [path.split("/")[1] for path, _ in found(project, query="add", file_pattern=glob)] == folders


@pytest.mark.parametrize("many", ["", "*"])
def test_symbols_are_listed_without_a_query(project, many):
    def names(**filters):
        answer = project.call("search_symbols", repo=project.repo + many, **filters)
        return [each["name"] for each in answer["symbols"]], answer["total"]

    assert names(kind="class") == (["Cart", "TestCart"], 2)
    assert names(file_pattern="*.py", max_results=1, offset=1) == (["total"], 3)
    with pytest.raises(Refused, match="or list symbols"):
        names()
