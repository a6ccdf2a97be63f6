"""Repositories inside the indexed folder, and clones that hold only a part of the history."""

import pytest

from tests.support.git import commit, run_git
from tests.support.service import Refused


@pytest.fixture
def shop(service, tmp_path):
    commit(tmp_path / "pay", {"old.py": "def charge(card):\n    return 1\n"}, "Charge")
    run_git(tmp_path / "pay", "mv", "old.py", "pay.py")
    commit(tmp_path / "pay", {}, "Rename")
    root = tmp_path / "shop"
    commit(root, {"main.py": "from libs.pay.pay import charge\n\ndef run():\n    charge(1)\n"})
    run_git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "pay", "libs/pay")
    commit(root, {})
    return service.index(root)


def broken(review):
    return {row["id"]: [site["path"] for site in row["breaks"]] for row in review["changed"]}


def test_a_change_in_a_submodule_is_reviewed_at_each_stage(shop):
    expected = {"libs/pay/pay.py::charge#function": ["main.py"]}
    assert not shop.call("get_review_context")["changed"]
    shop.write({"libs/pay/pay.py": "def charge(card, amount):\n    return 1\n"})
    for named in ([], ["libs"], ["libs/pay"], ["libs/pay/pay.py"]):
        assert broken(shop.call("get_review_context", changed_files=named)) == expected
    assert not shop.call("what_changed", file_path="main.py")["files"]
    commit(shop.root / "libs/pay", {})
    assert broken(shop.call("get_review_context")) == expected
    commit(shop.root, {})
    assert not shop.call("get_review_context")["changed"]
    for base in ("HEAD~1", "HEAD~1..HEAD"):
        assert broken(shop.call("get_review_context", base=base)) == expected
    assert "the submodules libs/pay" in shop.text("diff_symbols", base="HEAD~2")


def test_a_file_in_a_submodule_has_its_history(shop):
    for asked in ({"symbol_id": "charge"}, {"file_path": "libs/pay/pay.py"}, {"file_path": "libs/pay"}):
        assert [each["subject"] for each in shop.call("get_evolution_timeline", **asked)["events"]][-1] == "Charge"
    assert shop.call("get_evolution_timeline", file_path="libs/pay/pay.py")["events"][0]["was"] == "libs/pay/old.py"
    assert shop.call("get_contributors", symbol_id="charge")["contributors"][0]["lines"] == 2
    assert [row["path"] for row in shop.call("get_code_churn", file_path="libs/pay")["files"]] == ["libs/pay/pay.py"]


def test_a_plain_folder_of_repositories_has_the_history_of_each(service, tmp_path):
    head = commit(tmp_path / "api", {"a.py": "def f(): ...\n"})
    project = service.index(tmp_path)
    assert [each["commit"] for each in project.call("get_symbol_history", symbol_id="f")["events"]] == [head]


def test_a_review_names_an_untracked_repository(service, tmp_path):
    commit(tmp_path, {"a.py": ""})
    commit(tmp_path / "tool", {"b.py": "def f(): ...\n"})
    assert "tool is a repository of its own" in service.index(tmp_path).text("get_review_context")


def test_a_shallow_clone_of_a_branch_says_that_the_fork_point_is_missing(service, tmp_path):
    origin = tmp_path / "origin"
    commit(origin, {"a.py": ""})
    run_git(origin, "branch", "topic")
    commit(origin, {"later.py": "def later(): ...\n"})
    run_git(origin, "switch", "-q", "topic")
    commit(origin, {"a.py": "def mine(): ...\n"})
    run_git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", origin.as_uri(), "copy")
    project = service.index(tmp_path / "copy")
    notes = project.text("get_review_context", base="main")
    assert "No commit in common with main" in notes
    assert "shallow clone" in notes
    run_git(project.root, "fetch", "-q", "--unshallow")
    assert project.call("get_review_context", base="main")["files"] == ["a.py"]


def test_a_repository_in_a_newer_format_is_not_taken_for_a_plain_folder(service, tmp_path):
    commit(tmp_path, {"a.py": ""})
    (tmp_path / ".git/config").write_text("[core]\nrepositoryformatversion = 1\n[extensions]\nfuture = true\n")
    with pytest.raises(Refused, match="too old for the format"):
        service.index(tmp_path).call("get_review_context")
