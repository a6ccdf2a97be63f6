import pytest

from tests.support.git import commit, run_git
from tests.support.service import write_files

TOTAL = """\
def total(items):
    amount = sum(item.price * item.count for item in items)
    return round(amount * 1.2, 2)
"""
OTHER = "\ndef other():\n    return {}\n"


@pytest.fixture(scope="module")
def project(service):
    root = service.new_folder({})
    commit(root, {"a.py": TOTAL + OTHER.format(1), "test_a.py": "1\n", "lone.py": "1\n"}, "Start")
    commit(root, {"a.py": TOTAL + OTHER.format(2), "test_a.py": "2\n"}, "Change the other")
    taxed = TOTAL.replace("1.2", "1.3")
    write_files(root, {"a.py": taxed + OTHER.format(2), "test_a.py": "3\n"})
    run_git(root, "commit", "-qam", "Raise the tax", "--author=ada <ada@old.example>", "--date=2020-02-02T12:00:00Z")
    renamed = taxed.replace("total", "due")
    commit(root, {"a.py": renamed + OTHER.format(2)}, "Rename")
    commit(root, {"a.py": OTHER.format(2), "b.py": renamed}, "Move")
    run_git(root, "mv", "b.py", "c.py")
    commit(root, {".mailmap": "Ada Lovelace <ada@example.com> <ada@old.example>\n"}, "Rename the file")
    write_files(root, {"c.py": renamed.replace("(items)", "(items, code)")})
    return service.index(root)


def test_a_symbol_is_followed_through_renames_and_moves(project):
    events = project.call("get_symbol_history", symbol_id="due")["events"]
    assert [(each["subject"], each["change"], each.get("was")) for each in events] == [
        ("not committed", "signature changed", None),
        ("Rename the file", "moved", "b.py::due#function"),
        ("Move", "moved", "a.py::due#function"),
        ("Rename", "renamed", "a.py::total#function"),
        ("Raise the tax", "body changed", None),
        ("Start", "added", None),
    ]
    assert "2020-02-02 Ada Lovelace +1 -1" in project.text("get_evolution_timeline", symbol_id="due")


def test_a_file_is_followed_through_its_rename(project):
    events = project.call("get_evolution_timeline", file_path="c.py")["events"]
    assert [(each["subject"], each.get("was")) for each in events[:1]] == [("Rename the file", "b.py")]
    assert events[1]["subject"] == "Move"


def test_contributors_follow_the_mailmap(project):
    def rows(**arguments):
        found = project.call("get_contributors", **arguments)["contributors"]
        return [(each["name"], each["lines"], each["commits"]) for each in found]

    assert rows() == [("Test", 0, 5), ("Ada Lovelace", 0, 1)]
    assert rows(file_path="test_a.py") == [("Ada Lovelace", 1, 1), ("Test", 0, 2)]
    assert rows(symbol_id="other") == [("Test", 2, 2)]
    assert project.call("get_contributors", symbol_id="due")["uncommitted_lines"] == 1


def test_churn_is_counted_by_file_and_by_symbol(project):
    rows = {
        row["path"]: (row["commits"], row["added"], row["removed"]) for row in project.call("get_code_churn")["files"]
    }
    assert rows == {
        "a.py": (5, 9, 6),
        "test_a.py": (3, 3, 2),
        "c.py": (2, 3, 0),
        "lone.py": (1, 1, 0),
        ".mailmap": (1, 1, 0),
    }
    churn = project.call("get_code_churn", symbol_id="other", since="3 months ago")
    assert (churn["commits"], churn["added"], churn["removed"]) == (2, 3, 1)
    assert project.call("get_code_churn", since="2099-01-01")["files"] == []


def test_files_that_change_together_are_found(project):
    assert project.call("search_files", changed_with="a.py")["files"][0]["path"] == "test_a.py"
    assert "coupled: a.py and test_a.py, in 3 commits (60%)" in project.text("health", repo=project.repo)
