import json
from itertools import pairwise

import pytest

from symhive.tools.tokens import estimate_tokens
from tests.support.service import Refused, wait_until

FILES = {
    "app/money.py": "def rounded(amount):\n    return round(amount, 2)\n\ndef unused():\n    pass\n",
    "app/cart/index.py": (
        "from app.money import rounded\n\nclass Cart:\n    def total(self):\n        return rounded(1.0)\n\n"
        "    def clear(self):\n        pass\n"
    ),
    "app/pay/index.py": "from app.money import rounded\n\ndef charge(amount):\n    return rounded(amount)\n",
    "tests/test_money.py": "def test_nothing():\n    pass\n",
    **{
        f"app/steps/step{file}.py": "".join(
            f"class Step{n}:\n    def run(self, invoice):\n" + "        invoice.add('été', 42)\n" * n
            for n in range(1, 12)
        )
        for file in range(6)
    },
}


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def paths(project, **arguments):
    return [each["path"] for each in project.call("search_files", **arguments)["files"]]


@pytest.mark.parametrize("query", ["money", "./app/money.py", "MONEY.py", "monye.py", "app mon", "apmny"])
def test_a_file_is_found_however_it_is_typed(project, query):
    assert paths(project, query=query)[0] == "app/money.py"


def test_resolving_gives_one_file_or_the_candidates(project):
    assert paths(project, query="pay/index.py", resolve=True) == ["app/pay/index.py"]
    with pytest.raises(Refused, match="names 2 files"):
        paths(project, query="index.py", resolve=True)
    with pytest.raises(Refused, match=r"Near: app/money\.py"):
        paths(project, query="monye.py", resolve=True)


def test_reads_lift_a_file_but_searches_and_personal_reads_do_not(service):
    project = service.index(FILES)
    project.call("search_text", query="charge")
    project.call("get_context", focus="charge")
    project.using(personal=1).call("get_symbol", symbol_id="charge")
    project.call("get_symbol_context", symbol_id="Cart.total")
    assert wait_until(lambda: paths(project, rank_by="frecency")) == ["app/cart/index.py"]
    assert paths(project, query="index.py")[0] == "app/pay/index.py"
    assert paths(project, query="index.py", rank_by="frecency")[0] == "app/cart/index.py"


def test_an_agent_is_told_what_it_read_what_changed_and_what_it_missed(service):
    project = service.index(FILES)
    agent = project.using(agent="one")
    agent.call("get_symbol", symbol_id="charge")
    [item] = wait_until(lambda: agent.call("context_inventory")["items"])
    assert (item["id"], item["changed"]) == ("app/pay/index.py::charge#function", False)
    assert project.using(agent="two").call("context_inventory")["items"] == []
    assert agent.text("investigation_suggest") == "app/money.py::rounded#function used by charge"

    project.write({"app/pay/index.py": "def charge(amount):\n    return amount\n"})
    assert "changed since" in agent.text("context_inventory")
    assert [each["name"] for each in agent.call("investigation_suggest")["symbols"]] == ["charge"]
    tokens = project.call("health", repo=project.repo)["sections"]["tokens"]
    assert tokens["served"] > 0 < tokens["whole_files"]


@pytest.mark.parametrize("budget", [200, 700, 3000])
@pytest.mark.parametrize("focus", ["", "charge", "add to the invoice", "app/steps/step1.py"])
def test_context_fills_its_budget_with_exact_source_and_repeats_no_line(project, focus, budget):
    assert 0.9 <= estimate_tokens(project.text("get_context", focus=focus, budget_tokens=budget)) / budget <= 1
    rows = project.call("get_context", focus=focus, budget_tokens=budget)["symbols"]
    assert all(row["source"] in FILES[row["path"]] for row in rows)
    spans = sorted((row["path"], row["start_line"], row["end_line"] - row.get("lines_left_out", 0)) for row in rows)
    assert all(one[0] != other[0] or one[2] < other[1] for one, other in pairwise(spans))


def test_context_starts_with_the_match_and_its_dependencies(project):
    rows = project.call("get_context", focus="charge", include_deps=True, budget_tokens=100)["symbols"]
    assert [(row["name"], row["reason"]) for row in rows[:2]] == [("charge", "match"), ("rounded", "dependency")]


def test_the_map_starts_with_what_is_most_used_and_ends_with_tests(project):
    files = project.call("get_repo_map", max_tokens=10_000)["files"]
    assert (files[0]["path"], files[0]["symbols"][0]["name"]) == ("app/money.py", "rounded")
    assert files[-1]["path"] == "tests/test_money.py"


def test_exports(project):
    assert "## `app/money.py`" in project.text("export_index")
    assert project.text("export_index", format="agents-md").startswith("# AGENTS.md")
    exported = json.loads(project.text("export_index", format="json"))
    assert {each["path"] for each in exported["files"]} == FILES.keys()


def test_a_match_is_shown_within_its_definitions(project):
    found = project.call("inspect_match", file_path="app/cart/index.py", line=5, context_lines=0)
    assert found["content"] == "        return rounded(1.0)\n"
    assert [each["name"] for each in (*found["enclosing"], *found["siblings"])] == ["Cart", "total", "clear"]
    with pytest.raises(Refused, match="has 8 lines"):
        project.call("inspect_match", file_path="app/cart/index.py", line=9)


@pytest.mark.parametrize(
    ("question", "tool", "words"),
    [
        ("Who calls `rounded()`?", "get_callers", "2 calls"),
        ("what imports app/money.py", "find_dependents", "app/pay/index.py"),
        ("who uses Cart.total", "find_references", "0 references"),
        ("where is the Cart class defined?", "search_symbols", "Cart"),
        ('search for "round(amount"', "search_text", "1 matching"),
        ("how does rounding work?", "get_context", "def rounded"),
        ("from charge to rounded", "get_context", "charge → rounded"),
        ("give me an overview of this repo", "get_repo_map", "app/money.py"),
        ("empty the cart", "suggest_symbols", "Cart.clear"),
    ],
)
def test_a_question_reaches_the_tool_for_it(project, question, tool, words):
    text = project.text("ask", question=question)
    assert text.startswith(f"{tool}:")
    assert words in text


@pytest.mark.parametrize("budget", [20, 60, 300])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_text", {"query": "invoice"}),
        ("search_symbols", {"query": "step", "max_results": 100}),
        ("get_file_content", {"file_path": "app/steps/step0.py"}),
        ("export_index", {}),
        ("ask", {"question": "grep invoice"}),
    ],
)
def test_an_answer_keeps_to_its_budget_and_says_that_it_was_cut(project, tool, arguments, budget):
    text = project.text(tool, max_tokens=budget, **arguments)
    assert estimate_tokens(text) <= budget
    assert "max_tokens" in text
