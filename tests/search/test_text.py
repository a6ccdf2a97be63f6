import random
import re

import pytest

from symhive.features.search.filters import Filters
from symhive.features.search.patterns import pattern_of
from symhive.features.search.text import find_lines
from tests.support.service import Refused
from tests.support.views import content_of, view_of

FILES = {
    "shop/cart.py": "import os\n\nclass Cart:\n    def total(self):\n        return add(1, 2) + add(3, 4)\n",
    "shop/pay.go": 'package shop\n\nfunc Pay() {\n\tfmt.Println("é", add(5,\n\t\t6))\n}\n',
    "tests/test_cart.py": "def test_total():\n    add(7, 8)\n",
    "notes.txt": b"\xef\xbb\xbfadd milk\r\ncaf\xe9 add\r\n\xd0\xbc\xd0\xb8\xd1\x80\r\n",
    "app.min.js": "x" * 40_000 + "needle" + "y" * 40_000,
}


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def found(project, **arguments):
    return [(each["path"], each["line"]) for each in project.call("search_text", **arguments)["matches"]]


def test_each_line_comes_once_with_its_symbol_and_source_comes_first(project):
    answer = project.call("search_text", query="add")
    assert [(each["path"], each["line"], each["symbol_id"]) for each in answer["matches"]] == [
        ("shop/cart.py", 5, "shop/cart.py::Cart.total#method"),
        ("shop/pay.go", 4, "shop/pay.go::Pay#function"),
        ("tests/test_cart.py", 2, "tests/test_cart.py::test_total#function"),
        ("notes.txt", 1, None),
        ("notes.txt", 2, None),
    ]
    assert answer["matches"][3]["text"] == "add milk"
    assert "shop/cart.py\n Cart.total\n  5 return add(1, 2)" in project.text("search_text", query="add")


def test_pages_follow_one_another(project):
    pages = [found(project, query="add", max_results=2, offset=offset) for offset in (0, 2, 4)]
    assert [row for page in pages for row in page] == found(project, query="add")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"query": "cart"}, []),
        ({"query": "CLASS cart", "ignore_case": True}, [("shop/cart.py", 3)]),
        ({"terms": ["import os", "Pay()"]}, [("shop/cart.py", 1), ("shop/pay.go", 3)]),
        ({"query": "^add milk$", "regex": True}, [("notes.txt", 1)]),
        ({"query": r"^\w{3}$", "regex": True}, [("notes.txt", 3)]),
        ({"query": r"os\s+class", "regex": True}, []),
        ({"query": "milk\ncaf"}, [("notes.txt", 1)]),
        ({"query": "add", "language": "Go"}, [("shop/pay.go", 4)]),
        ({"query": "add", "file_pattern": "*.{py,go},!./shop"}, [("tests/test_cart.py", 2)]),
    ],
)
def test_what_is_matched(project, arguments, expected):
    assert found(project, **arguments) == expected


def test_a_long_line_is_cut_around_the_match(project):
    [match] = project.call("search_text", query="needle")["matches"]
    assert "needle" in match["text"]
    assert len(match["text"]) < 500


def test_an_empty_answer_says_why_it_may_be(project):
    assert "regex=true" in project.text("search_text", query="add.*milk")
    assert "No file passes" in project.text("search_text", query="add", file_pattern="nowhere/")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "Pass a query"),
        ({"query": "a(?=b)", "regex": True}, "lookaround"),
        ({"query": "add", "language": "klingon"}, "Unknown language"),
        ({"query": "add(1); add(2)", "structural": True, "language": "python"}, "not one python"),
    ],
)
def test_bad_arguments_are_explained(project, arguments, words):
    with pytest.raises(Refused, match=words) as refusal:
        project.call("search_text", **arguments)
    assert refusal.value.status == 400


def test_a_structural_pattern_matches_in_each_language_and_captures(project):
    answer = project.call("search_text", query="add($A, $B)", structural=True)
    assert [(each["symbol_id"], each["captures"]) for each in answer["matches"]] == [
        ("shop/cart.py::Cart.total#method", {"A": "1", "B": "2"}),
        ("shop/pay.go::Pay#function", {"A": "5", "B": "6"}),
        ("tests/test_cart.py::test_total#function", {"A": "7", "B": "8"}),
    ]
    assert '$ARGS="é", add(5, 6)' in project.text("search_text", query="fmt.Println($$$ARGS)", structural=True)


def test_a_structural_answer_never_quotes_old_code(service):
    project = service.index({"a.py": "add(1)\n"})
    project.write({"a.py": "\nadd(2)\n"})
    [match] = project.call("search_text", query="add($A)", structural=True)["matches"]
    assert (match["line"], match["captures"]) == (2, {"A": "2"})


def test_searching_every_repository_names_each(service):
    one, two = (service.index({"a.txt": "a rare_marker\n"}) for _ in range(2))
    reader = service.with_new_key(repos=[one.repo, two.repo])
    matches = reader.call("search_text", query="rare_marker", repo="*")["matches"]
    assert {each["repo"] for each in matches} == {one.repo, two.repo}


def test_narrowing_loses_no_line_as_files_change():
    chance = random.Random(4)
    pieces = ["get", "User", "_id", "x1", "42", " ", " ", ".", "(", "\n", "é", "ab"]

    def text(length):
        return "".join(chance.choices(pieces, k=length))

    view = view_of({f"{number}.txt": text(30) for number in range(20)} | {"blocks.txt": text(6000)})
    for generation in range(2, 12):
        path = f"{chance.randrange(25)}.txt"
        view = view.overlaid({path: content_of(path, text(30)) if generation % 3 else None}, generation)
        for _ in range(30):
            a, b, c = (re.escape(text(2).replace("\n", "ab")) for _ in range(3))
            shape = chance.choice(
                ["{}", "{}|{}", "{}({})?{}", "(?i)({}|{})+{}", "^{}.*{}", "{}{}*", "{}[{}]", r"\b{}\b"]
            )
            written = shape.format(a, b, c).replace("\\ ", " ")
            places, total = find_lines(view, pattern_of([written], True, False), Filters(), 0, 10_000)
            expected = {
                (path, number)
                for path, file in view.files.items()
                for number, line in enumerate(file.content.source.decode().split("\n"), 1)
                if re.search(written, line, re.ASCII)
            }
            assert ({(each.file.path, each.line) for each in places}, total) == (expected, len(expected))
