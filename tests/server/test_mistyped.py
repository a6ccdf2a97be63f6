"""Arguments as agents mistype them: each gives the clean answer, or names the cause."""

import pytest

from symhive.base.errors import InvalidError, NotFoundError
from symhive.features.lookup import find_file, find_symbol
from symhive.tools.registry import all_tools
from tests.support.service import Refused
from tests.support.views import view_of

SHOP = """
    #- shop/cart.py
    class Cart:
        def total(self, tax):
            return tax
    def _clear(): ...
    def clear(): ...
    #- ci.yaml
    clear: true
"""


def parsed(tool, **given):
    return all_tools()[tool].parse({"symbol_id": "total", **given})


@pytest.mark.parametrize(
    ("tool", "name", "typed", "meant"),
    [
        ("get_callers", "max_results", " 5", 5),
        ("get_callers", "max_results", "", 100),
        ("get_callers", "include_unsure", "Yes", True),
        ("get_callers", "include_unsure", "", False),
        ("find_references", "kind", "Calls", "call"),
        ("find_references", "kind", "", None),
        ("get_symbol_context", "sections", "body, caller", ["body", "callers"]),
    ],
)
def test_a_value_is_read_as_it_was_meant(tool, name, typed, meant):
    assert parsed(tool, **{name: typed})[name] == meant


def test_empty_text_stays_a_value():
    assert parsed("edit_within_symbol", find="tax", replace="")["replace"] == ""


@pytest.mark.parametrize(
    ("tool", "given", "words"),
    [
        ("find_references", {"kind": "mention"}, "kind is wrong.* Use one of: call, implementation"),
        ("get_symbol_context", {"sections": ["docs"]}, "Use one of: body, callees"),
        ("get_similar_symbols", {"offset": 10**30}, "offset is wrong"),
        ("get_callers", {"symbol_id": None}, "get_callers needs symbol_id"),
    ],
)
def test_a_wrong_value_is_named(tool, given, words):
    with pytest.raises(InvalidError, match=words):
        parsed(tool, **given)


@pytest.mark.parametrize(
    "typed", ["`total`", "def total", "Cart.total(self, tax)", "shop/cart.py:total", "./shop/cart.py#Cart.total#method"]
)
def test_a_symbol_is_found_however_it_is_written(typed):
    assert find_symbol(view_of(SHOP), typed).id == "shop/cart.py::Cart.total#method"


@pytest.mark.parametrize(
    ("typed", "words"),
    [("shop/cart.py", "That is a file; get_file_outline"), ("Basket.clear", "Near: shop/cart.py::clear#function")],
)
def test_what_is_no_symbol_leads_to_one(typed, words):
    with pytest.raises(NotFoundError, match=words):
        find_symbol(view_of(SHOP), typed)


def test_a_member_beats_a_file_that_is_spelt_alike():
    view = view_of({"reply.json": "{}", "web.py": "class reply:\n    def json(self): ...\n"})
    assert find_symbol(view, "reply.json").id == "web.py::reply.json#method"


def test_a_folder_is_told_from_a_missing_file():
    with pytest.raises(NotFoundError, match="it is a folder"):
        find_file(view_of(SHOP), "./shop/")


def test_a_huge_value_is_not_said_back():
    with pytest.raises(NotFoundError, match=r"Try search_symbols\.$") as refusal:
        find_symbol(view_of(SHOP), "x" * 100_000)
    assert len(str(refusal.value)) < 1100


def test_a_relative_folder_is_not_looked_for_where_the_server_runs(service):
    with pytest.raises(Refused, match="relative path") as refusal:
        service.call("index_folder", path=".")
    assert refusal.value.status == 400
    folder = service.new_folder(SHOP, "with space")
    assert service.call("index_folder", path=folder.as_uri())["repo"] == "with space"


@pytest.mark.parametrize("pattern", ["build\\", "x" * 100_000], ids=["malformed", "huge"])
def test_a_bad_ignore_pattern_is_not_kept_for_the_next_run(service, pattern):
    project = service.index(SHOP)
    with pytest.raises(Refused, match="extra_ignore_patterns") as refusal:
        project.call("index_folder", path=str(project.root), extra_ignore_patterns=[pattern])
    assert refusal.value.status == 400
    assert project.reindex()["files"] == 2


def test_a_mistyped_path_does_not_pass_for_an_unchanged_one(service):
    project = service.index(SHOP)
    assert project.call("what_changed", file_path="shop")["files"] == []
    with pytest.raises(Refused, match=r"Near: shop/cart\.py"):
        project.call("what_changed", file_path="cart.py")


@pytest.mark.parametrize(
    ("tool", "given", "note"),
    [
        ("search_symbols", {"query": "total", "file_pattern": ".py"}, "No file passes file_pattern."),
        ("find_dead_code", {"language": "go"}, "No file passes language."),
        ("search_symbols", {"query": "total", "offset": 50}, "offset is past the last of 1 rows."),
    ],
)
def test_an_answer_that_an_argument_emptied_says_so(service, tool, given, note):
    assert service.index(SHOP).call(tool, **given)["notes"] == [note]


def test_a_huge_glob_is_refused(service):
    with pytest.raises(Refused, match="file_pattern") as refusal:
        service.index(SHOP).call("get_repo_map", file_pattern="x" * 100_000)
    assert refusal.value.status == 400


def test_a_repository_may_end_in_a_slash(service):
    assert service.call("get_symbol", repo=f"{service.index(SHOP).repo}/", symbol_id="Cart")["symbol"]["line"] == 1
