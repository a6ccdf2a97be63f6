"""Two agents hear of each other's work before it is merged."""

import pytest

from tests.clients.test_hooks import hook, user_of
from tests.support.git import commit, run_git
from tests.support.service import Refused, write_files

SHOP = "def charge(amount):\n    return amount\n\ndef refund():\n    return 0\n"
SHOP += "class Cart:\n    def __init__(self): ...\n"
ORDER = "from dataclasses import dataclass\n@dataclass\nclass Order:\n    total: int\n"
API = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/orders')\ndef orders(): ...\n"
FILES = {"shop.py": SHOP, "till.py": "import shop\ndef pay():\n    shop.charge(1)\n", "order.py": ORDER, "api.py": API}
NEW_ORDER = {"a.py": "from order import Order\norder = Order(1)\n"}
SIGNATURE = {"shop.py": SHOP.replace("(amount)", "(amount, card)"), "till.py": FILES["till.py"].replace("1", "1, 2")}
NEW_CALL = {"tasmania.py": "from shop import charge as bill\ndef wombat():\n    bill(5)\n"}


def refund(value):
    return {"shop.py": SHOP.replace("return 0", f"return {value}")}


def conflicts_in(answer):
    return [(each["symbol_id"], each["reason"]) for each in answer["conflicts"]]


CHARGE, REFUND = "shop.py::charge#function", "shop.py::refund#function"
# What each has done, and what each is told.
CASES = {
    "one symbol": (refund(1), refund(2), [(REFUND, "both have changed it")], [(REFUND, "both have changed it")]),
    "a shared change": (
        refund(1) | SIGNATURE,
        refund(1) | SIGNATURE | {"a.py": "import shop\nshop.charge(1, 2)"},
        [],
        [],
    ),
    "two symbols of a file": (
        refund(1),
        {"shop.py": SHOP.replace("return amount", "return -amount")} | NEW_CALL,
        [],
        [],
    ),
    "a new call": (
        SIGNATURE,
        NEW_CALL,
        [(CHARGE, "they newly call it, and you have changed its signature")],
        [(CHARGE, "you newly call it, and they have changed its signature")],
    ),
    "an annotation and an optional field": (
        {"shop.py": SHOP.replace("(amount)", "(amount: int)"), "order.py": f"{ORDER}    tax: int = 0\n"},
        NEW_CALL | NEW_ORDER,
        [],
        [],
    ),
    "a route": (
        {"api.py": API.replace("/orders", "/purchases")},
        {"web.js": "export const load = () => fetch('/orders');\n"},
        [("api.py::GET /orders#route", "they newly call it, and you have removed it")],
        [("api.py::GET /orders#route", "you newly call it, and they have removed it")],
    ),
    "a file saved halfway": ({"shop.py": SHOP.replace("(amount)", "(amount")}, NEW_CALL, [], []),
    "a required field": (
        {"order.py": f"{ORDER}    tax: int\n"},
        NEW_ORDER,
        [("order.py::Order#class", "they newly call it, and you have changed its signature")],
        [("order.py::Order#class", "you newly call it, and they have changed its signature")],
    ),
    "a constructor": (
        {"shop.py": SHOP.replace("(self)", "(self, owner)")},
        {"a.py": "from shop import Cart\ncart = Cart()\n"},
        [("shop.py::Cart.__init__#method", "they newly call it, and you have changed its signature")],
        [("shop.py::Cart.__init__#method", "you newly call it, and they have changed its signature")],
    ),
}


@pytest.fixture
def worktrees(team):
    commit(root := team.service.new_folder(FILES), {})
    run_git(root, "worktree", "add", "-q", beside := root.with_name(f"{root.name}-b"))
    return team.service.index(root), team.service.index(beside)


@pytest.mark.parametrize("case", CASES)
def test_between_worktrees_committed_or_not(worktrees, case):
    (one, other), (first, second, told_first, told_second) = worktrees, CASES[case]
    commit(one.root, first)
    other.write(second)
    answer = one.call("get_review_context")
    assert (conflicts_in(answer), conflicts_in(other.call("get_review_context"))) == (told_first, told_second)
    assert {each["with"] for each in answer["conflicts"]} <= {other.repo}


def test_between_copies_a_teammate_learns_who_and_which_symbol(team):
    repo = team.publish(FILES)
    ann, bob = team.mate(repo), team.mate(repo)
    bob.commit(NEW_CALL)
    ann.write(SIGNATURE)
    with ann.agent("--toolsets", "all") as hers, bob.agent() as his:
        his.text("list_repos")
        review = hers.text("get_review_context")
        name = bob.caller.json("GET", "/v1/keys/me")["name"]
        assert f"CONFLICT with {name} over shop.py::charge: they newly call it" in review
        assert "you newly call it" in his.text("get_review_context")
        bob.write(refund(7) | NEW_CALL)
        his.text("get_symbol", symbol_id="refund")
        plan, agents = hers.text("edit_plan", target="refund"), hers.text("list_agents")
        assert "over shop.py::refund: they have changed it" in plan
        assert "changed: shop.py::refund\n and 1 new symbols" in agents
        assert not any(word in review + plan + agents for word in ("tasmania", "wombat", "return 7"))
        team.service.json("DELETE", f"/v1/keys/{bob.caller.json('GET', '/v1/keys/me')['id']}")
        assert "CONFLICT" not in hers.text("get_review_context")


def test_work_on_top_of_another_copys_commit_is_no_conflict(team):
    repo = team.publish(FILES)
    ann, bob = team.mate(repo), team.mate(repo)
    ann.commit(refund(1))
    bob.git("pull", "-q", str(ann.folder), "HEAD")
    bob.commit(refund(2))
    assert [conflicts_in(each.call("get_review_context")) for each in (ann, bob, ann)] == [[], [], []]
    ann.write(refund(3))
    assert conflicts_in(ann.call("get_review_context")) == [(REFUND, "both have changed it")]


def test_a_copy_whose_change_has_been_merged_is_no_conflict(team):
    ann = team.mate(repo := team.publish(FILES))
    ann.write(refund(1))
    ann.call("list_repos")
    bob = team.mate(team.publish(refund(1), repo))
    bob.write(refund(2))
    assert [conflicts_in(each.call("get_review_context")) for each in (bob, ann)] == [[], []]


def test_the_hook_warns_and_a_key_that_lacks_the_other_worktree_hears_nothing(team, worktrees, tmp_path):
    one, other = worktrees
    other.write(refund(2))
    edit = {"file_path": "shop.py", "old_string": "return 0"}
    assert f"CONFLICT with {other.repo} over shop.py::refund" in hook(user_of(team.service, tmp_path), one.root, edit)
    narrow = team.service.with_new_key("read", [one.repo])
    assert narrow.call("edit_plan", target="refund")["conflicts"] == []


def test_an_absolute_path_picks_its_worktree_which_is_indexed_on_demand(team):
    commit(root := team.service.new_folder(FILES | {".gitignore": "trees/\n"}), {})
    project = team.service.index(root)
    for tree in (root / "trees/inner", root.with_name(f"{root.name}-outer")):
        run_git(root, "worktree", "add", "-q", tree)
        write_files(tree, NEW_CALL)
        default = {"X-Symhive-Repo": project.repo}
        asked = {"symbol_id": f"{tree}/shop.py::charge"}
        assert team.service.http.post("/v1/tools/get_callers", json=asked, headers=default).json()["total"] == 2
    assert project.call("get_callers", symbol_id="charge")["total"] == 1
    commit(stranger := team.service.new_folder(FILES), {})
    with pytest.raises(Refused, match="is indexed"):
        team.service.call("get_file_outline", repo=str(stranger), file_path="shop.py")
