import pytest

from symhive.tools.tokens import estimate_tokens
from tests.support.git import commit, run_git
from tests.support.service import Refused

BILLING = """\
from money import rounded

def charge(card, amount):
    return card.take(rounded(amount))

def refund(card, amount):
    return card.give(rounded(amount))

def audit(card):
    return card.log
"""
SHOP = {
    "money.py": "def rounded(amount):\n    return round(amount, 2)\n",
    "billing.py": BILLING,
    "shop.py": "from billing import charge, refund as undo\n\ndef buy(card):\n    charge(card, 5)\n\n"
    "def cancel(card):\n    undo(card, amount=5)\n",
    "other.py": "def refund(): ...\n\ndef namesake():\n    refund()\n",
    "tests/test_shop.py": "from shop import buy\n\ndef test_buy():\n    buy(None)\n",
}


def review(project, **arguments):
    answer = project.call("get_review_context", **arguments)
    return answer, {row["name"]: row for row in answer["changed"]}


def places(sites):
    return [(site["path"], site["line"]) for site in sites]


def test_a_new_parameter_breaks_the_callers_and_names_the_tests(committed):
    project = committed(SHOP)
    edited = BILLING.replace("charge(card, amount", "charge(card, amount, code").replace("card.log", "card.id")
    project.write({"billing.py": edited})
    answer, rows = review(project)
    assert list(rows) == ["charge", "audit"]
    assert (rows["charge"]["risk"], places(rows["charge"]["breaks"])) == ("high", [("shop.py", 4)])
    assert rows["audit"]["patch"] == [" def audit(card):", "-    return card.log", "+    return card.id"]
    assert answer["tests"] == ["tests/test_shop.py::test_buy#function"]
    assert answer["untested"] == ["billing.py::audit#function"]
    assert [each["name"] for each in answer["dependencies"]] == ["rounded"]
    assert "BREAKS: shop.py buy 4" in project.text("get_review_context")


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("refund(card, amount)", "refund(card, amount, why=None)", []),
        ("refund(card, amount)", "refund(card, total)", [("shop.py", 7)]),
        ("def refund", "def pay_back", [("shop.py", 1), ("shop.py", 1), ("shop.py", 7)]),
        ("def refund(card, amount):\n    return card.give", "print", [("shop.py", 1), ("shop.py", 1), ("shop.py", 7)]),
    ],
)
def test_only_the_uses_that_no_longer_work_are_broken(committed, old, new, broken):
    project = committed(SHOP)
    project.write({"billing.py": BILLING.replace(old, new)})
    (row,) = review(project)[1].values()
    assert set(places(row["breaks"])) == set(broken)


def test_a_function_that_moved_or_gave_way_to_a_library_breaks_nothing(committed):
    project = committed(SHOP)
    (project.root / "money.py").rename(project.root / "sums.py")
    project.write({"billing.py": BILLING.replace("money", "sums")})
    row = review(project)[1]["rounded"]
    assert (row["change"], row["breaks"], row["total_callers"]) == ("moved", [], 2)
    (project.root / "sums.py").unlink()
    project.write({"billing.py": BILLING.replace("money", "library")})
    row = review(project)[1]["rounded"]
    assert (row["change"], row["breaks"]) == ("removed", [])


def test_a_branch_is_reviewed_from_its_fork_even_when_it_is_not_checked_out(committed):
    project = committed(SHOP)
    run_git(project.root, "checkout", "-qb", "topic")
    commit(project.root, {"new.py": "def fresh(): ...\n\nfresh()\n"})
    run_git(project.root, "checkout", "-q", "main")
    commit(project.root, {"later.py": "def later(): ...\n"})
    rows = review(project, base="main..topic")[1]
    assert list(rows) == ["fresh"]
    assert places(rows["fresh"]["callers"]) == [("new.py", 3)]
    run_git(project.root, "checkout", "-q", "topic")
    assert list(review(project, base="main")[1]) == ["fresh"]
    assert "Nothing has changed" in project.text("get_review_context")


def test_a_folder_without_git_is_reviewed_by_file_or_against_its_index(service):
    project = service.index(SHOP)
    assert set(review(project, changed_files=["./billing.py"])[1]) == {"charge", "refund", "audit"}
    project.write({"money.py": "def rounded(amount):\n    return amount\n"})
    assert list(review(project)[1]) == ["rounded"]
    assert project.call("analyze_file_impact", file_path="money.py")["dependents"] == ["billing.py"]
    with pytest.raises(Refused, match=r"Near: billing\.py"):
        review(project, changed_files=["biling.py"])
    with pytest.raises(Refused, match="not a git repository"):
        review(project, base="main")


def test_the_riskiest_symbol_survives_any_budget(committed):
    project = committed(SHOP)
    filler = "".join(f"def extra{number}(a, b):\n    return a * {number} + b\n" for number in range(60))
    project.write({"billing.py": filler + BILLING.replace("charge(card, amount", "charge(card")})
    for budget in (150, 400, 1500):
        text = project.text("get_review_context", budget_tokens=budget)
        assert estimate_tokens(text) <= budget
        assert "charge" in text.splitlines()[1]
        assert "test_shop.py" in text
